// RapidCheck with a fixed seed, and generators for it. LOCKSTEP_PROPERTY_SEED chooses other cases,
// and LOCKSTEP_PROPERTY_TIMES multiplies their number.
#pragma once

#include <rapidcheck.h>

#include <cstdlib>

#include "tests/support/fixtures.hpp"

namespace lockstep::test {

inline std::uint64_t numberFromEnvironment(const char* name, std::uint64_t usual) {
  const char* const text = std::getenv(name);
  return text != nullptr ? std::stoull(text) : usual;
}

// A failure shows the simplest case that RapidCheck can find for it.
inline void forAll(int cases, const std::function<void()>& property) {
  rc::detail::TestParams parameters;
  parameters.seed = numberFromEnvironment("LOCKSTEP_PROPERTY_SEED", 1);
  parameters.maxSuccess =
      cases * static_cast<int>(numberFromEnvironment("LOCKSTEP_PROPERTY_TIMES", 1));
  const rc::detail::TestResult result =
      rc::detail::checkTestable([&] { property(); }, rc::detail::TestMetadata{}, parameters);
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << message.str();
}

// These draw from the whole range from the first case on, and shrink towards its low end.
inline int anyInt(int low, int high) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}
inline bool anyFlag() { return anyInt(0, 1) == 1; }
inline double anyReal(double low, double high) {
  constexpr int steps = 1'000'000'007;  // odd, so that every bit of the result is used
  return std::lerp(low, high, 1.0 * anyInt(0, steps) / steps);
}
// As likely in one decade as in another.
inline double anySize(double low, double high) { return low * std::pow(high / low, anyReal(0, 1)); }
inline Vec3d anyVector(double reach) {
  return {anyReal(-reach, reach), anyReal(-reach, reach), anyReal(-reach, reach)};
}
template <class Item>
Item anyOf(const std::vector<Item>& items) {
  return items.at(anyInt(0, static_cast<int>(items.size()) - 1));
}

inline RigidBody anyRigidBody(double size, bool onlySpheres = false) {
  const int kind = onlySpheres ? 0 : anyInt(0, 2);
  const auto part = [&] { return size * anySize(0.2, 1); };
  return {.shape = kind == 0   ? Shape<double>::sphere(size)
                   : kind == 1 ? Shape<double>::capsule(part(), size)
                               : Shape<double>::box({size, part(), part()}),
          .orientation = rotationBy(anyVector(3))};
}

// Flying and spinning bodies, crowded enough to touch, with nothing around them.
inline World anyCrowdOfSolids() {
  World world{.materials = {{{anyOf<double>({0, 1e-12, 0.3, 10}), anyReal(0, 1)}}, {{0.5, 0}}}};
  for (int left = anyInt(2, 12); left > 0; --left) {
    RigidBody rigidBody = anyRigidBody(anySize(0.3, 1));
    rigidBody.angularVelocity = anyVector(2);
    rigidBody.material = anyInt(0, 1);
    // Now and then two centres coincide.
    const Vec3d place = anyInt(0, 5) == 5 ? Vec3d{} : anyVector(1);
    world.add({.mass = anySize(0.1, 10), .position = place, .velocity = anyVector(1)}, rigidBody);
  }
  return world;
}

}  // namespace lockstep::test
