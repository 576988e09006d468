#include "app/experiments/forecast.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace lockstep {
namespace {

double stepMsOfSample(const Plan& plan, const World& world, int count) {
  World sample;
  for (std::int64_t i = 0; i < count; ++i)
    sample.bodies.push_back(world.bodies[i * world.count() / count]);
  Settings settings = plan.settings;
  settings.integrator = Integrator::leapfrog;
  settings.stepTolerance = 0;
  settings.instruments = false;
  const std::unique_ptr<Backend> backend = plan.platform->load(sample, settings);
  const auto stepMs = [&] {
    Stopwatch stopwatch;
    backend->advance(1, noFrame);
    backend->finish();
    return stopwatch.lap();
  };
  // Take the fastest of three: the first may load kernels, and any may hit a busy machine.
  return std::min({stepMs(), stepMs(), stepMs()});
}

}  // namespace

bool differInForceCost(const Plan& a, const Plan& b) {
  const auto choices = [](const Plan& plan) {
    const Settings& settings = plan.settings;
    return std::tie(plan.platform, settings.kernel, settings.precision, settings.blockSize,
                    settings.threads);
  };
  return choices(a) != choices(b);
}

std::optional<double> forecastStepMs(const Plan& plan, const World& world) {
  constexpr int fewBodies = 4096;
  // A step this long saturates the hardware, and its launch overhead is negligible.
  constexpr double enoughMs = 10;
  if (plan.settings.kernel == notUsed || world.count() <= fewBodies) return std::nullopt;
  const auto work = [&](double bodies) {
    return bodies * (plan.settings.kernel == treeKernel ? std::log(bodies) : bodies);
  };
  try {
    for (int count = fewBodies / 2;; count = std::min(2 * count, world.count())) {
      const double ms = stepMsOfSample(plan, world, count);
      if (ms >= enoughMs || count == world.count()) return ms * work(world.count()) / work(count);
    }
  } catch (const std::runtime_error&) {
    // If the full world has the same problem, the switch itself will report it.
    return std::nullopt;
  }
}

std::string roughDuration(double ms) {
  const auto [value, unit] = ms < 995   ? std::pair{ms, "ms"}
                             : ms < 1e5 ? std::pair{ms / 1e3, "s"}
                             : ms < 6e6 ? std::pair{ms / 6e4, "min"}
                                        : std::pair{ms / 3.6e6, "h"};
  if (!(value > 0)) return "no time";
  const double digit = std::pow(10, std::floor(std::log10(value)) - 1);
  return fmt::format("about {:g} {}", digit * std::round(value / digit), unit);
}

}  // namespace lockstep
