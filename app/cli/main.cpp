#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "app/bench/suites.hpp"
#include "app/cli/commands.hpp"
#include "app/session/console.hpp"
#include "app/session/series_film.hpp"
#include "engine/io/file/text.hpp"
#include "engine/kernels/starters.hpp"
#include "sim/core/errors.hpp"

namespace lockstep::cli {
namespace {

constexpr int runFailed = 1;
constexpr int badInput = 2;
constexpr int fellShort = 3;

// Each option's name and text, in the order given.
using Flags = std::vector<std::pair<std::string, std::string>>;

// Flags for the named rows of the option table, or for all of them.
void addOptions(CLI::App& command, Flags& flags, const std::vector<std::string_view>& only = {}) {
  for (const Option& option : optionTable()) {
    if (!only.empty() && std::find(only.begin(), only.end(), option.name) == only.end()) continue;
    const std::string name(option.name);
    const std::string values =
        option.type.values.empty() ? "" : ": " + listNames(option.type.values);
    CLI::Option* const flag =
        option.placeholder.empty()
            ? command.add_flag("--" + name)
            : command.add_option("--" + name)->type_name(std::string(option.placeholder));
    flag->description(std::string(option.help) + values)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
        ->each([&flags, name](const std::string& value) { flags.emplace_back(name, value); });
  }
}

Layer parseFlags(const Flags& flags) {
  const auto has = [&](std::string_view name) {
    return std::ranges::count(flags, name, &Flags::value_type::first) > 0;
  };
  if (has("steps") && has("until")) throw InputError("give --steps or --until, not both");
  std::vector<Assignment> options;
  for (const auto& [name, text] : flags) options.emplace_back(name, text);
  return Layer(options);
}

void addBenchFlags(CLI::App& command, BenchFlags& flags, Flags& options) {
  const std::span<const bench::SuiteRow> suites = bench::suiteTable;
  command.add_option("SUITE", flags.suites, "All, or some of: " + listNames(variantsOf(suites)));
  command.add_flag("--quick", flags.quick, "Small sizes and few samples");
  command
      .add_option("--out", flags.outputs, "Write the results as .json, .csv or .html; repeatable")
      ->type_name("FILE")
      ->allow_extra_args(false);
  command
      .add_option("--against", flags.against, "Say faster, slower or tie, against earlier results")
      ->type_name("OLD.json");
  command
      .add_option("--patience", flags.patience,
                  "Skip a row that would take longer; 150, or 3 if quick")
      ->type_name("SECONDS");
  command
      .add_option("--save-problems", flags.problemFolder, "Write the prox suite's problems there")
      ->type_name("FOLDER");
  addOptions(command, options,
             {"backend", "kernel", "sync", "solver", "reduce", "transfer", "precision",
              "integrator", "device", "threads", "streams", "block-size", "group-size", "bodies",
              "seed", "dt", "softening", "softening-law", "theta"});
}

void addSolveFlags(CLI::App& command, Request& request, Flags& options) {
  command.add_option("PROBLEM", request.input, "An FCLIB file")->required();
  command.add_option("--out", request.percussions, "Write the percussions")->type_name("FILE.csv");
  command.add_option("--history", request.history, "Write the residual at each check")
      ->type_name("FILE.csv");
  addOptions(command, options, {solvingOptions.begin(), solvingOptions.end()});
}

void addFilmFlags(CLI::App& command, Request& request, Flags& options) {
  command
      .add_option("SERIES", request.input,
                  "A snapshot of a series, its folder, or a scene with one as its base")
      ->required();
  std::vector<std::string_view> names{"video",        "frames",      "size",  "fps",
                                      "capture-size", "supersample", "device"};
  names.insert(names.end(), readingOptions.begin(), readingOptions.end());
  for (const Option& option : optionTable()) {
    if (option.effect == Effect::view && option.name != "glide") names.push_back(option.name);
  }
  addOptions(command, options, names);
  command.get_option("--frames")
      ->description("Pictures in all, at speed 1; without it, one a snapshot");
}

int dispatch(int count, char** arguments) {
  Request request{.commandLine = "lockstep"};
  for (int i = 1; i < count; ++i) request.commandLine.append(" ").append(arguments[i]);
  Flags options;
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

  const std::string inputHelp =
      "A built-in scene, a scene file (.toml), a checkpoint, or a Gadget file, Tipsy file or table";
  const CLI::Option* windowInput = window.add_option(
      "INPUT", request.input,
      inputHelp + "; or the folder of a series, a kernel, or a saved trace or benchmark");
  addOptions(window, options);
  withJson(window);
  CLI::App& runCommand =
      subcommand("run", "Simulate with no window; draws off screen if asked for pictures", run);
  runCommand.add_option("INPUT", request.input, inputHelp)->required();
  addOptions(runCommand, options);
  addFilmFlags(
      subcommand("film", "Play a saved series into a video, smoothly between its snapshots", film),
      request, options);

  CLI::App& infoCommand = subcommand("info", "Say what a file holds", info);
  infoCommand.add_option("FILE", request.input)->required();
  addOptions(infoCommand, options, {"columns", "units", "input-units"});
  addSolveFlags(subcommand("solve",
                           "Solve an FCLIB problem, or compare the solvers on it with --solver "
                           "all: by default in double, to 1e-8, in 10000 iterations",
                           solve),
                request, options);
  addBenchFlags(
      subcommand("bench", "Run the experiments: time the variants and check them", benchmark),
      request.bench, options);
  CLI::App& newCommand =
      subcommand("new", "Write a working kernel to start your own from", newKernel);
  newCommand.add_option("FILE", request.input, "NAME.cu for CUDA, or NAME.cpp for the CPU")
      ->required();
  newCommand.add_option("--from", request.starter, "One of: " + listNames(starterKernels))
      ->type_name("NAME");
  CLI::App& checkCommand =
      subcommand("check", "Compile and run kernels, and say what is wrong with each", check);
  checkCommand.add_option("FILE", request.kernelFiles, "Kernels, or folders of them")->required();
  addOptions(checkCommand, options, {"bodies", "device", "threads"});
  CLI::App& listCommand =
      subcommand("list", "List scenes and variants, and why one is unavailable here", list);
  listCommand.add_option("--scene", request.scene, "Print that scene's file, to copy and change")
      ->type_name("NAME");
  addOptions(listCommand, options, {"backend", "kernel", "sync", "solver", "reduce", "device"});
  for (const char* variant : {"--kernel", "--sync", "--solver", "--reduce"})
    listCommand.get_option(variant)->description("Print that variant's source code");
  listCommand.get_option("--backend")->description("Whose, if both have a variant of that name");
  addOptions(subcommand("doctor", "Check the driver, GPU, OpenGL, interop and ffmpeg", doctor),
             options, {"device"});

  window.failure_message([](const CLI::App*, const CLI::Error& error) {
    return "lockstep: " + printable(error.what()) + "\nRun with --help for more information.\n";
  });
  try {
    window.parse(count, arguments);
  } catch (const CLI::ParseError& error) {
    return window.exit(error) == 0 ? 0 : badInput;
  }
  if (chosen != &openWindow && !windowInput->empty())
    throw InputError("the subcommand comes first, as in: lockstep run galaxies");
  request.options = parseFlags(options);
  chosen(request);
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
    throw std::runtime_error("cannot write to standard output");
  return 0;
}

}  // namespace
}  // namespace lockstep::cli

int main(int count, char** arguments) {
  lockstep::takeOverSignals();
  try {
    return lockstep::cli::dispatch(count, arguments);
  } catch (const lockstep::InputError& error) {
    lockstep::tell(error.what());
    return lockstep::cli::badInput;
  } catch (const lockstep::cli::FellShort& error) {
    lockstep::tell(error.what());
    return lockstep::cli::fellShort;
  } catch (const std::bad_alloc&) {
    lockstep::tell("the host ran out of memory");
  } catch (const std::exception& error) {
    lockstep::tell(error.what());
  }
  return lockstep::cli::runFailed;
}
