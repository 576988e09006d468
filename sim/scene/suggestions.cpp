#include "sim/scene/suggestions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace lockstep {
namespace {

// Through text, which gives the double that a user would type.
double roundedToOneDigit(double value) {
  const std::string text = fmt::format("{:.0e}", value);
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

}  // namespace

double suggestSoftening(const World& world) {
  constexpr int fewBodies = 100;
  if (world.count() <= fewBodies) return 0;
  return roundedToOneDigit(0.3 * bulkOf(world, 0.5).radius / std::cbrt(world.count()));
}

double suggestTimeStep(const World& world, double gravitationalConstant, double softening) {
  constexpr int samples = 256;
  double shortest = HUGE_VAL;
#pragma omp parallel for reduction(min : shortest)
  for (int i = 0; i < world.count(); i += world.count() / samples + 1) {
    const Body& body = world.bodies[i];
    Vec3d pull{};
    double quickestRate2 = 0;
    for (const Body& other : world.bodies) {
      const Vec3d d = other.position - body.position;
      if (d == Vec3d{}) continue;
      const double r2 = dot(d, d) + softening * softening;
      const double strength = gravitationalConstant / (r2 * std::sqrt(r2));
      pull += (other.mass * strength) * d;
      quickestRate2 = std::max(quickestRate2, (body.mass + other.mass) * strength);
    }
    // Hundreds of steps for a pair's orbit; and in a crowd, several to fall one softening length.
    const bool inCrowd = softening > 0 && world.count() > samples;
    shortest = std::min(shortest, inCrowd ? 0.2 * std::sqrt(softening / length(pull))
                                          : 0.01 / std::sqrt(quickestRate2));
  }
  return std::isnormal(shortest) ? roundedToOneDigit(shortest) : 0.01;
}

}  // namespace lockstep
