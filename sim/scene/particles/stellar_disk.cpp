// Velocities satisfy the Jeans equations, averaged over the height of each ring, in the softened
// potential. With ⟨ ⟩ for that average:
//
//   σz²  = ⟨z ∂Φ/∂z⟩
//   σR²  ∝ exp(−R), at the level that gives Toomre's Q = σR κ / (3.36 Σ)
//   σφ²  = σR² κ² / (4 Ω²)
//   ⟨vφ²⟩ = ⟨R ∂Φ/∂R⟩ + σR² (1 − 2R), which holds the asymmetric drift
//
// The disk's own potential is a Hankel transform, in which Plummer's softening is exact:
//
//   Φ(R, z) = −∫ J₀(kR) (1 + k²)^(−3/2) ⟨exp(−k s)⟩ dk, where s² = (z − z′)² + ε²
#include "sim/scene/particles/stellar_disk.hpp"

namespace lockstep {
namespace {

constexpr int diskIntervals = 369;  // out to 8 scale lengths, which hold 99.7% of the mass
constexpr int toomreInterval = 316;
constexpr double waveStep = 0.05;
constexpr int waveCount = 600;

double surfaceDensity(double radius) { return std::exp(-radius) / (2 * std::numbers::pi); }

// The whole galaxy's field at one ring, averaged over its height.
struct RingField {
  double circularSpeed2 = 0;  // ⟨R ∂Φ/∂R⟩
  double verticalSpeed2 = 0;  // ⟨z ∂Φ/∂z⟩
};

struct Wave {
  double number;
  double radial;    // the weight of J₁(kR) R in circularSpeed2
  double vertical;  // the weight of J₀(kR) in verticalSpeed2
};

// The terms of the Hankel transform, for each wavenumber k. They are averaged over the difference x
// z₀ in height between two bodies, which has the density (x coth x − 1) / sinh² x.
std::vector<Wave> wavesOf(double thickness, double softening) {
  constexpr int gapCount = 160;
  constexpr double gapStep = 0.05;
  std::vector<Wave> waves(waveCount);
  for (int i = 0; i < waveCount; ++i) waves[i].number = (i + 0.5) * waveStep;
  for (int j = 0; j < gapCount; ++j) {
    const double x = (j + 0.5) * gapStep;
    const double chance = 2 * gapStep * (x / std::tanh(x) - 1) / std::pow(std::sinh(x), 2);
    const double gap = x * thickness;
    const double s = std::hypot(gap, softening);
    for (Wave& wave : waves) {
      const double k = wave.number;
      const double weight =
          chance * waveStep * k * std::exp(-k * s) / ((1 + k * k) * std::sqrt(1 + k * k));
      wave.radial += weight;
      wave.vertical += weight * gap * gap / (2 * s);
    }
  }
  return waves;
}

// Ω² of a circular orbit.
double orbitRate2(const radial::Table& depth, double r) {
  const double place = std::log(r / radial::radiusAt(0.5)) / radial::logStep;
  const int i = std::clamp(static_cast<int>(place), 0, radial::nodes - 3);
  return std::lerp(depth[i] - depth[i + 1], depth[i + 1] - depth[i + 2], place - i) /
         (radial::logStep * r * r);
}

RingField fieldAt(double radius, double thickness, const std::vector<Wave>& waves,
                  const radial::Table& spheroidsDepth) {
  constexpr int heightCount = 60;
  constexpr double heightStep = 0.1;
  RingField field;
  for (const Wave& wave : waves) {
    field.circularSpeed2 += wave.radial * radius * ::j1(wave.number * radius);
    field.verticalSpeed2 += wave.vertical * ::j0(wave.number * radius);
  }
  for (int j = 0; j < heightCount; ++j) {
    const double x = (j + 0.5) * heightStep;
    const double z = x * thickness;
    const double weight =
        heightStep / std::pow(std::cosh(x), 2) * orbitRate2(spheroidsDepth, std::hypot(radius, z));
    field.circularSpeed2 += weight * radius * radius;
    field.verticalSpeed2 += weight * z * z;
  }
  return field;
}

}  // namespace

radial::Table StellarDisk::shellMasses() const {
  constexpr int latitudeCount = 64;
  return radial::tabulated(radial::nodes - 1, [&](int i) {
    const double r = radial::radiusAt(i + 0.5);
    // Beyond a few thicknesses there is nothing to count.
    const double heightStep = std::min(r, 8 * thickness) / latitudeCount;
    double column = 0;
    for (int j = 0; j < latitudeCount; ++j) {
      const double z = (j + 0.5) * heightStep;
      column += surfaceDensity(std::sqrt(r * r - z * z)) / std::pow(std::cosh(z / thickness), 2);
    }
    return 2 * std::numbers::pi * r * r * radial::logStep * column * heightStep / thickness;
  });
}

DiskSampler::DiskSampler(const StellarDisk& disk, const radial::Table& spheroidsDepth,
                         double softening)
    : thickness_(disk.thickness), massWithin_(radial::tabulated(diskIntervals + 1, [](int node) {
        const double radius = radial::radiusAt(node);
        return node == 0 ? 0 : 1 - (1 + radius) * std::exp(-radius);
      })) {
  const std::vector<Wave> waves = wavesOf(thickness_, softening);
  std::vector<RingField> fields(diskIntervals);
  for (int i = 0; i < diskIntervals; ++i)
    fields[i] = fieldAt(radial::radiusAt(i + 0.5), thickness_, waves, spheroidsDepth);

  // κ² / (4 Ω²)
  const auto epicycleRatio = [&](int i) {
    const int inner = std::max(i - 2, 0);
    const int outer = std::min(i + 2, diskIntervals - 1);
    const double logSlope = std::log(fields[outer].circularSpeed2 / fields[inner].circularSpeed2) /
                            ((outer - inner) * radial::logStep);
    return 0.5 + logSlope / 4;
  };
  const double toomreRadius = radial::radiusAt(toomreInterval + 0.5);
  const double epicycleRate =
      2 * std::sqrt(epicycleRatio(toomreInterval) * fields[toomreInterval].circularSpeed2) /
      toomreRadius;
  const double toomreSpread = disk.toomreQ * 3.36 * surfaceDensity(toomreRadius) / epicycleRate;

  for (int i = 0; i < diskIntervals; ++i) {
    const double radius = radial::radiusAt(i + 0.5);
    const double outwards2 = toomreSpread * toomreSpread * std::exp(toomreRadius - radius);
    const double meanSquare = fields[i].circularSpeed2 + outwards2 * (1 - 2 * radius);
    const double forwards2 = std::min(outwards2 * epicycleRatio(i), meanSquare);
    rings_.push_back(
        {std::sqrt(meanSquare - forwards2),
         {std::sqrt(outwards2), std::sqrt(forwards2), std::sqrt(fields[i].verticalSpeed2)}});
  }
}

Body DiskSampler::draw(double massShare, Random& random) const {
  constexpr double almostOne = 1 - 1e-9;
  const Quantile place = quantileOf(massWithin_, massShare);
  const Ring& ring = rings_[place.interval];
  const double angle = random.angle();
  const Vec3d outwards{std::cos(angle), std::sin(angle), 0};
  const Vec3d up{0, 0, 1};
  const double height = thickness_ * std::atanh(random.uniform(-almostOne, almostOne));
  const Vec3d scatter = componentProduct(ring.dispersions, random.normalVector());
  return {.position = radial::radiusAt(place.interval + place.fraction) * outwards + height * up,
          .velocity = scatter.x * outwards + (ring.rotation + scatter.y) * cross(up, outwards) +
                      scatter.z * up};
}

}  // namespace lockstep
