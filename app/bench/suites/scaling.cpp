// Scaling on the CPU. The kernels are called directly, so that only the force computation is timed.
#include <linux/perf_event.h>

#include "app/bench/host_trial.hpp"
#include "app/bench/perf_counters.hpp"
#include "app/bench/suites.hpp"
#include "engine/accuracy.hpp"
#include "sim/core/errors.hpp"
#include "sim/cpu/large_copy.hpp"
#include "sim/gravity/cpu_kernels.hpp"
#include "sim/scene/particles/generators.hpp"

namespace lockstep::bench {
namespace {

constexpr std::array threadedKernels{"openmp", "simd"};

class ForceRig {
 public:
  ForceRig(int bodies, std::uint64_t seed)
      : world_(makeCube(bodies, seed)), accelerations_(bodies) {
    for (const Body& body : world_.bodies)
      bodies_.push_back(extend(body.position, body.mass).as<float>());
  }

  void run(CpuKernel<float> kernel, int threads) {
    const auto softening = static_cast<float>(settings_.softening);
    kernel({bodies_.data(), accelerations_.data(), world_.count(), 1, softening * softening},
           threads);
  }

  void measure(const Runner& runner, CpuKernel<float> kernel, int threads, Result& row) {
    row.timing = sampleTimes(runner.effort(), timed([&] { run(kernel, threads); }));
    for (int i = 0; i < world_.count(); ++i)
      world_.bodies[i].acceleration = accelerations_[i].xyz().as<double>();
    const double error = sampledForceError(world_, settings_);
    row.correct = error <= toleranceFor(settings_.precision);
    row.with(metric::interactions, perSecond(std::pow(world_.count(), 2), row))
        .with(metric::forceError, error);
  }

 private:
  Settings settings_{{.softening = 0.02}};
  World world_;
  std::vector<Vec4f> bodies_;
  std::vector<Vec4f> accelerations_;
};

CpuKernel<float> cpuKernelNamed(std::string_view name) {
  return rowNamed(cpuKernels(), name).run.forSingle;
}

// Powers of two, and then the largest thread count.
std::vector<int> threadCounts(const Runner& runner) {
  const int most = runner.threads();
  std::vector<int> counts;
  for (int threads = 1; threads < most; threads *= 2) counts.push_back(threads);
  counts.push_back(most);
  return counts;
}

int scalingBodies(const Runner& runner) {
  return runner.bodyCounts({runner.quick() ? 4096 : 16384}).front();
}

// `rows.front()` must be the single-threaded row.
void compareWithOneThread(std::span<Result> rows, bool fitsAmdahl) {
  const std::optional<double> rateOfOne = rows.front().number(metric::interactions);
  const bool firstReliable = rows.front().timing.reliable();
  bool allReliable = true;
  std::vector<Point> relativeTimes;
  for (Result& row : rows) {
    const std::optional<double> rate = row.number(metric::interactions);
    if (!rate || !rateOfOne) continue;
    const double threads = row.number(metric::threads).value_or(1);
    row.compare(metric::speedUp, *rate / *rateOfOne, firstReliable);
    row.compare(metric::efficiency, *rate / *rateOfOne / threads, firstReliable);
    relativeTimes.push_back({threads, *rateOfOne / *rate});
    allReliable = allReliable && row.timing.reliable();
  }
  const std::optional<double> fraction = fitSerialFraction(relativeTimes);
  if (!fitsAmdahl || !fraction) return;
  for (Result& row : rows) row.compare(metric::serialFraction, *fraction, allReliable);
}

// bodiesFor(threads) is the size of each row.
void scaleOverThreads(Runner& runner, const std::function<int(int)>& bodiesFor, bool fitsAmdahl) {
  const Platform* const cpu = runner.use("cpu");
  if (cpu == nullptr) return;
  for (const char* kernel : threadedKernels) {
    const std::size_t first = runner.results().size();
    for (const int threads : threadCounts(runner)) {
      const int bodies = bodiesFor(threads);
      Result row = rowFor(*cpu, kernel, bodies, Precision::float32);
      runner.measure(row.with(metric::threads, std::int64_t{threads}), [&](Result& result) {
        ForceRig(bodies, runner.options().seed)
            .measure(runner, cpuKernelNamed(kernel), threads, result);
      });
    }
    compareWithOneThread(std::span(runner.results()).subspan(first), fitsAmdahl);
  }
}

void measureBandwidth(Runner& runner) {
  const Platform* const cpu = runner.use("cpu");
  if (cpu == nullptr) return;
  for (const int threads : threadCounts(runner)) {
    LargeCopy copy(threads);
    Result row = rowFor(*cpu, "copy", copy.elements(), Precision::float64);
    runner.measure(row.with(metric::threads, std::int64_t{threads}), [&](Result& result) {
      double bytes = 0;
      result.timing = sampleTimes(runner.effort(), timed([&] { bytes = copy.run(); }));
      result.correct = copy.arrived();
      result.with(metric::bandwidth, perSecond(bytes, result));
    });
  }
  runner.addSpeedUps(metric::speedUp, sameWork);
}

void measureVectors(Runner& runner) {
  const Platform* const cpu = runner.use("cpu");
  if (cpu == nullptr) return;
  const int bodies = scalingBodies(runner);
  for (const auto& lanes : {std::pair{"scalar", CpuKernel<float>{oneLaneForces}},
                            std::pair{"vectorised", cpuKernelNamed("simd")}}) {
    runner.measure(rowFor(*cpu, lanes.first, bodies, Precision::float32), [&](Result& row) {
      ForceRig(bodies, runner.options().seed).measure(runner, lanes.second, 1, row);
    });
  }
  runner.addSpeedUps(metric::speedUp, sameWork);
}

void countEvents(Runner& runner) {
  const Platform* const cpu = runner.use("cpu");
  if (cpu == nullptr) return;
  constexpr std::uint64_t loadMissesOfTlb = PERF_COUNT_HW_CACHE_DTLB |
                                            PERF_COUNT_HW_CACHE_OP_READ << 8U |
                                            PERF_COUNT_HW_CACHE_RESULT_MISS << 16U;
  const std::array<std::pair<const Metric*, PerfEvent>, 5> events{{
      {&metric::cycles, {PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES}},
      {&metric::instructions, {PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS}},
      {&metric::cacheMisses, {PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES}},
      {&metric::tlbMisses, {PERF_TYPE_HW_CACHE, loadMissesOfTlb}},
      {&metric::branchMisses, {PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES}},
  }};
  const int bodies = scalingBodies(runner);
  for (const char* name : {"serial", "simd"}) {
    runner.measure(rowFor(*cpu, name, bodies, Precision::float32), [&](Result& row) {
      ForceRig rig(bodies, runner.options().seed);
      for (const auto& [counted, event] : events) {
        try {
          row.with(*counted, countEvent(event, [&] { rig.run(cpuKernelNamed(name), 1); }));
        } catch (const InputError&) {
          // Only the cycle counter is required. A processor may lack any of the others.
          if (counted == &metric::cycles) throw;
        }
      }
      rig.measure(runner, cpuKernelNamed(name), 1, row);
    });
  }
}

}  // namespace

void runScaling(Runner& runner) {
  const int bodies = scalingBodies(runner);
  runner.begin({"scaling",
                "strong",
                "More threads on the same work",
                "The forces on a fixed number of bodies, over threads.",
                {{&metric::speedUp, &metric::threads}}});
  scaleOverThreads(
      runner, [&](int) { return bodies; }, true);

  runner.begin({"scaling",
                "weak",
                "More threads on more work",
                "The same work for each thread, so the bodies grow with the threads' square root.",
                {{&metric::efficiency, &metric::threads, false}}});
  scaleOverThreads(
      runner,
      [&](int threads) { return static_cast<int>(std::lround(bodies * std::sqrt(threads))); },
      false);

  runner.begin({"scaling",
                "bandwidth",
                "The CPU's memory bandwidth",
                "A copy of so many doubles, over threads.",
                {{&metric::bandwidth, &metric::threads, false}}});
  measureBandwidth(runner);

  runner.begin({"scaling",
                "vectors",
                "The gain from vector lanes",
                "The simd kernel on one core, with one lane and with all of them.",
                {{&metric::interactions}}});
  measureVectors(runner);

  runner.begin({"scaling",
                "counters",
                "The CPU's counters",
                "The processor's own counts, on one core.",
                {{&metric::cycles}}});
  countEvents(runner);
}

}  // namespace lockstep::bench
