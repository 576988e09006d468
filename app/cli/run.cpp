// `lockstep run`, and `lockstep` with a window, which report alike.
#include "app/cli/commands.hpp"
#include "app/cli/json.hpp"
#include "app/control/batch_run.hpp"
#include "app/gui/application.hpp"

namespace lockstep::cli {
namespace {

Json toJson(const Summary& summary) {
  Json facts{{"bodies", summary.bodies},
             {"steps", summary.steps},
             {"time", summary.time},
             {"backend", summary.backend},
             {"kernel", summary.settings.kernel},
             {"sync", summary.settings.sync},
             {"solver", summary.settings.solver},
             {"precision", nameOf(summary.settings.precision)},
             {"dt", summary.settings.dt},
             {"softening", summary.settings.softening},
             {"ms_per_step", summary.msPerStep},
             {"kinetic_energy", summary.energy.kinetic},
             {"potential_energy", summary.energy.potential},
             {"energy_error", std::abs(summary.energyError)}};
  if (summary.contact) {
    facts["contacts"] = summary.contact->contacts;
    facts["iterations"] = summary.contact->iterations;
    facts["residual"] = summary.contact->residual;
    facts["max_penetration"] = summary.contact->maxPenetration;
  }
  if (summary.transfer) facts["transfer"] = *summary.transfer;
  return facts;
}

}  // namespace

void run(const Request& request) {
  printFacts(toJson(runBatch(request.input, request.options)), request.json);
}

void openWindow(const Request& request) {
  const std::string input = request.input.empty() ? std::string(defaultScene) : request.input;
  const Summary summary = gui::runWindow(input, request.options);
  if (request.json) printJson(toJson(summary));
}

}  // namespace lockstep::cli
