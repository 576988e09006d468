#include "engine/kernels/trial_case.hpp"

#include "sim/scene/random.hpp"

namespace lockstep {
namespace {

// Every body of a small case. Of a large one, a spread of them, and all at the end, where a last
// block or tile goes wrong.
std::vector<int> bodiesToCheck(int count) {
  constexpr int mostChecked = 4096;
  constexpr int sample = 32;
  const int stride = count <= mostChecked ? 1 : count / sample + 1;
  std::vector<int> bodies;
  for (int body = 0; body < count;
       body = body >= count - sample ? body + 1 : std::min(body + stride, count - sample))
    bodies.push_back(body);
  return bodies;
}

}  // namespace

TrialCase::TrialCase(int count, double softening, Masses masses)
    : softeningSquared_(static_cast<float>(softening * softening)) {
  Random random(count);
  bodies_.reserve(count);
  for (int i = 0; i < count; ++i) {
    // The first and the last are heavy, so that leaving one out shows. A few have no mass.
    const double unequal = i == 0 || i == count - 1 ? random.uniform(0.1, 0.3)
                           : i % 50 == 7            ? 0
                                                    : random.uniform(0.2, 1.8) / count;
    const Vec3d position{random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)};
    bodies_.push_back(extend(position, masses == Masses::allOne ? 1 : unequal).as<float>());
  }
  for (const int body : bodiesToCheck(count)) expected_.push_back({body, {}, 0});
#pragma omp parallel for if (count > 100)
  for (Expected& each : expected_) {
    for (int source = 0; source < count; ++source) {
      const Vec3d part = term(each.body, source);
      each.acceleration += part;
      each.sizeOfTerms += length(part);
    }
  }
}

Vec3d TrialCase::term(int target, int source) const {
  const Vec3d d = bodies_[source].xyz().as<double>() - bodies_[target].xyz().as<double>();
  const double squared = dot(d, d) + softeningSquared_;
  return (bodies_[source].w / (squared * std::sqrt(squared))) * d;
}

TrialErrors TrialCase::errorsOf(const std::vector<Vec4f>& accelerations) const {
  TrialErrors errors;
  for (const Vec4f& each : accelerations) errors.finite = errors.finite && isFinite(each.xyz());
  double error2 = 0;
  double exact2 = 0;
  for (const auto& [body, exact, sizeOfTerms] : expected_) {
    const Vec3d given = accelerations[body].xyz().as<double>();
    const Vec3d difference = given - exact;
    error2 += dot(difference, difference);
    exact2 += dot(exact, exact);
    const double error = length(difference) / std::max(sizeOfTerms, 1e-3);
    errors.largest = std::max(errors.largest, error);
    if (error <= TrialErrors::ofApproximation) continue;
    if (!errors.wrong()) errors.firstWrong = body;
    errors.lastWrong = body;
    errors.wrongOnesAreZero = errors.wrongOnesAreZero && given == Vec3d{};
  }
  errors.overall = std::sqrt(exact2 > 0 ? error2 / exact2 : error2);
  return errors;
}

std::vector<Vec4f> TrialCase::withSource(std::vector<Vec4f> accelerations, int source) const {
  for (int body = 0; body < count(); ++body)
    accelerations[body] = extend(accelerations[body].xyz() + term(body, source).as<float>());
  return accelerations;
}

}  // namespace lockstep
