// Counts the bodies at each length of step, for the integrators that give each its own.
#pragma once

#include "sim/core/arena.hpp"
#include "sim/core/state_view.hpp"

namespace lockstep {

// The n for which dt / 2ⁿ is the longest step within `wanted`.
LOCKSTEP_HD int levelOfStep(double wanted, double dt) {
  // A step of dt that a float has rounded down still counts as one.
  return greater(-std::ilogb((1 + 1e-6) * wanted / std::abs(dt)), 0);
}

// `report` has the integrator's own counts. A large system is sampled.
template <class Real, class Executor>
BlockReport withLevels(BlockReport report, Executor& executor, StateView<Real> state, double dt) {
  const int stride = state.count / (1 << 17) + 1;
  Arena<Executor> arena;
  std::uint64_t* const counts =
      arena.keep(executor, std::vector<std::uint64_t>(BlockReport::levels));
  executor.forEach(divideRoundingUp(state.count, stride), [=] LOCKSTEP_TASK(int i) {
    const double step = state.now.velocity[i * stride].w;
    if (step > 0)
      addAtomically(counts[lesser(levelOfStep(step, dt), BlockReport::levels - 1)], stride);
  });
  std::ranges::copy(executor.download(counts, BlockReport::levels), report.bodiesAtLevel.begin());
  return report;
}

}  // namespace lockstep
