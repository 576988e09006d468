#include "sim/scene/particles/spheroid.hpp"

#include <numeric>

namespace lockstep {
namespace {

// Eddington's formula, without its constant factor, at the energy in the middle of each interval:
//
//   f(E) ∝ ∫ d²ρ/dΨ² / √(E − Ψ) dΨ, from the edge to Ψ = E
//
// Taking dρ/dΨ as linear between the intervals' midpoints gives each piece a closed form.
radial::Table distributionOf(const Spheroid& spheroid, const radial::Table& depth) {
  constexpr int intervals = radial::nodes - 1;
  const auto density = [&](int node) { return spheroid.relativeDensity(radial::radiusAt(node)); };
  const radial::Table energy =
      radial::tabulated(intervals, [&](int i) { return (depth[i] + depth[i + 1]) / 2; });
  const radial::Table slope = radial::tabulated(
      intervals, [&](int i) { return (density(i) - density(i + 1)) / (depth[i] - depth[i + 1]); });
  return radial::tabulated(intervals, [&](int i) {
    double sum = 0;
    for (int j = i; j + 1 < intervals; ++j) {
      sum += (slope[j] - slope[j + 1]) /
             (std::sqrt(energy[i] - energy[j]) + std::sqrt(energy[i] - energy[j + 1]));
    }
    return std::max(sum, 0.0);
  });
}

}  // namespace

double Spheroid::relativeDensity(double r) const {
  return std::exp(-(r * r) / (taper * taper)) / (r * std::pow(r + scale, 3));
}

radial::Table Spheroid::shellMasses() const {
  radial::Table masses = radial::tabulated(radial::nodes - 1, [&](int i) {
    const double r = radial::radiusAt(i + 0.5);
    return r * r * r * relativeDensity(r);
  });
  const double sum = std::accumulate(masses.begin(), masses.end(), 0.0);
  for (double& each : masses) each *= mass / sum;
  return masses;
}

// A shell of radius s adds 2 m / (√((r + s)² + ε²) + √((r − s)² + ε²)) to Ψ(r).
radial::Table potentialDepthOf(const radial::Table& shellMasses, double softening) {
  const radial::Table shells =
      radial::tabulated(radial::nodes - 1, [](int i) { return radial::radiusAt(i + 0.5); });
  const auto softened = [&](double d) { return std::sqrt(d * d + softening * softening); };
  return radial::tabulated(radial::nodes, [&](int node) {
    const double r = radial::radiusAt(node);
    double depth = 0;
    for (std::size_t i = 0; i < shells.size(); ++i)
      depth += 2 * shellMasses[i] / (softened(r + shells[i]) + softened(r - shells[i]));
    return depth;
  });
}

SpheroidSampler::SpheroidSampler(const Spheroid& spheroid, radial::Table potentialDepth)
    : depth_(std::move(potentialDepth)),
      massWithin_(radial::runningTotals(spheroid.shellMasses())) {
  const radial::Table distribution = distributionOf(spheroid, depth_);
  for (int node = 0; node + 1 < radial::nodes; ++node) {
    // f v² dv, which is f d(v³) / 3.
    speedTotals_.push_back(
        radial::runningTotals(radial::tabulated(radial::nodes - 1 - node, [&](int k) {
          const int i = node + k;
          return distribution[i] * (speedCubed(node, i + 1) - speedCubed(node, i));
        })));
  }
}

double SpheroidSampler::speedCubed(int node, int reached) const {
  const double speed2 = 2 * (depth_[node] - depth_[reached]);
  return speed2 * std::sqrt(speed2);
}

Body SpheroidSampler::draw(double massShare, Random& random) const {
  const Quantile place = quantileOf(massWithin_, massShare);
  const int node = std::min(place.interval + (place.fraction < 0.5 ? 0 : 1), radial::nodes - 2);
  const Quantile reach = quantileOf(speedTotals_[node], random.uniform());
  const double speed =
      std::cbrt(std::lerp(speedCubed(node, node + reach.interval),
                          speedCubed(node, node + reach.interval + 1), reach.fraction));
  return {.position = radial::radiusAt(place.interval + place.fraction) * random.direction(),
          .velocity = speed * random.direction()};
}

}  // namespace lockstep
