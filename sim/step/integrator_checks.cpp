#include "sim/step/integrator_checks.hpp"

#include <fmt/core.h>

#include "sim/core/body_id.hpp"
#include "sim/core/errors.hpp"
#include "sim/core/softening.hpp"

namespace lockstep {
namespace {

[[noreturn]] void refuseIntegrator(const Settings& settings, std::string_view reason) {
  throw InputError(fmt::format("{} {}", nameOf(settings.integrator), reason));
}

}  // namespace

void requireIntegratorToSuit(const Settings& settings, const Workload& workload) {
  const Integrator integrator = settings.integrator;
  const bool isForPlanets =
      integrator == Integrator::adaptive || integrator == Integrator::wisdomHolman;
  const auto requireForPlanets = [&](bool wanted, std::string_view what) {
    if (!wanted || isForPlanets) return;
    throw InputError(workload.rigid
                         ? fmt::format("{} is for point masses, and this scene has contact", what)
                         : fmt::format("{} needs integrator adaptive or wisdom-holman, not {}",
                                       what, nameOf(integrator)));
  };
  requireForPlanets(settings.relativity, "relativity");
  requireForPlanets(settings.collisions == Collisions::merge, "collisions merge");
  if (settings.escapeRadius > 0 && workload.rigid)
    throw InputError("escape-radius is for point masses; solids leave by an [[outlet]]");
  if (sharesKicks(integrator)) return;

  if (workload.rigid)
    refuseIntegrator(settings, "moves only point masses, and this scene has contact");
  if (!workload.forces.empty())
    refuseIntegrator(settings, "cannot follow an added force; use integrator leapfrog");
  if (integrator == Integrator::block) {
    if (settings.kernel == treeKernel) return;
    refuseIntegrator(settings,
                     "needs kernel tree and a G above 0, since only the tree can skip bodies");
  }
  if (settings.kernel == treeKernel)
    refuseIntegrator(settings,
                     "needs exact forces, which tree does not give; use integrator leapfrog");
  if (integrator != Integrator::wisdomHolman) return;
  if (workload.hasPotentials)
    refuseIntegrator(settings, "cannot follow a [[potential]]; use integrator adaptive or hermite");
  if (settings.gravitationalConstant == 0) refuseIntegrator(settings, "needs a G above 0");
}

void requireIntegratorToSuit(const Settings& settings, const World& world) {
  if (sharesKicks(settings.integrator) || world.bodies.empty()) return;
  if (settings.collisions == Collisions::merge &&
      std::ranges::max(world.bodies, {}, &Body::radius).radius == 0)
    throw InputError("collisions merge needs sizes, and no body has a radius");
  const auto isSoftened = [&](const Body& body) { return softeningOf(body, settings) > 0; };
  const auto softened = std::ranges::find_if(world.bodies, isSoftened);
  if (settings.integrator == Integrator::block) {
    const auto point = std::ranges::find_if_not(world.bodies, isSoftened);
    if (point == world.bodies.end()) return;
    refuseIntegrator(settings,
                     fmt::format("takes a body's step from its softening, and body {} has "
                                 "none; give one, or use integrator hermite",
                                 formatId(point->id)));
  }
  if (settings.integrator == Integrator::hermite && settings.softeningLaw == SofteningLaw::spline &&
      softened != world.bodies.end())
    refuseIntegrator(settings, "needs a smooth force; use softening-law plummer, or softening 0");
  if (settings.integrator != Integrator::wisdomHolman) return;
  if (softened != world.bodies.end())
    refuseIntegrator(settings, "follows Kepler's orbits, and so needs softening 0");
  constexpr double leastShare = 0.9;
  const double heaviest = std::ranges::max(world.bodies, {}, &Body::mass).mass;
  if (!(heaviest > leastShare * totalMass(world))) {
    refuseIntegrator(
        settings,
        "needs a sun, which holds over 90% of the mass; use integrator adaptive or hermite");
  }
}

}  // namespace lockstep
