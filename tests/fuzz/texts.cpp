// Options, a benchmark's stored results, and the names of a series' files.
#include <fmt/core.h>

#include <algorithm>

#include "app/bench/report/files.hpp"
#include "app/recordings/recording.hpp"
#include "engine/io/scene/header.hpp"
#include "engine/io/series.hpp"
#include "tests/fuzz/checks.hpp"
#include "tests/fuzz/inputs.hpp"
#include "tests/fuzz/targets.hpp"

namespace lockstep::fuzz {
namespace {

// Checkpoints, saved scenes and the panels all keep an option as its text.
void checkTextsReadBack(const Layer& layer) {
  for (const auto& text : layer.texts()) {
    check(accepts([&] {
            check(Assignment(text.first, text.second).name() == text.first, "it is that option");
          }),
          fmt::format("{} takes its own value, '{}'", text.first, text.second));
  }
}

void checkSceneFileKeeps(const Layer& given) {
  TomlValue root;
  // Text that is not UTF-8 is refused when a scene is saved.
  if (!accepts([&] { root = parseToml(formatSceneHeader({"plummer", given})); })) return;
  check(std::ranges::is_permutation(readSceneHeader(root).options.texts(), given.texts()),
        "a saved scene gives its options back");
}

// A line for each NAME=VALUE.
bool runOptions(std::string_view input) {
  Layer given;
  Options options;
  const auto read = [&] {
    for (const std::string_view line : split(input, "\n")) {
      const std::size_t equals = line.find('=');
      given.add({line.substr(0, equals), line.substr(equals + 1)});
    }
    options = optionsFrom(given);
  };
  if (!accepts(read)) return false;
  checkTextsReadBack(given);
  checkTextsReadBack({options.assignment("G")});
  check(std::ranges::is_sorted(options.schedule, {}, &ScheduledChange::step), "`at` is in order");
  checkSceneFileKeeps(given);
  return true;
}

bench::Report sampleReport() {
  bench::Result measured{"cpu", "simd", 1024, "single"};
  measured.timing = {.medianMs = 2, .spread = 0.1};
  measured.correct = true;
  const bench::Result skipped{.backend = "cuda", .skipped = "there is no GPU"};
  return {.hardware = {{"cpu", "two cores"}},
          .command = "lockstep bench",
          .experiments = {{.suite = "gravity", .name = "sizes", .results = {measured, skipped}}}};
}

bool runResults(std::string_view input) {
  put("results.json", input);
  const bool isRecording =
      accepts([&] { check(!parseRecording(input).labels().empty(), "a recording has a part"); });
  const bool isReport = accepts([] {
    const bench::EarlierResults earlier("results.json");
    bench::Report now = sampleReport();
    earlier.judge(now.experiments.front());
    const std::string shown = earlier.describe(now) + toText(now.experiments.front());
    put("again.json", toJson(now));
    check(accepts([] { const bench::EarlierResults again("again.json"); }),
          "a judged report can be read back: " + shown);
  });
  return isRecording || isReport;
}

// A line for each file in a folder.
bool runSeries(std::string_view input) {
  namespace fs = std::filesystem;
  constexpr std::size_t longestName = 200;
  fs::remove_all("series");
  fs::create_directory("series");
  std::vector<fs::path> files;
  for (const std::string_view name : split(input, "\n")) {
    if (name.find_first_not_of('.') == std::string_view::npos || name.size() > longestName ||
        name.find_first_of(std::string_view("/\0", 2)) != std::string_view::npos)
      return false;
    put(files.emplace_back(fs::path("series") / name), "");
  }
  for (const fs::path& file : {files.front(), fs::path("series")}) {
    const Series series = findSeries(file);
    check(series.members.empty() || series.place < std::ssize(series.members),
          "a series' place is that of a member");
    for (const fs::path& member : series.members) check(fs::exists(member), "a member exists");
  }
  for (const fs::path& file : files) {
    const auto step = stepOfMember("series/run.hdf5", file);
    check(!step || memberName("series/run.hdf5", *step) == file, "a member's step gives its name");
  }
  return !seriesInFolder("series").empty();
}

}  // namespace

Target optionsTarget() {
  Target target{runOptions,
                {"camera=30,60,10,1,2,3\ncolor-range=0,1e3\nfollow=Earth\nbodies=1e3",
                 "units=3e21,2e43,1e4\ntype-softening=halo=1,7=0.4\nsize=640x480",
                 "units=gadget\ndt=2.5Myr\nsoftening=50 pc\nG=6.7e-11 m^3/(kg s2)",
                 "at=100:kernel=tiled\nat=5:event=turn\nat=7:camera=1,2\nuntil=2.5\nsteps=3",
                 "keyframe=2.5:camera=30,20\nversus=kernel=tree,dt=0.1\nat=3:remove={ body = 1 }",
                 "out=a.hdf5\nevery=10\nvideo=a.MP4\ncapture-size=64x64\nsupersample=2"}};
  for (const Option& option : optionTable()) {
    if (option.effect != Effect::launch && !option.textIn({}).empty())
      target.seeds.push_back(fmt::format("{}={}", option.name, option.textIn({})));
  }
  return target;
}

Target resultsTarget() {
  return {runResults, {toJson(sampleReport()), R"({"otherData": {"version": 1}, "traceEvents": [
  {"ph": "i", "name": "tiled", "ts": 0},
  {"ph": "X", "tid": 2, "name": "forces", "cat": "forces", "ts": 1, "dur": 1, "args": {"frame": 0}}]})"}};
}

Target seriesTarget() {
  return {runSeries,
          {"run-000100.hdf5\nrun-000200.hdf5\nnotes.txt", "run.00100\nrun.00200\nrun.00100.iord",
           "snap_000.0.hdf5\nsnap_000.1.hdf5\nsnap_001.0.hdf5\nsnap_001.1.hdf5"}};
}

}  // namespace lockstep::fuzz
