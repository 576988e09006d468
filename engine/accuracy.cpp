#include "engine/accuracy.hpp"

#include <algorithm>
#include <limits>

#include "sim/core/softening.hpp"
#include "sim/device/pair_law.hpp"

namespace lockstep {
namespace {

// A chunk of sources small enough to stay in the cache while all the samples are summed over it.
struct SourceChunk {
  static constexpr int most = 4096;
  std::vector<double> x, y, z, mass, softening2;

  SourceChunk(std::span<const Body> bodies, const Settings& settings) {
    for (const Body& body : bodies) {
      if (body.mass == 0) continue;
      x.push_back(body.position.x);
      y.push_back(body.position.y);
      z.push_back(body.position.z);
      mass.push_back(body.mass);
      softening2.push_back(std::pow(softeningOf(body, settings), 2));
    }
  }

  template <SofteningLaw law>
  [[nodiscard]] Vec3d accelerationOn(Vec3d target, double ownSoftening2) const {
    double sumX = 0, sumY = 0, sumZ = 0;
#pragma omp simd reduction(+ : sumX, sumY, sumZ)
    for (std::size_t j = 0; j < mass.size(); ++j) {
      const double dx = x[j] - target.x, dy = y[j] - target.y, dz = z[j] - target.z;
      const double pair2 = greater(ownSoftening2, softening2[j]);
      // The tiny term makes a body's force on itself 0 instead of NaN, without a branch.
      const double r2 =
          dx * dx + dy * dy + dz * dz + (law == SofteningLaw::plummer ? pair2 : 0) + 1e-150;
      const bool inSpline = law == SofteningLaw::spline && r2 < splineSupport2(pair2);
      const double strength = inSpline
                                  ? mass[j] * InsideSpline(r2, splineSupport2(pair2)).strength()
                                  : mass[j] / (r2 * std::sqrt(r2));
      sumX += strength * dx;
      sumY += strength * dy;
      sumZ += strength * dz;
    }
    return {sumX, sumY, sumZ};
  }
};

double rootOfRatio(double error2, double exact2) {
  return std::sqrt(exact2 > 0 ? error2 / exact2 : error2);
}

}  // namespace

ExactForces::ExactForces(const World& world, const Settings& settings, int samples)
    : stride_(world.count() / samples + 1), exact_(divideRoundingUp(world.count(), stride_)) {
  const auto accelerationOn = settings.softeningLaw == SofteningLaw::plummer
                                  ? &SourceChunk::accelerationOn<SofteningLaw::plummer>
                                  : &SourceChunk::accelerationOn<SofteningLaw::spline>;
  for (int first = 0; first < world.count(); first += SourceChunk::most) {
    const SourceChunk chunk(
        std::span(world.bodies).subspan(first, std::min(SourceChunk::most, world.count() - first)),
        settings);
#pragma omp parallel for
    for (std::size_t k = 0; k < exact_.size(); ++k) {
      const Body& body = world.bodies[k * stride_];
      exact_[k] += settings.gravitationalConstant *
                   (chunk.*accelerationOn)(body.position, std::pow(softeningOf(body, settings), 2));
    }
  }
}

std::vector<double> ExactForces::errorsOf(const World& world) const {
  std::vector<double> errors;
  for (std::size_t k = 0; k < exact_.size(); ++k) {
    const Vec3d error = world.bodies[k * stride_].acceleration - exact_[k];
    errors.push_back(isFinite(error) ? rootOfRatio(dot(error, error), dot(exact_[k], exact_[k]))
                                     : HUGE_VAL);
  }
  std::sort(errors.begin(), errors.end());
  return errors;
}

double ExactForces::overallErrorOf(const World& world) const {
  double error2 = 0;
  double exact2 = 0;
  for (std::size_t k = 0; k < exact_.size(); ++k) {
    const Vec3d error = world.bodies[k * stride_].acceleration - exact_[k];
    error2 += dot(error, error);
    exact2 += dot(exact_[k], exact_[k]);
  }
  return rootOfRatio(error2, exact2);
}

Difference differenceBetween(const World& a, const World& b) {
  Difference difference{.distances = std::vector<double>(a.bodies.size())};
  for (int i = 0; i < a.count(); ++i) {
    const Body& p = a.bodies[i];
    const Body& q = b.bodies.at(i);
    if (p.position == q.position && p.velocity == q.velocity) continue;
    const double distance = length(p.position - q.position);
    ++difference.bodies;
    difference.largest = std::max(difference.largest, distance);
    difference.distances[i] = std::max(distance, std::numeric_limits<double>::min());
  }
  return difference;
}

}  // namespace lockstep
