// What each instrument shows, as a CSV file.
#include <fmt/format.h>

#include "app/gui/instruments/roofline.hpp"
#include "app/gui/instruments/tabs.hpp"
#include "engine/io/file/files.hpp"
#include "engine/io/file/text.hpp"
#include "engine/io/table/write_contacts.hpp"
#include "sim/core/errors.hpp"

namespace lockstep::gui {
namespace {

class CsvTable {
 public:
  explicit CsvTable(std::string_view headings) : text_(headings) {}

  template <class... Cells>
  void add(const Cells&... cells) {
    text_ += fmt::format("\n{}", fmt::join(std::array{cellOf(cells)...}, ","));
  }

  void write(const std::filesystem::path& path) const {
    if (text_.find('\n') == std::string::npos)
      throw InputError("this tab has nothing to export yet");
    replaceFile(path, [&](std::ostream& out) { out << text_ << '\n'; });
  }

 private:
  template <class T>
  static std::string cellOf(const std::optional<T>& value) {
    return value ? cellOf(*value) : "";
  }
  template <class T>
  static std::string cellOf(const T& value) {
    if constexpr (std::is_arithmetic_v<T>) {
      return fmt::to_string(value);
    } else {
      return csvField(value);
    }
  }

  std::string text_;
};

CsvTable tableOfSpans(const std::vector<FrameSpan>& spans) {
  CsvTable table("frame,lane,stage,name,begin_ms,end_ms");
  double originMs = HUGE_VAL;
  for (const FrameSpan& span : spans) originMs = std::min(originMs, span.beginMs);
  for (const FrameSpan& span : spans)
    table.add(span.frame, nameOf(span.lane), rowOf(span.stage).name, span.name,
              span.beginMs - originMs, span.endMs - originMs);
  return table;
}

CsvTable tableOfScores(const PanelContext& context) {
  CsvTable table(
      "configuration,frames,step_ms,step_p95_ms,step_speedup,frame_ms,frame_p95_ms,frame_speedup");
  for (const Score& score : context.history.scoreboard().scores(context.view.refreshMs))
    table.add(score.label, score.frames, score.stepMs, score.stepP95Ms, score.stepSpeedUp,
              score.frameMs, score.frameP95Ms, score.frameSpeedUp);
  return table;
}

CsvTable tableOfComparison(const ComparisonReport& report) {
  CsvTable table(report.option + ",median_ms,spread,samples,reliable,error,checked,occupancy");
  for (const ComparisonReport::Row& row : report.rows) {
    if (row.measured())
      table.add(row.value, row.timing.medianMs, row.timing.spread, row.timing.samples,
                row.timing.reliable(), row.error, row.checked, row.occupancy);
  }
  return table;
}

CsvTable tableOfSweep(const SweepReport& report) {
  CsvTable table("variant," + report.option +
                 ",median_ms,spread,reliable,interactions_per_second,force_error");
  for (const auto& [name, samples] : report.curves) {
    for (const SweepReport::Sample& each : samples)
      table.add(name, each.value, each.timing.medianMs, each.timing.spread, each.timing.reliable(),
                report.ofGravity ? std::optional(each.interactionsPerSecond()) : std::nullopt,
                each.forceError);
  }
  return table;
}

CsvTable tableOfRoofline(const PanelContext& context) {
  CsvTable table(
      "kernel,arithmetic_intensity,flops_per_second,peak_flops_per_second,bytes_per_second");
  const RooflineLimits limits =
      context.status.rooflineLimits.value_or(RooflineLimits{NAN, NAN, NAN});
  for (const RooflinePoint& point : rooflinePoints(context))
    table.add(point.kernel, point.intensity, point.flopsPerSecond,
              limits.flopsPerSecond(context.status.plan.settings.precision), limits.bytesPerSecond);
  return table;
}

CsvTable tableOfCounters(const std::optional<KernelProfile>& profile) {
  CsvTable table("kernel,bodies,counter,value");
  if (!profile || !profile->counters) return table;
  for (const CounterFigure& figure : counterFigures)
    table.add(profile->kernel, profile->bodies, figure.key, *profile->counters.*figure.value);
  for (const gpu::Stall& stall : profile->counters->stalls)
    table.add(profile->kernel, profile->bodies, fmt::format("stall_{}", stall.name), stall.share);
  return table;
}

CsvTable tableOfRace(const Trends& trends) {
  CsvTable table("frame,bodies_differing,largest_difference");
  for (std::size_t i = 0; i < trends.bodiesDiffering.size(); ++i)
    table.add(i, trends.bodiesDiffering[i], trends.largestDifferences[i]);
  return table;
}

CsvTable tableOfResiduals(const Status& status) {
  CsvTable table("problem,solver,iteration,ms,residual");
  for (const ResidualSample& sample : status.contact.residuals())
    table.add("last step", status.plan.settings.solver, sample.iteration, sample.ms,
              sample.residual);
  for (const SolverComparisonReport::Row& row : status.solvers.rows) {
    for (const ResidualSample& sample : row.history)
      table.add(status.solvers.subject, row.solver, sample.iteration, sample.ms, sample.residual);
  }
  return table;
}

}  // namespace

void InstrumentsPanel::writeCsv(const std::filesystem::path& path,
                                const PanelContext& context) const {
  const Status& status = context.status;
  switch (shownTab(status)) {
    case Panel::frames:
      return context.history.writeCsv(path);
    case Panel::timeline:
      return tableOfSpans(timeline_.spans()).write(path);
    case Panel::table:
      return tableOfScores(context).write(path);
    case Panel::compare:
      if (const ComparisonReport* const recorded = recordedComparison())
        return tableOfComparison(*recorded).write(path);
      return (status.sweep.curves.empty() ? tableOfComparison(status.comparison)
                                          : tableOfSweep(status.sweep))
          .write(path);
    case Panel::kernel:
      return (kernel_.showsCounters() ? tableOfCounters(status.profile) : tableOfRoofline(context))
          .write(path);
    case Panel::race:
      return tableOfRace(status.trends).write(path);
    case Panel::solver:
      return tableOfResiduals(status).write(path);
    case Panel::physics:
      return writeSamplesCsv(path, status.trends.wholeRun.samples());
    case Panel::measures:
      return writeMeasuresCsv(path, *status.readings.measures);
  }
}

}  // namespace lockstep::gui
