#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "app/cli/commands.hpp"
#include "app/control/console.hpp"
#include "app/control/options.hpp"
#include "sim/core/errors.hpp"

namespace lockstep::cli {
namespace {

constexpr int runFailed = 1;
constexpr int badInput = 2;

// Flags for the named rows of the option table, or for all of them.
void addOptions(CLI::App& command, Request& request,
                std::initializer_list<std::string_view> only = {}) {
  for (const Option& option : optionTable()) {
    if (only.size() > 0 && std::find(only.begin(), only.end(), option.name) == only.end()) continue;
    const std::string name(option.name);
    const std::string values = option.values.empty() ? "" : ": " + listNames(option.values);
    command.add_option("--" + name)
        ->description(std::string(option.help) + values)
        ->type_name(std::string(option.placeholder))
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
        ->each([&request, name](const std::string& value) {
          request.options.push_back({name, value});
        });
  }
}

int dispatch(int count, char** arguments) {
  Request request;
  CLI::App window(
      "Simulates gravity and frictional contact, on the GPU or the CPU.\nWith no subcommand, it "
      "opens the window.",
      "lockstep");
  window.set_version_flag("--version", "lockstep " LOCKSTEP_VERSION);
  window.get_formatter()->column_width(28);
  window.require_subcommand(0, 1);
  auto* chosen = &openWindow;
  const auto withJson = [&](CLI::App& command) {
    command.add_flag("--json", request.json, "Print one JSON object on standard output");
  };
  const auto subcommand = [&](const char* name, const char* help,
                              void (*function)(const Request&)) -> CLI::App& {
    CLI::App& command = *window.add_subcommand(name, help);
    withJson(command);
    command.callback([&chosen, function] { chosen = function; });
    return command;
  };

  const std::string inputHelp = "A built-in scene, a scene file (.toml), a Tipsy file or a table";
  const CLI::Option* windowInput = window.add_option("INPUT", request.input, inputHelp);
  addOptions(window, request);
  withJson(window);
  CLI::App& runCommand =
      subcommand("run", "Simulate with no window; draws off screen if asked for pictures", run);
  runCommand.add_option("INPUT", request.input, inputHelp)->required();
  addOptions(runCommand, request);
  subcommand("info", "Say what a file holds", info).add_option("FILE", request.input)->required();
  CLI::App& benchCommand = subcommand("bench", "Time the variants and check their results", bench);
  benchCommand.add_option("SUITE", request.suites, "gravity");
  benchCommand.add_flag("--quick", request.quick, "Small sizes and few samples");
  addOptions(benchCommand, request,
             {"backend", "kernel", "sync", "precision", "integrator", "device", "threads",
              "streams", "bodies", "seed", "dt", "softening"});
  addOptions(subcommand("list", "List scenes and variants, and why one is unavailable here", list),
             request, {"device"});
  addOptions(subcommand("doctor", "Check the driver, GPU, OpenGL, interop and ffmpeg", doctor),
             request, {"device"});

  try {
    window.parse(count, arguments);
  } catch (const CLI::ParseError& error) {
    return window.exit(error) == 0 ? 0 : badInput;
  }
  if (chosen != &openWindow && !windowInput->empty())
    throw InputError("the subcommand comes first, as in: lockstep run galaxies");
  if (assigns(request.options, "steps") && assigns(request.options, "until"))
    throw InputError("give --steps or --until, not both");
  chosen(request);
  if (std::fflush(stdout) != 0) throw std::runtime_error("cannot write to standard output");
  return 0;
}

}  // namespace
}  // namespace lockstep::cli

int main(int count, char** arguments) {
  try {
    return lockstep::cli::dispatch(count, arguments);
  } catch (const lockstep::InputError& error) {
    lockstep::tell(error.what());
    return lockstep::cli::badInput;
  } catch (const std::bad_alloc&) {
    lockstep::tell("the host ran out of memory");
  } catch (const std::exception& error) {
    lockstep::tell(error.what());
  }
  return lockstep::cli::runFailed;
}
