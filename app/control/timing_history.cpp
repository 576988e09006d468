#include "app/control/timing_history.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "app/io/files.hpp"

namespace lockstep {
namespace {

template <Stage stage>
double ofStage(const FrameRecord& record) {
  return record.stages[stage];
}

template <double FrameRecord::*field>
double ofField(const FrameRecord& record) {
  return record.*field;
}

constexpr auto columns = std::to_array<TimingColumn>({
    {"forces", "Summing gravity.", ofStage<Stage::forces>},
    {"integrate", "Moving the bodies.", ofStage<Stage::integrate>},
    {"copy", "Copies between host and GPU within a step.", ofStage<Stage::copy>},
    {"collide", "Finding the contacts.", ofStage<Stage::collide>},
    {"solve", "Solving for the contact forces, and removing overlap.", ofStage<Stage::solve>},
    {"fused", "Whole steps in one kernel, where events cannot tell the stages apart.",
     ofStage<Stage::fused>},
    {"wait", "The GPU idles while the host wakes from a wait.", ofStage<Stage::wait>},
    {"diagnostics", "The energy sample. On the GPU it runs beside the steps.",
     ofStage<Stage::diagnostics>},
    {"publish", "Getting positions to OpenGL: map, write and unmap, or the copies.",
     ofStage<Stage::publish>},
    {"draw", "Drawing the scene.", ofField<&FrameRecord::drawMs>},
    {"panels", "Drawing these panels.", ofField<&FrameRecord::panelsMs>},
    {"capture", "Reading the picture back, and handing it to the encoder.",
     ofField<&FrameRecord::captureMs>},
    {"present", "Showing the picture, and waiting for the display.",
     ofField<&FrameRecord::presentMs>},
});

}  // namespace

std::span<const TimingColumn> timingColumns() { return columns; }

FrameRecord& TimingHistory::beginRecord(const Simulation& simulation) {
  if (records_.size() == capacity_) records_.pop_front();
  const Settings& settings = simulation.plan().settings;
  records_.push_back({.frame = nextFrame_++,
                      .step = simulation.step(),

                      .backend = std::string(simulation.plan().platform->name()),
                      .kernel = settings.kernel,
                      .sync = settings.sync,
                      .solver = settings.solver,
                      .precision = settings.precision});
  return records_.back();
}

FrameRecord* TimingHistory::find(std::int64_t frame) {
  const std::int64_t index = frame - (nextFrame_ - std::ssize(records_));
  return index >= 0 && frame < nextFrame_ ? &records_[index] : nullptr;
}

void TimingHistory::credit(const std::vector<TimeReport>& reports) {
  for (const TimeReport& report : reports) {
    FrameRecord* const record = find(report.frame);
    if (record == nullptr) continue;
    for (std::size_t i = 0; i < report.stages.ms.size(); ++i)
      record->stages.ms.at(i) += report.stages.ms.at(i);
    record->steps += report.steps;
    if (report.steps > 0) record->stepsMs += report.stages.total();
  }
}

std::ptrdiff_t TimingHistory::framesOfScene(std::size_t most) const {
  return std::min(nextFrame_ - firstOfScene_,
                  static_cast<std::int64_t>(std::min(most, records_.size())));
}

std::size_t TimingHistory::framesUnder(const Plan& plan, std::size_t most) const {
  const Settings& now = plan.settings;
  const auto differs = [&](const FrameRecord& r) {
    return r.backend != plan.platform->name() || r.kernel != now.kernel || r.sync != now.sync ||
           r.solver != now.solver || r.precision != now.precision;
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

void TimingHistory::writeCsv(const std::filesystem::path& path) const {
  replaceFile(path, [&](std::ostream& out) {
    out << "frame,step,backend,kernel,sync,solver,transfer,precision,frame_ms";
    for (const TimingColumn& column : columns) out << ',' << column.name << "_ms";
    for (const FrameRecord& r : records_) {
      out << fmt::format("\n{},{},{},{},{},{},{},{},{:.4f}", r.frame, r.step, r.backend, r.kernel,
                         r.sync, r.solver, r.transfer, nameOf(r.precision), r.frameMs);
      for (const TimingColumn& column : columns) out << fmt::format(",{:.4f}", column.ms(r));
    }
    out << '\n';
  });
}

std::size_t framesToKeep(const Options& options) {
  return options.timings.empty() ? 100000 : SIZE_MAX;
}

double median(std::vector<double> values) {
  if (values.empty()) return 0;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

}  // namespace lockstep
