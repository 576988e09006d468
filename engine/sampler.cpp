#include "engine/sampler.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace lockstep {
namespace {

constexpr double sampledShareOfTime = 0.02;
// No display could show samples any faster.
constexpr double shortestSampleGapMs = 15;
// A back end that retakes a step silently drops its measurement, so stop waiting after this long.
constexpr int framesUntilSampleIsLost = 32;

// Under gravity a sample costs about as much as a step, so this keeps it near 1% of the run.
int stepsPerSample(const Settings& settings) { return settings.kernel == notUsed ? 16 : 128; }

}  // namespace

Readings Sampler::readingsOf(const Diagnostics& now) const {
  const auto over = [](double change, double scale) { return scale > 0 ? change / scale : 0; };
  const Diagnostics first = baseline();
  const Ledger ledger = now.ledger.since(first.ledger);
  const double start = first.internalEnergy();
  // The initial energy is no use as a scale if it is zero, or if it depends on the arbitrary zero
  // level of a uniform field.
  const double energyScale =
      start != 0 && now.liftingEnergy == 0
          ? std::abs(start)
          : std::max({first.internal.kinetic, now.internal.kinetic, now.liftingEnergy});
  return {over(now.internalEnergy() - start - ledger.work + std::max(ledger.dissipation, 0.0),
               std::max({energyScale, std::abs(ledger.work), ledger.dissipation})),
          over(length(now.momentum - first.momentum - ledger.impulse),
               std::max({first.momentumScale, now.momentumScale, ledger.grossImpulse})),
          over(length(now.internal.angularMomentum - first.internal.angularMomentum -
                      ledger.angularImpulse),
               std::max({first.angularMomentumScale, now.angularMomentumScale,
                         ledger.grossAngularImpulse})),
          now.forceError ? std::optional(now.forceError->overall) : std::nullopt};
}

void Sampler::charge(const TimeReport& report) { costMs_ += report.stages[Stage::diagnostics]; }

void Sampler::afterFrame(Backend& backend, Moment now, const Settings& settings) {
  collect(backend);
  if (now.step == lastStep_) return;
  if (underWay_) {
    if (++framesWaited_ > framesUntilSampleIsLost) measure(backend, now);
    return;
  }
  const double gapMs = std::max(costMs_ / sampledShareOfTime, shortestSampleGapMs);
  const bool due = pacedByCost_ ? hostClockMs() - startedMs_ >= gapMs
                                : now.step - lastStep_ >= stepsPerSample(settings);
  if (!std::exchange(urgent_, false) && !due) return;
  underWay_ = now;
  framesWaited_ = 0;
  lastStep_ = now.step;
  startedMs_ = hostClockMs();
  costMs_ = 0;
  backend.sampleDiagnostics();
  collect(backend);
}

Sample Sampler::measure(Backend& backend, Moment now) {
  startedMs_ = hostClockMs();
  const Diagnostics diagnostics = backend.measureDiagnostics();
  costMs_ = 0;
  if (!baseline_) baseline_ = diagnostics;
  underWay_.reset();
  urgent_ = false;
  lastStep_ = now.step;
  return latest_.emplace(Sample{now, diagnostics, readingsOf(diagnostics)});
}

std::optional<Sample> Sampler::take(Backend& backend) {
  collect(backend);
  return std::exchange(latest_, {});
}

void Sampler::startOver(std::int64_t step) {
  latest_.reset();
  underWay_.reset();
  lastStep_ = step;
  urgent_ = true;
}

void Sampler::collect(Backend& backend) {
  if (!underWay_) return;
  const std::optional<Diagnostics> diagnostics = backend.takeDiagnostics();
  if (!diagnostics) return;
  if (!baseline_) baseline_ = diagnostics;
  latest_ = {*underWay_, *diagnostics, readingsOf(*diagnostics)};
  underWay_.reset();
}

}  // namespace lockstep
