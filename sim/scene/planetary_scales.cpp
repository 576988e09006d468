#include "sim/scene/planetary_scales.hpp"

#include "sim/device/kepler_drift.hpp"

namespace lockstep {
namespace {

RelativeState seenFrom(const Body& center, const Body& body) {
  return {body.position - center.position, body.velocity - center.velocity};
}

// A moon is bound to a planet, and stays well within its Hill sphere. Among many planets, only the
// heaviest are tried.
bool hasMoon(const World& world, const Body& sun, double gravitationalConstant) {
  constexpr std::size_t mostTried = 32;
  std::vector<const Body*> planets;
  for (const Body& body : world.bodies) {
    if (body.mass > 0 && &body != &sun) planets.push_back(&body);
  }
  std::ranges::stable_sort(planets, std::greater(), &Body::mass);
  planets.resize(std::min(planets.size(), mostTried));
  return std::ranges::any_of(planets, [&](const Body* planet) {
    const double reach =
        0.5 * length(planet->position - sun.position) * std::cbrt(planet->mass / (3 * sun.mass));
    return std::ranges::any_of(world.bodies, [&](const Body& body) {
      const RelativeState pair = seenFrom(*planet, body);
      return &body != planet && dot(pair.position, pair.position) < reach * reach &&
             KeplerOrbit(pair, gravitationalConstant * (planet->mass + body.mass)).apocentre() <
                 reach;
    });
  });
}

}  // namespace

PlanetaryScales planetaryScalesOf(const World& world, double gravitationalConstant,
                                  bool relativity) {
  constexpr double stepsInOrbit = 40;
  constexpr double stepsInMasslessOrbit = 20;
  // A pericentre that is faster than this beside its orbit is left to the division of steps.
  constexpr double mostShortening = 20;
  PlanetaryScales scales;
  const auto sun = std::ranges::max_element(world.bodies, {}, &Body::mass);
  if (sun == world.bodies.end() || !(gravitationalConstant * sun->mass > 0)) return scales;
  for (const Body& body : world.bodies) {
    if (&body == &*sun) continue;
    const double attraction = gravitationalConstant * (sun->mass + body.mass);
    const KeplerOrbit orbit(seenFrom(*sun, body), attraction);
    const auto circularPeriodAt = [&](double r) {
      return 2 * std::numbers::pi * r * std::sqrt(r / attraction);
    };
    const double period =
        orbit.binding() > 0 ? orbit.period() : mostShortening * circularPeriodAt(orbit.distance());
    const double atPericentre =
        circularPeriodAt(orbit.pericentre()) / std::sqrt(1 + orbit.eccentricity());
    scales.shortestPeriod = std::min(scales.shortestPeriod, orbit.period());
    scales.step =
        std::min(scales.step, body.mass > 0 || relativity
                                  ? std::max(atPericentre, period / mostShortening) / stepsInOrbit
                                  : period / stepsInMasslessOrbit);
  }
  scales.isPlanetary = std::isnormal(scales.step) && sun->mass > 0.99 * totalMass(world) &&
                       !hasMoon(world, *sun, gravitationalConstant);
  return scales;
}

}  // namespace lockstep
