#include "app/cli/report.hpp"

#include "app/session/console.hpp"

namespace lockstep::cli {

Json toJson(const Summary& summary) {
  const Diagnostics& diagnostics = summary.diagnostics;
  const auto list = [](Vec3d v) { return Json{v.x, v.y, v.z}; };
  const auto inUse = [&](std::string_view name) {
    return optionNamed(name).textIn({summary.settings, summary.units});
  };
  Json facts{{"bodies", summary.bodies},
             {"steps", summary.steps},
             {"time", summary.time},
             {"backend", summary.backend},
             {"kernel", summary.settings.kernel},
             {"sync", summary.settings.sync},
             {"solver", summary.settings.solver},
             {"reduce", summary.settings.reduce},
             {"precision", nameOf(summary.settings.precision)},
             {"integrator", summary.contact ? std::string(notUsed) : inUse("integrator")},
             {"units", inUse("units")},
             {"G", summary.settings.gravitationalConstant},
             {"dt", summary.settings.dt},
             {"softening", summary.settings.softening},
             {"softening_law", inUse("softening-law")},
             {"ms_per_step", summary.msPerStep},
             {"kinetic_energy", diagnostics.energy.kinetic},
             {"potential_energy", diagnostics.energy.potential},
             {"energy_error", std::abs(summary.readings.energyError)},
             {"momentum", list(diagnostics.momentum)},
             {"momentum_error", summary.readings.momentumError},
             {"angular_momentum", list(diagnostics.angularMomentum)},
             {"angular_momentum_error", summary.readings.angularMomentumError},
             {"virial_ratio", diagnostics.virialRatio()},
             {"lagrangian_radii", diagnostics.lagrangianRadii}};
  if (summary.readings.forceError) facts["force_error"] = *summary.readings.forceError;
  if (summary.settings.kernel == treeKernel) {
    facts["theta"] = summary.settings.theta;
    if (diagnostics.forceError) {
      facts["force_error_median"] = diagnostics.forceError->median;
      facts["force_error_largest"] = diagnostics.forceError->largest;
    }
  }
  if (summary.settings.blockSize > 0) facts["block_size"] = summary.settings.blockSize;
  if (summary.difference) {
    facts["bodies_differing"] = summary.difference->bodies;
    facts["largest_difference"] = summary.difference->largest;
  }
  if (summary.rival) {
    facts["versus_ms_per_step"] = summary.rival->msPerStep;
    facts["versus_energy_error"] = summary.rival->readings.energyError;
    if (const std::optional<double>& error = summary.rival->readings.forceError)
      facts["versus_force_error"] = *error;
    if (summary.rival->difference)
      facts["versus_largest_difference"] = summary.rival->difference->largest;
  }
  if (summary.contact) {
    facts["contacts"] = summary.contact->contacts;
    facts["iterations"] = summary.contact->solver.iterations;
    facts["residual"] = summary.contact->solver.residual;
    facts["converged"] = summary.contact->solver.converged;
    facts["unconverged_steps"] = summary.contact->unconvergedSteps;
    facts["max_penetration"] = summary.contact->maxPenetration;
    facts["work"] = diagnostics.ledger.work;
    facts["dissipation"] = diagnostics.ledger.dissipation;
    facts["impulse"] = list(diagnostics.ledger.impulse);
    facts["angular_impulse"] = list(diagnostics.ledger.angularImpulse);
  }
  if (summary.blocks) {
    facts["eta"] = summary.settings.eta;
    facts["blocks"] = summary.blocks->blocks;
    facts["body_steps"] = summary.blocks->bodySteps;
    if (summary.settings.integrator == Integrator::hermite)
      facts["regularised_pairs"] = summary.blocks->pairs;
  }
  if (summary.cluster && summary.cluster->coreRadius > 0) {
    facts["core_radius"] = summary.cluster->coreRadius;
    facts["bound_mass"] = summary.cluster->boundMass;
    facts["relaxation_time"] = summary.cluster->relaxationTime;
    facts["binaries"] = summary.cluster->binaries.size();
  }
  if (summary.jointError) facts["joint_error"] = *summary.jointError;
  for (const Inlet& inlet : summary.inlets) facts["added"].push_back(inlet.added);
  for (const Outlet& outlet : summary.outlets) facts["removed"].push_back(outlet.removed);
  for (const MeasureSeries& each : summary.measures)
    facts["measures"][each.name][each.quantity] = each.average;
  if (summary.transfer) facts["transfer"] = *summary.transfer;
  return facts;
}

std::vector<std::string> doubtsAbout(const Summary& summary) {
  std::vector<std::string> doubts;
  if (summary.contact && summary.contact->unconvergedSteps > 0) {
    const SolverLimits& limits = summary.settings.limits;
    doubts.push_back(fmt::format(
        "the contact solver had not converged at its cap of {} iterations{} in {} of {} steps{}",
        limits.iterations, limits.mostMs > 0 ? ", or in time for the display's watchdog," : "",
        summary.contact->unconvergedSteps, summary.steps,
        unconvergedHint(summary.settings, summary.contact->solver)));
  }
  // Contact loses energy by design, and point masses only through too long a step.
  if (!summary.contact && !summary.fieldDoesWork && std::abs(summary.readings.energyError) > 0.01) {
    doubts.push_back(fmt::format(
        "the energy changed by {:.3g}%, so use a smaller --{}", 100 * summary.readings.energyError,
        summary.blocks ? "eta"
        : sharesKicks(summary.settings.integrator) && summary.settings.stepTolerance > 0
            ? "step-tolerance"
            : "dt"));
  }
  return doubts;
}

}  // namespace lockstep::cli
