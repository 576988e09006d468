// Makes the integrator for a world of point masses. The CPU's back end adds `adaptive` itself.
#pragma once

#include "sim/step/block_leapfrog.hpp"
#include "sim/step/hermite_integrator.hpp"
#include "sim/step/wisdom_holman.hpp"

namespace lockstep {

template <class Real, class Executor>
std::unique_ptr<TimeIntegrator<Real>> integratorFor(const World& world,
                                                    const StepContext<Real, Executor>& context,
                                                    const ForceProblem<Real>& gravity) {
  const Integrator kind = world.bodies.empty() ? Integrator::leapfrog : context.settings.integrator;
  if constexpr (std::is_same_v<Real, double>) {
    if (kind == Integrator::hermite)
      return std::make_unique<HermiteIntegrator<Executor>>(context, world,
                                                           gravity.gravitationalConstant);
    if (kind == Integrator::wisdomHolman)
      return std::make_unique<WisdomHolman<Executor>>(context, world);
  }
  if (kind == Integrator::block)
    return std::make_unique<BlockLeapfrog<Real, Executor>>(context, gravity);
  return std::make_unique<KickDriftIntegrator<Real, Executor>>(context);
}

}  // namespace lockstep
