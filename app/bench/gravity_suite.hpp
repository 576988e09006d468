#pragma once

#include <functional>

#include "app/control/plan.hpp"

namespace lockstep {

struct GravityResult {
  std::string backend;
  Settings settings;
  int bodies = 0;
  bool pickedByAuto = false;
  std::string skipped;  // the reason, in which case nothing below was measured

  double medianMs = 0;  // a whole step
  double spread = 0;    // the range of the samples over their median
  double forceError = 0;
  bool repeatable = false;

  [[nodiscard]] double interactionsPerSecond() const { return 1e3 * bodies * bodies / medianMs; }
  [[nodiscard]] bool correct() const {
    return repeatable && forceError <= (settings.precision == Precision::float32 ? 1e-5 : 1e-12);
  }
};

// Times each kernel on the `cube` scene, and checks it. Naming a back end, kernel, precision or
// body count narrows the suite; other options apply to every row.
void runGravitySuite(Platforms& platforms, const Assignments& user, bool quick,
                     const std::function<void(const GravityResult&)>& report);

}  // namespace lockstep
