// `versus`: a second run from the same state, with other options, which keeps up with this one.
#include <fmt/format.h>

#include "engine/engine.hpp"
#include "sim/core/cancellation.hpp"

namespace lockstep {

std::unique_ptr<Engine> Engine::rivalFor(const Options& own) {
  if (own.versus == notUsed) return nullptr;
  try {
    Options options = afterChanges(platforms_, own, Layer(rivalOptionsIn(own.versus)));
    const double stepsForOne = own.settings.dt / options.settings.dt;
    if (stepsForOne < 0.5 || std::abs(stepsForOne - std::round(stepsForOne)) > 1e-9 * stepsForOne)
      throw InputError(
          fmt::format("its dt must go a whole number of times into {}", own.settings.dt));
    if (!forces().empty()) throw InputError("an added force cannot act on two runs");
    options.versus = notUsed;
    options.twin = false;
    options.schedule = {};
    options.viewSettings = {};
    options.steps.reset();
    options.until.reset();
    if (!sampler_.hasBaseline()) measure();
    RunSpec scene{.input = input(),
                  .world = currentWorld(),
                  .options = std::move(options),
                  .progress = progress(),
                  .savedOptions = this->options(),
                  .unmodelled = scene_.unmodelled};
    auto rival = std::make_unique<Engine>(platforms_, std::move(scene));
    rival->grip_ = grip_;
    return rival;
  } catch (const InputError& error) {
    throw InputError(fmt::format("versus {}: {}", own.versus, error.what()));
  }
}

void Engine::takeOn(std::unique_ptr<Engine> rival) {
  rival_ = std::move(rival);
  rivalReadout_ = rival_.get();
  compared_.reset();
  comparesAtMs_ = 0;
  if (!rival_) return;
  ++rivalCount_;
  collectTimeReports();
  stepMs_.clear();
}

void Engine::restartRival() {
  if (!rival_ && options().versus == notUsed) return;
  try {
    takeOn(rivalFor(options()));
  } catch (const InputError& error) {
    dropRival();
    note(fmt::format("the comparison has ended: {}", error.what()));
  }
}

void Engine::dropRival() {
  takeOn(nullptr);
  scene_.options.versus = notUsed;
  ++changeCount_;
}

// Each waits for the other, so that it has the hardware to itself.
void Engine::advanceRival() {
  if (!rival_) return;
  finish();
  const CancellationScope toTheEnd;
  const double stepsForOne = std::round(options().settings.dt / rival_->options().settings.dt);
  const auto steps = static_cast<int>(std::min(stepsForOne * unseenFrameSteps(), 1e9));
  try {
    rival_->setEnd({}, time());
    while (!rival_->atEnd()) rival_->advance(steps);
    rival_->finish();
  } catch (const StepError& error) {
    const std::string cause = fmt::format("versus {}: {}", options().versus, error.what());
    dropRival();
    throw StepError(cause);
  }
  rival_->takeTimeReports();
}

void Engine::measureBothSides() {
  constexpr double pausePerCost = 10;
  if (!rival_ || (hostClockMs() < comparesAtMs_ && !atEnd())) return;
  Stopwatch stopwatch;
  const Readings own = measure().readings;
  rival_->compared_ = rival_->measure().readings;
  compared_ = own;
  comparesAtMs_ = hostClockMs() + pausePerCost * stopwatch.lap();
}

}  // namespace lockstep
