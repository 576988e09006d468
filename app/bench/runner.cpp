#include "app/bench/runner.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/session/console.hpp"
#include "engine/kernels/user_kernels.hpp"
#include "sim/core/errors.hpp"
#include "sim/core/host_executor.hpp"

namespace lockstep::bench {

Runner::Runner(Request request)
    : request_(std::move(request)), options_(optionsFrom(request_.options)) {
  std::vector<std::string> notes;
  request_.options = withUserKernels(request_.options, platforms_, options_.device, notes);
  for (const std::string& note : notes) tell(note);
  choosePlatform(platforms_, options_);
  if (options_.bodies == 0) throw InputError("the benchmarks need at least one body");
  for (const Platform* platform : platforms_.all(options_.device)) {
    if (platform->unavailableReason().empty())
      report_.hardware.emplace_back(platform->name(), platform->hardware());
  }
}

int Runner::threads() const { return HostExecutor(options_.settings.threads).threads(); }

void Runner::begin(Experiment experiment) { report_.experiments.push_back(std::move(experiment)); }

const Platform* Runner::use(std::string_view backend) {
  const Platform& platform = backend == "cpu" ? platforms_.cpu() : platforms_.cuda(options_.device);
  std::string reason = platform.unavailableReason();
  if (!wants("backend", backend)) {
    reason = fmt::format("--backend {} leaves it out", options_.backend);
  } else if (reason.empty()) {
    Options named = options_;
    named.backend = backend;
    try {
      return &choosePlatform(platforms_, named);
    } catch (const InputError& error) {
      reason = error.what();
    }
  }
  results().push_back({.backend = std::string(backend), .skipped = reason});
  return nullptr;
}

std::vector<const Platform*> Runner::useAll() {
  std::vector<const Platform*> usable;
  for (const char* backend : {"cuda", "cpu"}) {
    if (const Platform* platform = use(backend)) usable.push_back(platform);
  }
  // If the user chose a back end and it runs, do not report the other one as skipped.
  const bool named = options_.backend != automatic || options_.settings.kernel != automatic;
  if (named && !usable.empty())
    std::erase_if(results(), [](const Result& row) { return row.variant.empty(); });
  return usable;
}

bool Runner::wants(std::string_view option, std::string_view value) const {
  const std::string chosen = options_.text(option);
  return !request_.options.has(option) || chosen == automatic || chosen == value;
}

std::vector<Precision> Runner::precisions() const {
  std::vector precisions{Precision::float32, Precision::float64};
  std::erase_if(precisions, [&](Precision each) { return !wants("precision", nameOf(each)); });
  return precisions;
}

std::vector<int> Runner::bodyCounts(std::vector<int> usual) const {
  return options_.bodies ? std::vector{*options_.bodies} : std::move(usual);
}

RunSpec Runner::scene(std::string_view name, const Platform& platform, int bodies,
                      const Layer& changes) {
  Layer all = request_.options;
  all.add({"backend", platform.name()});
  all.add({"bodies", std::to_string(bodies)});
  for (const Assignment& change : changes) all.add(change);
  return loadScene(std::string(name), all, platforms_);
}

const RooflineLimits& Runner::rooflineLimits(const Platform& platform) {
  if (!rooflineLimits_.contains(&platform)) {
    const RooflineLimits& c = rooflineLimits_[&platform] =
        platform.measureRoofline(options_.settings.threads);
    report_.hardware.emplace_back(
        fmt::format("{}_ceilings", platform.name()),
        fmt::format("{:.0f} GFLOP/s single, {:.0f} double, {:.1f} GB/s copy",
                    c.singleFlopsPerSecond / 1e9, c.doubleFlopsPerSecond / 1e9,
                    c.bytesPerSecond / 1e9));
  }
  return rooflineLimits_.at(&platform);
}

void Runner::measure(Result row, const std::function<void(Result&)>& work) {
  if (interrupted()) throw std::runtime_error("interrupted");
  const Experiment& experiment = report_.experiments.back();
  say(stderr, fmt::format("{}, {}: {} ... ", experiment.suite, experiment.name, row.title()));
  const Result bare = row;
  const auto without = [&](const char* reason) {
    row = bare;
    row.skipped = reason;
  };
  try {
    const CoreWait wait;
    work(row);
    // A row that called Result::compare has already set its waiting share.
    if (!row.timing.waiting) row.timing.waiting = wait.share();
  } catch (const InputError& reason) {
    without(reason.what());
  } catch (const StepFault& failure) {
    row.correct = false;
    row.note = failure.what();
  } catch (const std::bad_alloc&) {
    without("the host has too little memory");
  }
  say(stderr,
      fmt::format("{}\n", !row.skipped.empty() ? "skipped"
                          : row.correct ? format(metric::medianMs, row.timing.medianMs) + " ms"
                                        : "WRONG"));
  results().push_back(std::move(row));
}

void Runner::attempt(const Platform& platform, int bodies, const std::function<void()>& work) {
  try {
    work();
  } catch (const InputError& reason) {
    results().push_back({.backend = std::string(platform.name()),
                         .skipped = fmt::format("{} bodies: {}", bodies, reason.what())});
  }
}

double Runner::patienceMs() const {
  return 1e3 * request_.patienceSeconds.value_or(quick() ? 3 : 150);
}

bool Runner::hasPatienceFor(double expectedMs) const { return expectedMs <= patienceMs(); }

void Runner::requirePatienceFor(double expectedMs) const {
  if (hasPatienceFor(expectedMs)) return;
  throw InputError(fmt::format("it would take about {:.0f} s, and --patience is {:g}",
                               std::ceil(expectedMs / 1e3), patienceMs() / 1e3));
}

void Runner::addSpeedUps(const Metric& metric,
                         const std::function<bool(const Result&, const Result&)>& isBaseline) {
  for (Result& row : results()) {
    const auto baseline = std::find_if(results().begin(), results().end(), [&](const Result& each) {
      return each.timing.medianMs > 0 && isBaseline(each, row);
    });
    if (row.timing.medianMs > 0 && baseline != results().end())
      row.compare(metric, baseline->timing.medianMs / row.timing.medianMs,
                  baseline->timing.reliable());
  }
}

void Runner::addSpeedUpsOver(std::string_view variant, const Metric& metric) {
  addSpeedUps(metric, [&](const Result& base, const Result& row) {
    return base.variant == variant && sameWork(base, row);
  });
}

}  // namespace lockstep::bench
