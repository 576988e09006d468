// Decides when a running simulation's diagnostics are measured. Each measurement records the moment
// that it describes, because on a GPU the result arrives several frames later.
#pragma once

#include "sim/core/backend.hpp"

namespace lockstep {

struct Moment {
  std::int64_t step = 0;  // counted across all restarts
  double time = 0;
};

// A run's errors. The first three are relative to the start, or to the last edit or change of G or
// softening. They measure the internal motion, and exclude what the Ledger accounts for.
struct Readings {
  double energyError = 0;
  double momentumError = 0;         // relative to Σ m |v|
  double angularMomentumError = 0;  // relative to Σ m |x × v|
  std::optional<double> forceError;
};

struct Sample {
  Moment moment;
  Diagnostics diagnostics;
  Readings readings;
};

class Sampler {
 public:
  // Unless a baseline is set, the first measurement becomes it.
  [[nodiscard]] Diagnostics baseline() const { return baseline_.value_or(Diagnostics{}); }
  void setBaseline(const Diagnostics& baseline) { baseline_ = baseline; }
  [[nodiscard]] bool hasBaseline() const { return baseline_.has_value(); }
  void forgetBaseline() { baseline_.reset(); }
  // For what has entered or left the world between two back ends.
  void allowFor(const Ledger& change) {
    if (baseline_) baseline_->ledger += change.scaled(-1);
  }
  [[nodiscard]] Readings readingsOf(const Diagnostics& now) const;

  // From now on, samples as often as a fixed share of the running time allows, instead of every so
  // many steps.
  void paceByCost() { pacedByCost_ = true; }
  // Pass every report from the back end through here, so that the cost of sampling is known.
  void charge(const TimeReport& report);

  // Starts a measurement of the queued state, if one is due.
  void afterFrame(Backend& backend, Moment now, const Settings& settings);
  // Measures now, and waits for the result.
  Sample measure(Backend& backend, Moment now);
  // The latest sample, if one has arrived since the last call.
  std::optional<Sample> take(Backend& backend);

  // Call when the back end has dropped its measurement. The first frame after `step` starts a new
  // one.
  void startOver(std::int64_t step);

 private:
  void collect(Backend& backend);

  std::optional<Diagnostics> baseline_;
  std::optional<Sample> latest_;
  std::optional<Moment> underWay_;
  int framesWaited_ = 0;

  bool pacedByCost_ = false;
  std::int64_t lastStep_ = 0;
  bool urgent_ = false;
  double startedMs_ = 0;
  double costMs_ = 0;  // of the last sample, as far as it has been reported
};

}  // namespace lockstep
