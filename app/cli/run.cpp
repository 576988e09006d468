// `lockstep run`, and `lockstep` with a window, which report alike.
#include "app/cli/batch_run.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/drawing.hpp"
#include "app/cli/report.hpp"
#include "app/session/autosave/kept_runs.hpp"

namespace lockstep::cli {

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
