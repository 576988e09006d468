#include "sim/scene/particles/systems.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/core/errors.hpp"
#include "sim/scene/nature.hpp"
#include "sim/scene/particles/potentials.hpp"
#include "sim/scene/random.hpp"
#include "sim/scene/shares.hpp"
#include "sim/scene/suggestions.hpp"

namespace lockstep {
namespace {

// Sets each body's softening, in the scene's length units. A negative one means the scene's own
// softening, which a system of one body keeps.
void soften(World& system, const SystemRecipe& recipe, const SystemsSetting& setting) {
  const double scale = recipe.placement.sizeScale;
  if (recipe.softening || setting.softening) {
    for (Body& body : system.bodies) body.softening = recipe.softening.value_or(-1);
  } else if (recipe.generator != nullptr) {
    const double length =
        !recipe.isSampled() ? 0 : scale * recipe.generator->resolutionFor(recipe.count).softening;
    for (Body& body : system.bodies) body.softening = length;
  } else if (system.count() > 1) {
    if (std::ranges::none_of(system.bodies, &Body::bringsSoftening)) {
      const double smoothness =
          natureOf(system,
                   {recipe.madeForGravity.value_or(setting.gravitationalConstant),
                    setting.gramsPerMass * recipe.placement.massScale, recipe.fromSimulationCode})
              .smoothness;
      const double length = suggestSoftening(system, smoothness);
      for (Body& body : system.bodies) body.softening = length;
      giveLengths(system, suggestTypeSoftening(system, smoothness));
    }
    for (Body& body : system.bodies) body.softening *= body.bringsSoftening() ? scale : 1;
  }
}

// It may set the placement's mass.
World makeSystem(const SystemRecipe& recipe, std::uint64_t seed, const SystemsSetting& setting,
                 Placement& placement) {
  World system = recipe.given;
  if (recipe.generator != nullptr) {
    const std::optional<double> asked = recipe.softening ? recipe.softening : setting.softening;
    const double softening = asked ? *asked / recipe.placement.sizeScale
                                   : recipe.generator->resolutionFor(recipe.count).softening;
    const int places = recipe.count - recipe.population.binariesAmong(recipe.count);
    seed = recipe.seed.value_or(seed);
    system = recipe.kingDepth ? makeKingSphere(places, seed, *recipe.kingDepth)
                              : recipe.generator->make(places, seed, softening);
    const double suns = populate(system, recipe.count, recipe.population, seed);
    if (suns * recipe.solarMass > 0) placement.massScale = suns * recipe.solarMass;
  }
  soften(system, recipe, setting);
  return system;
}

// Among softened samples, a single point mass can take their softening. Two or more point masses
// must stay unsoftened for each other, so they get an explicit 0.
void keepPointsUnsoftened(World& world) {
  const auto isPoint = [](const Body& body) { return body.softening <= 0; };
  const auto attracts = [&](const Body& body) { return isPoint(body) && body.mass > 0; };
  const auto points = std::ranges::count_if(world.bodies, isPoint);
  if (points < 2 || points == world.count() || std::ranges::none_of(world.bodies, attracts)) return;
  for (Body& body : world.bodies) body.softening = std::max(body.softening, 0.0);
}

// Their mass, at their centre of mass. If they have none, that is the mean of their places.
Body lumped(std::span<const Body> bodies) {
  Body sum;
  for (const Body& body : bodies) sum.mass += body.mass;
  for (const Body& body : bodies) {
    const double share =
        sum.mass > 0 ? body.mass / sum.mass : 1.0 / static_cast<double>(bodies.size());
    sum.position += share * body.position;
    sum.velocity += share * body.velocity;
  }
  return sum;
}

// `starts` has the first body of each system so far.
std::span<const Body> primaryOf(const OrbitRecipe& orbit, const World& world,
                                const std::vector<int>& starts) {
  const std::span earlier = std::span(world.bodies).first(starts.back());
  if (orbit.system) return earlier.first(starts[*orbit.system + 1]).subspan(starts[*orbit.system]);
  if (orbit.body.empty()) return earlier;
  for (const auto& [body, name] : world.names) {
    if (body < starts.back() && name == orbit.body) return earlier.subspan(body, 1);
  }
  throw InputError(fmt::format("no earlier body or system is named '{}'", orbit.body));
}

// Moves the last system.
void putOnOrbit(const OrbitRecipe& orbit, double gravitationalConstant, World& world,
                const std::vector<int>& starts) {
  const std::span bodies = std::span(world.bodies).subspan(starts.back());
  const Body own = lumped(bodies);
  Body primary;
  RelativeState state;
  if (!orbit.system && orbit.body.empty() && !world.potentials.empty()) {
    if (world.motionTime != 0 && std::ranges::any_of(world.potentials, &ExternalPotential::moves))
      throw InputError("the potentials have already moved; give a position and a velocity");
    state = onOrbitIn(world.potentials, orbit.conic, orbit.anomaly, orbit.distance);
  } else {
    const std::span<const Body> around = primaryOf(orbit, world, starts);
    primary = lumped(around);
    const double attraction = gravitationalConstant * (primary.mass + own.mass);
    if (around.empty()) throw InputError("what it orbits must come before it");
    if (!(attraction > 0)) throw InputError("an orbit needs some mass, and a G above 0");
    state = (orbit.distance > 0 ? atTrueAnomaly : atMeanAnomaly)(orbit.conic, orbit.anomaly,
                                                                 attraction);
  }
  for (Body& body : bodies) {
    body.position += primary.position - own.position + state.position;
    body.velocity += primary.velocity - own.velocity + state.velocity;
  }
}

bool isComputable(const Body& body) {
  return std::isfinite(body.mass) && isFinite(body.position) && isFinite(body.velocity);
}

}  // namespace

std::int64_t bodyCountOf(std::span<const SystemRecipe> systems) {
  std::int64_t sum = 0;
  for (const SystemRecipe& system : systems) sum += system.bodyCount();
  return sum;
}

void resizeSystems(std::span<SystemRecipe> systems, int bodies) {
  std::vector<int*> counts;
  for (SystemRecipe& system : systems) {
    if (system.generator != nullptr) counts.push_back(&system.count);
  }
  shareOut(counts, bodyCountOf(systems), bodies);
}

World makeSystems(std::span<const SystemRecipe> systems, const SystemsSetting& setting) {
  const std::int64_t count = bodyCountOf(systems);
  requireHostRoom(count, sizeof(Body));
  World world{.potentials = setting.potentials};
  world.bodies.reserve(count);
  std::uint64_t seed = setting.seed;
  std::vector<int> starts;
  for (const SystemRecipe& recipe : systems) {
    Placement placement = recipe.placement;
    if (recipe.madeForGravity > 0 && setting.gravitationalConstant > 0)
      placement.gravityScale = setting.gravitationalConstant / recipe.madeForGravity.value_or(1);
    const int first = world.count();
    starts.push_back(first);
    const World system = makeSystem(recipe, seed, setting, placement);
    addSystem(world, system, placement);
    world.time = recipe.epoch.value_or(world.time);
    world.motionTime = recipe.fieldTime.value_or(world.motionTime);
    try {
      if (recipe.orbit) putOnOrbit(*recipe.orbit, setting.gravitationalConstant, world, starts);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", recipe.origin, error.what()));
    }
    if (!std::all_of(world.bodies.begin() + first, world.bodies.end(), isComputable))
      throw InputError(recipe.origin + ": these numbers are too large to compute with");
    seed += seedStride;
  }
  if (!setting.softening) keepPointsUnsoftened(world);
  return world;
}

}  // namespace lockstep
