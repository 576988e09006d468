#include "sim/planets/planet_system.hpp"

#include <algorithm>

namespace lockstep::planets {
namespace {

MappingMemory::Law lawOf(const PhysicsSettings& settings) {
  return {settings.gravitationalConstant, settings.speedOfLight,
          settings.collisions == Collisions::merge};
}

}  // namespace

PlanetSystem planetSystemOf(const World& world, const PhysicsSettings& settings, const Units& units,
                            std::vector<TestParticle>& particles) {
  const auto stateOf = [&](const auto& body) {
    return RelativeState{(1 / units.length) * body.position,
                         (1 / units.velocity()) * body.velocity};
  };
  PlanetSystem system;
  PlanetMap& bodies = system.bodies;
  bodies.gravitationalConstant = settings.gravitationalConstant / units.gravitationalConstant();
  bodies.merges = lawOf(settings).merges;
  bodies.sunBody = static_cast<int>(std::ranges::max_element(world.bodies, {}, &Body::mass) -
                                    world.bodies.begin());
  for (int i = 0; i < world.count(); ++i) {
    const Body& body = world.bodies[i];
    const double mass = body.mass / units.mass;
    const double radius = bodies.merges ? body.radius / units.length : 0;
    if (i == bodies.sunBody) {
      const double slowness =
          settings.speedOfLight > 0 ? units.velocity() / settings.speedOfLight : 0;
      bodies.sun = {bodies.gravitationalConstant * mass, radius, slowness * slowness};
      bodies.sunMass = mass;
      bodies.barycentre = stateOf(body);
    } else if (mass > 0) {
      bodies.planets.push_back(
          {stateOf(body), bodies.gravitationalConstant * mass, mass, radius, 0, i});
    } else {
      particles.push_back({{}, radius, i, false});
    }
  }

  const MappingMemory& memory = world.mapping;
  if (memory.bodies.empty() || !(memory.law == lawOf(settings))) return system;
  PlanetMap& map = system.map.emplace(bodies);
  map.dt = memory.dt / units.time;
  map.halvings = memory.halvings;
  map.barycentre = stateOf(memory.bodies[map.sunBody]);
  for (Planet& planet : map.planets) {
    planet.state = stateOf(memory.bodies[planet.body]);
    planet.reach = memory.bodies[planet.body].reach / units.length;
  }
  for (TestParticle& particle : particles) particle.state = stateOf(memory.bodies[particle.body]);
  return system;
}

void saveMap(const PlanetMap& map, std::span<const TestParticle> particles,
             const PhysicsSettings& settings, const Units& units, World& world) {
  MappingMemory& memory = world.mapping;
  memory = {lawOf(settings), map.dt * units.time, map.halvings,
            std::vector<MappingMemory::Mapped>(world.bodies.size())};
  const auto save = [&](int body, const RelativeState& state, double reach) {
    memory.bodies[body] = {units.length * state.position, units.velocity() * state.velocity,
                           units.length * reach};
  };
  const auto saveSize = [&](int body, double mass, double radius) {
    if (!map.merges) return;
    world.bodies[body].mass = units.mass * mass;
    world.bodies[body].radius = units.length * radius;
  };
  save(map.sunBody, map.barycentre, 0);
  saveSize(map.sunBody, map.sunMass, map.sun.radius);
  for (const Planet& planet : map.planets) {
    save(planet.body, planet.state, planet.reach);
    saveSize(planet.body, planet.mass, planet.radius);
  }
  for (const TestParticle& particle : particles) save(particle.body, particle.state, 0);
}

}  // namespace lockstep::planets
