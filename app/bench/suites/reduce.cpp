#include <numeric>

#include "app/bench/host_trial.hpp"
#include "app/bench/random_values.hpp"
#include "app/bench/suites.hpp"
#include "engine/accuracy.hpp"
#include "gpu/lab/trials.hpp"

namespace lockstep::bench {
namespace {

template <class T>
constexpr const char* typeName = std::is_integral_v<T> ? "int"
                                 : sizeof(T) == 4      ? "single"
                                                       : "double";

// Sums short chunks in SIMD lanes, then adds the chunks in a wider type to keep the rounding small.
template <class T>
Trial<T> sumOnCpu(std::span<const T> values, int threads) {
  return trialOf<T>([=] {
    constexpr std::int64_t chunk = 4096;
    constexpr int lanes = 16;
    const std::int64_t count = std::ssize(values);
    std::conditional_t<std::is_integral_v<T>, std::int64_t, double> total = 0;
#pragma omp parallel for num_threads(threads) reduction(+ : total)
    for (std::int64_t first = 0; first < count; first += chunk) {
      const std::int64_t end = std::min(first + chunk, count);
      std::array<T, lanes> parts{};
      std::int64_t i = first;
      for (; i + lanes <= end; i += lanes) {
        for (int lane = 0; lane < lanes; ++lane) parts[lane] += values[i + lane];
      }
      for (; i < end; ++i) parts[0] += values[i];
      for (const T part : parts) total += part;
    }
    return std::vector{static_cast<T>(total)};
  });
}

// The input is generated when a row first needs it, so that running out of memory only skips rows.
template <class T>
class SumInput {
 public:
  SumInput(std::int64_t count, std::uint64_t seed) : count_(count), seed_(seed) {}

  // Values have both signs but a positive mean, so that a lost or doubled part changes the total.
  std::span<const T> values() {
    if (values_.empty()) {
      values_ = randomValues<T>(count_, -3, 5, seed_);
      exact_ = static_cast<double>(std::accumulate(values_.begin(), values_.end(), 0.0L));
    }
    return values_;
  }

  void measure(const Runner& runner, const Trial<T>& trial, double tolerance, Result& row) const {
    row.timing = sampleTimes(runner.briefEffort(), trial.timeMs);
    const double error = relativeError(trial.result(), std::array{exact_});
    row.correct = error <= (std::is_integral_v<T> ? 0 : tolerance);
    row.with(metric::bandwidth, perSecond(static_cast<double>(count_) * sizeof(T), row))
        .with(metric::error, error);
  }

 private:
  std::int64_t count_;
  std::uint64_t seed_;
  std::vector<T> values_;
  double exact_ = 0;
};

template <class T>
void sumEachWay(Runner& runner, const std::vector<const Platform*>& platforms, std::int64_t count) {
  if (!runner.wants("precision", typeName<T>)) return;
  const double tolerance = toleranceFor(sizeof(T) == 4 ? Precision::float32 : Precision::float64);
  SumInput<T> input(count, runner.options().seed);
  const auto add = [&](const Platform* platform, std::string_view variant, double allowed,
                       const std::function<Trial<T>()>& makeTrial) {
    runner.measure({std::string(platform->name()), std::string(variant), count, typeName<T>},
                   [&](Result& row) { input.measure(runner, makeTrial(), allowed, row); });
  };

  for (const Platform* platform : platforms) {
    if (platform->name() == "cpu") {
      const int threads = runner.threads();
      add(platform, "serial", tolerance, [&] { return sumOnCpu(input.values(), 1); });
      add(platform, "openmp", tolerance, [&] { return sumOnCpu(input.values(), threads); });
    } else if constexpr (gpu::builtWithCuda) {
      const gpu::Device device = gpu::findDevice(runner.options().device);
      for (const Variant& variant : platform->variants(Axis::reduce)) {
        if (!runner.wants("reduce", variant.name)) continue;
        // `global` adds up to half a million partial sums one by one, so it rounds much more.
        add(platform, variant.name, variant.name == "global" ? 20 * tolerance : tolerance,
            [&] { return gpu::reductionTrial<T>(device, variant.name, input.values()); });
      }
    }
  }
}

void sumManagedMemory([[maybe_unused]] Runner& runner) {
  if constexpr (gpu::builtWithCuda) {
    const gpu::Device device = gpu::findDevice(runner.options().device);
    const std::int64_t count = runner.quick() ? 1 << 22 : 1 << 24;
    SumInput<int> input(count, runner.options().seed);
    for (const auto& pages : {std::pair{"managed-on-host", gpu::Pages::onHost},
                              std::pair{"managed-prefetched", gpu::Pages::prefetched},
                              std::pair{"managed-on-gpu", gpu::Pages::onDevice}}) {
      runner.measure({"cuda", pages.first, count, "int"}, [&](Result& row) {
        input.measure(runner, gpu::managedReductionTrial(device, pages.second, input.values()), 0,
                      row);
      });
    }
  }
}

}  // namespace

void runReduce(Runner& runner) {
  runner.begin(
      {"reduce",
       "sums",
       "Parallel sums",
       "A sum of so many elements. On the GPU, calls take turns among copies of the input.",
       {{&metric::bandwidth, &metric::size}}});
  const std::vector<const Platform*> platforms = runner.useAll();
  // 65537 tests a size that is not a multiple of the block size.
  const std::vector<int> counts = runner.quick() ? std::vector{65537, 1 << 20, 1 << 24}
                                                 : std::vector{65537, 1 << 20, 1 << 24, 1 << 28};
  for (const int count : counts) {
    sumEachWay<int>(runner, platforms, count);
    sumEachWay<float>(runner, platforms, count);
    sumEachWay<double>(runner, platforms, count);
  }
  runner.addSpeedUpsOver("cub", metric::overCub);

  runner.begin({"reduce",
                "managed",
                "Managed memory",
                "grid's sum of managed memory that the host has just written, the same with a "
                "prefetch, which is timed too, and again once the pages have moved.",
                {{&metric::medianMs}}});
  if (runner.use("cuda") != nullptr) sumManagedMemory(runner);
  runner.addSpeedUps(metric::speedUp, sameWork);
}

}  // namespace lockstep::bench
