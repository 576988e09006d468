// Decides when a running simulation is measured, and keeps with each measurement the moment that it
// is of, since on a GPU it arrives frames later.
#pragma once

#include "sim/core/backend.hpp"

namespace lockstep {

struct Moment {
  std::int64_t step = 0;  // through all restarts
  double time = 0;
};

// How right a run is. The first three are relative to the start, or to the last edit or change
// of G or softening. They are of the internal motion, and net of what a Ledger accounts for.
struct Readings {
  double energyError = 0;
  double momentumError = 0;         // over Σ m |v|
  double angularMomentumError = 0;  // over Σ m |x × v|
  std::optional<double> forceError;
};

struct Sample {
  Moment moment;
  Diagnostics diagnostics;
  Readings readings;
};

class Sampler {
 public:
  // Unless it is set, the first measurement is the baseline.
  [[nodiscard]] Diagnostics baseline() const { return baseline_.value_or(Diagnostics{}); }
  void setBaseline(const Diagnostics& baseline) { baseline_ = baseline; }
  [[nodiscard]] bool hasBaseline() const { return baseline_.has_value(); }
  void forgetBaseline() { baseline_.reset(); }
  [[nodiscard]] Readings readingsOf(const Diagnostics& now) const;

  // From now on as often as a fixed share of the time allows, instead of at fixed steps.
  void paceByCost() { pacedByCost_ = true; }
  // Each of the back end's reports must pass through here, for the cost to be known.
  void charge(const TimeReport& report);

  // Starts a measurement of the queued state, if one is due.
  void afterFrame(Backend& backend, Moment now, const Settings& settings);
  // Waits for its result.
  Sample measure(Backend& backend, Moment now);
  // The latest, if one has come in since the last call.
  std::optional<Sample> take(Backend& backend);

  // For when the back end has dropped its measurement. The next frame after `step` starts one.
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
  double costMs_ = 0;  // of the last one, as far as it has been reported
};

}  // namespace lockstep
