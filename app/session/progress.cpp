#include "app/session/progress.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace lockstep {
namespace {

double shareDone(const Readout& simulation, Progress::Start start, std::int64_t frames) {
  const Options& options = simulation.options();
  const auto over = [](double done, double all) { return all != 0 ? done / all : 1; };
  return std::max(
      {options.steps ? over(simulation.step() - start.step, *options.steps - start.step) : 0,
       options.until ? over(simulation.time() - start.time, *options.until - start.time) : 0,
       options.frames ? over(frames, *options.frames) : 0});
}

std::string waitText(double seconds) {
  const double minutes = std::round(seconds / 60);
  if (seconds < 100) return fmt::format("{:.0f} s", std::ceil(seconds));
  if (minutes < 60) return fmt::format("{:.0f} min", minutes);
  if (minutes < 48 * 60)
    return fmt::format("{:.0f} h {:.0f} min", std::floor(minutes / 60), std::fmod(minutes, 60));
  return fmt::format("{:.0f} days", minutes / (24 * 60));
}

}  // namespace

std::optional<std::string> Progress::update(const Readout& simulation, std::int64_t frames,
                                            double seconds) {
  if (seconds < dueSeconds_) return std::nullopt;
  const double share =
      shareDone(simulation, start_.value_or(Start{0, simulation.startTime()}), frames);
  if (share >= 1) return std::nullopt;
  dueSeconds_ = seconds + (onTerminal_ ? 0.25 : std::min(seconds, 300.0));
  if (seconds > 1.25 * newer_.seconds) older_ = std::exchange(newer_, {seconds, share});

  std::string line = fmt::format("{:.1f}% done, step {}, t = {:.5g}", std::floor(1000 * share) / 10,
                                 simulation.totalSteps(), simulation.time());
  const double pace = (share - older_.share) / (seconds - older_.seconds);
  if (pace > 0) line += fmt::format(", {} left", waitText((1 - share) / pace));
  return line;
}

}  // namespace lockstep
