#include "engine/load/integrator_choice.hpp"

#include <fmt/core.h>

#include "sim/core/softening.hpp"
#include "sim/scene/planetary_scales.hpp"

namespace lockstep {
namespace {

// Beyond these, one shared step of order 15 takes too long.
constexpr int fewMasses = 50;
constexpr int fewTracers = 2000;
constexpr double fewOrbits = 1000;

std::ptrdiff_t massiveCountOf(const World& world) {
  return std::ranges::count_if(world.bodies, [](const Body& body) { return body.mass > 0; });
}

}  // namespace

std::optional<double> etaFor(const World& world) {
  const std::ptrdiff_t massive = massiveCountOf(world);
  if (massive == 0) return std::nullopt;
  const bool hasSun = std::ranges::max(world.bodies, {}, &Body::mass).mass > 0.5 * totalMass(world);
  return massive <= fewMasses || hasSun ? std::optional(etaOnRepeatedOrbits) : std::nullopt;
}

std::vector<IntegratorChoice> integratorsFor(const World& world, const Options& options,
                                             bool areReal) {
  const Settings& settings = options.settings;
  const std::ptrdiff_t massive = massiveCountOf(world);
  const bool merges = settings.collisions == Collisions::merge;
  const bool onlyOrbits =
      !world.potentials.empty() && (massive <= 1 || settings.gravitationalConstant == 0);
  if (!areReal && !onlyOrbits && !merges && !settings.relativity) return {};

  const bool areMany = massive > fewMasses || world.count() > fewTracers;
  // Massless bodies must not change how accurately the others are followed.
  const bool areStars = onlyOrbits ? areMany : massive > fewMasses;
  const IntegratorChoice exact{Integrator::adaptive,
                               areStars ? "it alone can follow all that this run asks for"
                                        : "so few masses can be followed to rounding"};
  const IntegratorChoice stars{Integrator::hermite, "each of these bodies needs a step of its own"};
  std::vector<IntegratorChoice> choices =
      areStars ? std::vector{stars, exact} : std::vector{exact, stars};

  const auto isSoftened = [&](const Body& body) { return softeningOf(body, settings) > 0; };
  if (std::ranges::any_of(world.bodies, isSoftened)) {
    if (settings.softeningLaw == SofteningLaw::spline) return {exact};
    return choices;
  }
  const PlanetaryScales scales =
      planetaryScalesOf(world, settings.gravitationalConstant, settings.relativity);
  if (!scales.isPlanetary) return choices;
  const double orbits =
      std::abs(options.until.value_or(world.time) - world.time) / scales.shortestPeriod;
  // A dt that is given for few bodies is the interval between results, and may be far too long.
  const bool suitsStep = !options.isGiven("dt") || std::abs(settings.dt) <= 2 * scales.step;
  if (!suitsStep) return choices;
  const IntegratorChoice planets{Integrator::wisdomHolman,
                                 areMany ? "many bodies orbit one sun"
                                 : orbits > fewOrbits
                                     ? fmt::format("planets are followed for {:.3g} orbits", orbits)
                                     : "these are planets"};
  choices.insert(choices.begin() + (areMany || orbits > fewOrbits ? 0 : 1), planets);
  return choices;
}

}  // namespace lockstep
