// `lockstep run`, `lockstep film`, and `lockstep` with a window.
#include "app/cli/batch_run.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/drawing.hpp"
#include "app/cli/report.hpp"
#include "app/session/autosave/kept_runs.hpp"

namespace lockstep::cli {

void run(const Request& request) {
  printFacts(toJson(runBatch(inputNamed(request.input), request.options)), request.json);
}

void film(const Request& request) {
  if (!request.options.has("video")) throw InputError("film needs --video FILE");
  if (request.options.get<std::int64_t>("frames") == 0)
    throw InputError("a film needs at least 1 frame");
  const auto [snapshots, frames, framesPerSecond] = filmSeries(request.input, request.options);
  printFacts({{"snapshots", snapshots},
              {"frames", frames},
              {"seconds", static_cast<double>(frames) / framesPerSecond}},
             request.json);
}

void openWindow(const Request& request) {
  const std::string input =
      request.input.empty() ? std::string(defaultScene) : inputNamed(request.input);
  std::function<void(const Summary&)> report;
  if (request.json) report = [](const Summary& summary) { printJson(toJson(summary)); };
  showWindow(input, request.options, report);
}

}  // namespace lockstep::cli
