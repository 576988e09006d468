// `lockstep run`, and `lockstep` with a window, which report alike.
#include "app/cli/batch_run.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/drawing.hpp"
#include "app/cli/json.hpp"
#include "app/session/autosave/kept_runs.hpp"

namespace lockstep::cli {
namespace {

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
  if (summary.transfer) facts["transfer"] = *summary.transfer;
  return facts;
}

}  // namespace

void run(const Request& request) {
  printFacts(toJson(runBatch(inputNamed(request.input), request.options)), request.json);
}

void openWindow(const Request& request) {
  const std::string input =
      request.input.empty() ? std::string(defaultScene) : inputNamed(request.input);
  std::function<void(const Summary&)> report;
  if (request.json) report = [](const Summary& summary) { printJson(toJson(summary)); };
  showWindow(input, request.options, report);
}

}  // namespace lockstep::cli
