#include "app/session/hand/stand_ins.hpp"

namespace lockstep {
namespace {

// `sum` holds a mass and its first moments.
void addTo(Body& sum, const Body& body, double sign = 1) {
  sum.mass += sign * body.mass;
  sum.position += (sign * body.mass) * body.position;
  sum.velocity += (sign * body.mass) * body.velocity;
}

}  // namespace

World standInsFor(const World& world) {
  constexpr int crowdSize = 256;
  World few{.time = world.time, .potentials = world.potentials, .motionTime = world.motionTime};
  const double total = totalMass(world);
  const bool isCrowd = std::ranges::count_if(world.bodies, [](const Body& body) {
                         return body.mass > 0;
                       }) > mostExactStandIns;
  // The lightest planets would set the step, and hardly bend the path.
  const double alone = total * (isCrowd ? 1.0 / crowdSize : 1e-6);
  std::map<std::uint8_t, Body> missed;
  std::map<std::uint8_t, double> masses;
  double gathered = 0;
  for (const Body& body : world.bodies) {
    if (isCrowd) addTo(missed[body.system], body);
    const bool isAlone = body.mass >= alone;
    if (isCrowd && !isAlone) gathered += body.mass;
    if (body.mass == 0 || !(isAlone || gathered >= alone)) continue;
    few.add({.mass = isAlone ? body.mass : std::exchange(gathered, 0),
             .position = body.position,
             .velocity = body.velocity,
             .system = body.system});
    addTo(missed[body.system], few.bodies.back(), -1);
    masses[body.system] += few.bodies.back().mass;
  }
  for (Body& body : few.bodies) {
    if (!isCrowd) break;
    const Body& rest = missed[body.system];
    const double mass = masses[body.system] + rest.mass;
    body.position += (1 / mass) * (rest.position - rest.mass * body.position);
    body.velocity += (1 / mass) * (rest.velocity - rest.mass * body.velocity);
    body.mass *= mass / masses[body.system];
  }
  return few;
}

double halfMassRadiusOf(const World& world) {
  const Vec3d center = centerOfMass(world);
  const double half = totalMass(world) / 2;
  const auto distanceOf = [&](const Body& body) { return length(body.position - center); };
  std::vector<Body> bodies = world.bodies;
  std::ranges::sort(bodies, {}, distanceOf);
  double within = 0;
  for (const Body& body : bodies) {
    if ((within += body.mass) >= half) return distanceOf(body);
  }
  return 0;
}

}  // namespace lockstep
