#include "app/session/timing/timing_history.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/experiments/statistics.hpp"
#include "engine/io/file/files.hpp"
#include "engine/io/file/text.hpp"

namespace lockstep {
namespace {

Configuration configurationOf(const Readout& simulation, std::string_view transfer) {
  const Options inUse = optionsInUse(simulation.options(), simulation.plan());
  const bool onCpu = inUse.backend == "cpu";
  const World& world = simulation.world();
  const bool rigid = world.isRigid();
  // Or each new grain would count as a switch.
  const bool flows = !world.inlets.empty() || !world.outlets.empty();
  Configuration configuration{
      {{"scene", std::filesystem::path(simulation.input()).filename().string(), true},
       {"bodies", flows ? "varying" : std::to_string(world.count()), false}}};
  const auto add = [&](std::string_view name, bool speaksForItself, bool applies = true) {
    configuration.entries.push_back(
        {name, applies ? inUse.text(name) : std::string(notUsed), speaksForItself});
  };
  for (const char* name : {"backend", "kernel", "solver", "sync", "precision"}) add(name, true);
  configuration.entries.push_back({"transfer", std::string(transfer), true});
  add("integrator", true, !rigid);
  add("block-size", false, inUse.settings.blockSize > 0);
  add("theta", false, inUse.settings.kernel == treeKernel);
  add("streams", false, !onCpu);
  add("threads", false, onCpu);
  for (const char* name : {"iterations", "tol", "relaxation"}) add(name, false, rigid);
  for (const char* name : {"reduce", "substeps", "twin", "instruments", "vsync"}) add(name, false);
  return configuration;
}

}  // namespace

TimingHistory::TimingHistory(const Options& options)
    : framesKept_(options.timings.empty() ? 100000 : SIZE_MAX),
      spansKept_(options.trace.empty() ? 20000 : SIZE_MAX) {}

void TimingHistory::beginFrame(const Readout& simulation, std::string_view transfer) {
  const Configuration configuration = configurationOf(simulation, transfer);
  const std::size_t id = scoreboard_.identify(configuration);
  const bool switched = !records_.empty() && records_.back().configuration != id;
  if (switched) {
    switches_.push_back(
        {hostClockMs(), configuration.changesFrom(scoreboard_[records_.back().configuration])});
  }
  const bool followsSwitch = switched || nextFrame_ == firstOfScene_;
  if (const auto facts = followsSwitch ? simulation.backend().kernelFacts() : std::nullopt)
    scoreboard_.describe(id, *facts);
  if (nextFrame_ == 0) {
    start_ = {simulation.plan().platform->hardware(),
              configuration["sync"] != notUsed
                  ? configuration["kernel"] + ", " + configuration["sync"]
                  : "start"};
  }
  if (records_.size() == framesKept_) records_.pop_front();
  records_.push_back({nextFrame_++, simulation.totalSteps(), id, followsSwitch});
}

void TimingHistory::endFrame(double frameMs) {
  FrameRecord& record = records_.back();
  record.frameMs = frameMs;
  if (!record.followsSwitch) scoreboard_.addFrame(record.configuration, frameMs);
}

void TimingHistory::credit(const std::vector<TimeReport>& reports) {
  for (const TimeReport& report : reports) {
    const std::int64_t index = report.frame - (nextFrame_ - std::ssize(records_));
    if (index < 0) continue;
    for (const Span& span : report.spans) {
      if (spans_.size() == spansKept_) spans_.pop_front();
      spans_.push_back({span, report.frame});
    }
    if (report.frame >= nextFrame_) continue;
    FrameRecord& record = records_[index];
    for (std::size_t i = 0; i < report.stages.ms.size(); ++i)
      record.stages.ms.at(i) += report.stages.ms.at(i);
    if (report.steps == 0) continue;
    record.steps += report.steps;
    record.stepsMs += report.stages.total();
    if (!record.followsSwitch)
      scoreboard_.addStep(record.configuration, report.stages.total() / report.steps);
  }
}

std::vector<FrameSpan> TimingHistory::recentSpans(int frames) const {
  // Spans arrive roughly in the order of their frames.
  constexpr int mostFramesLate = 8;
  const std::int64_t first = nextFrame_ - frames;
  std::vector<FrameSpan> recent;
  for (auto span = spans_.rbegin(); span != spans_.rend() && span->frame >= first - mostFramesLate;
       ++span) {
    if (span->frame >= first && span->frame < nextFrame_) recent.push_back(*span);
  }
  return recent;
}

std::ptrdiff_t TimingHistory::framesOfScene(std::size_t most) const {
  return std::min(nextFrame_ - firstOfScene_,
                  static_cast<std::int64_t>(std::min(most, records_.size())));
}

std::size_t TimingHistory::framesUnder(const Plan& plan, std::size_t most) const {
  if (records_.empty()) return 0;
  // While paused, the plan can change without any frame being recorded.
  const Configuration& last = scoreboard_[records_.back().configuration];
  const Settings& now = plan.settings;
  if (last["backend"] != plan.platform->name() || last["kernel"] != now.kernel ||
      last["sync"] != now.sync || last["solver"] != now.solver ||
      last["precision"] != nameOf(now.precision) ||
      (now.blockSize > 0 && last["block-size"] != std::to_string(now.blockSize)))
    return 0;
  const auto differs = [&](const FrameRecord& record) {
    return record.configuration != records_.back().configuration;
  };
  return std::find_if(records_.rbegin(), records_.rbegin() + framesOfScene(most), differs) -
         records_.rbegin();
}

double TimingHistory::medianMsPerStep(std::size_t frames) const {
  std::vector<double> samples;
  std::for_each_n(records_.rbegin(), framesOfScene(frames), [&](const FrameRecord& record) {
    if (record.steps > 0) samples.push_back(record.stepsMs / record.steps);
  });
  return median(std::move(samples));
}

double TimingHistory::medianStageMs(Stage stage, std::size_t frames) const {
  std::vector<double> samples;
  std::for_each_n(records_.rbegin(), std::min(frames, records_.size()),
                  [&](const FrameRecord& record) {
                    if (record.stages[stage] > 0) samples.push_back(record.stages[stage]);
                  });
  return median(std::move(samples));
}

void TimingHistory::writeCsv(const std::filesystem::path& path) const {
  constexpr std::array variants{"backend", "kernel", "sync", "solver", "transfer", "precision"};
  replaceFile(path, [&](std::ostream& out) {
    out << "frame,step";
    for (const char* name : variants) out << ',' << name;
    out << ",frame_ms";
    for (const StageRow& row : frameStages) out << ',' << row.name << "_ms";
    for (const FrameRecord& record : records_) {
      out << fmt::format("\n{},{}", record.frame, record.step);
      for (const char* name : variants)
        out << ',' << csvField(scoreboard_[record.configuration][name]);
      out << fmt::format(",{:.4f}", record.frameMs);
      for (const double ms : record.stages.ms) out << fmt::format(",{:.4f}", ms);
    }
    out << '\n';
  });
}

void TimingHistory::writeTrace(const std::filesystem::path& path) const {
  replaceFile(path, [&](std::ostream& out) {
    lockstep::writeTrace(out, {spans_.begin(), spans_.end()}, switches_, start_);
  });
}

}  // namespace lockstep
