#pragma once

#include "engine/accuracy.hpp"
#include "engine/config/plan.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {

// A second copy of a run, from the same state and under the same plan. Only a data race can part
// them.
class Twin {
 public:
  Twin(const Plan& plan, const World& world, std::int64_t step)
      : settings_(plan.settings), backend_(plan.platform->load(world, settings_)), step_(step) {}

  // Call it while the first copy is at rest, so that each has the hardware to itself.
  void catchUp(std::int64_t step, double dt) {
    if (std::exchange(settings_.dt, dt) != dt) backend_->configure(settings_);
    const auto steps = static_cast<int>(step - std::exchange(step_, step));
    try {
      if (steps > 0) backend_->advance(steps, 0);
      backend_->finish();
    } catch (const StepFault&) {  // NOLINT(bugprone-empty-catch)
      // A copy that fails where the first did not stays behind, and the difference shows it.
    }
    backend_->takeTimeReports();
  }

  [[nodiscard]] Difference differenceFrom(const World& first) const {
    World own = first;
    backend_->download(own);
    return differenceBetween(first, own);
  }

 private:
  Settings settings_;
  std::unique_ptr<Backend> backend_;
  std::int64_t step_;
};

}  // namespace lockstep
