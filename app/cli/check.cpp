// `lockstep new` and `lockstep check`.
#include "app/cli/check.hpp"

#include "app/cli/commands.hpp"
#include "app/session/console.hpp"
#include "app/workbench/grading.hpp"
#include "engine/kernels/kernel_build.hpp"
#include "engine/kernels/starters.hpp"

namespace lockstep::cli {
namespace {

Json resultOf(const Grade& grade) {
  const auto orNull = [](const std::optional<double>& value) {
    return value ? Json(*value) : Json();
  };
  Json result{{"file", grade.file},
              {"correct", grade.skipped.empty() ? Json(!grade.wrong()) : Json()},
              {"failures", grade.failures},
              {"mistakes", grade.mistakes},
              {"force_error", orNull(grade.forceError)},
              {"bodies", grade.medianMs ? Json(grade.bodies) : Json()},
              {"median_ms", orNull(grade.medianMs)}};
  if (!grade.skipped.empty()) result["skipped"] = grade.skipped;
  return result;
}

void printResults(const Json& results) {
  const auto textIn = [](const Json& value) { return printable(value.get<std::string>()); };
  const auto numberIn = [](const Json& value, const char* form) {
    return value.is_null() ? "-" : fmt::format(fmt::runtime(form), value.get<double>());
  };
  std::size_t width = 4;
  for (const Json& each : results) width = std::max(width, textIn(each["file"]).size());
  constexpr const char* row = "{:<{}}  {:<9}{:>8}{:>10}{:>9}  {}\n";
  fmt::print(row, "file", width, "verdict", "bodies", "ms", "error", "likely mistake");
  std::string remarks;
  for (const Json& each : results) {
    const Json& correct = each["correct"];
    fmt::print(row, textIn(each["file"]), width,
               correct.is_null()     ? "not run"
               : correct.get<bool>() ? "right"
                                     : "WRONG",
               numberIn(each["bodies"], "{:.0f}"), numberIn(each["median_ms"], "{:.4g}"),
               numberIn(each["force_error"], "{:.1e}"),
               each["mistakes"].empty() ? "" : textIn(each["mistakes"].front()));
    // A class's files may all have the same name, in folders of their own.
    const std::string folder =
        std::filesystem::path(textIn(each["file"])).remove_filename().string();
    for (const Json& failure : each["failures"]) remarks += folder + textIn(failure) + '\n';
    if (correct.is_null()) remarks += textIn(each["file"]) + ": " + textIn(each["skipped"]) + '\n';
  }
  if (!remarks.empty()) fmt::print("\n{}", remarks);
}

}  // namespace

Json checkKernels(const std::vector<std::string>& paths, const Layer& options) {
  const Options resolved = optionsFrom(options);
  if (resolved.bodies == 0) throw InputError("a kernel needs at least one body to be timed");
  // One child process then serves all the CUDA kernels that do no harm.
  const auto kept = TrialProcess::of(KernelLanguage::cuda, resolved.device);
  const std::vector<std::filesystem::path> files = kernelFilesIn(paths);
  Json results = Json::array();
  for (const std::filesystem::path& file : files) {
    if (tellsToTerminal())
      tellInPassing(fmt::format("checking {} of {}", results.size() + 1, files.size()));
    results.push_back(resultOf(gradeKernel(file, resolved)));
  }
  endPassingLine();
  return results;
}

void check(const Request& request) {
  const Json results = checkKernels(request.kernelFiles, request.options);
  request.json ? printJson({{"results", results}}) : printResults(results);
  const auto count = [&](const Json& correct) {
    return std::ranges::count_if(results,
                                 [&](const Json& each) { return each["correct"] == correct; });
  };
  if (count(false) > 0)
    throw FellShort(fmt::format("wrong kernels: {} of {}", count(false), results.size()));
  if (count(Json()) > 0)
    throw InputError(
        fmt::format("kernels that cannot be judged here: {} of {}", count(Json()), results.size()));
}

void newKernel(const Request& request) {
  writeStarter(request.input, request.starter);
  if (request.json) return printJson({{"file", request.input}, {"from", request.starter}});
  const bool isExercise = request.starter.starts_with("exercise");
  tell(fmt::format(
      "wrote {}. {} {}", request.input,
      isExercise ? "Have it graded with: lockstep check" : "Run it with: lockstep --kernel",
      shellWord(request.input)));
}

}  // namespace lockstep::cli
