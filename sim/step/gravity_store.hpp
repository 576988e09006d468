// Owns the arrays behind a ForceProblem.
#pragma once

#include <algorithm>

#include "sim/core/arena.hpp"
#include "sim/core/state_view.hpp"
#include "sim/core/units/internal_units.hpp"
#include "sim/device/force_problem.hpp"
#include "sim/step/gravity_tables.hpp"

namespace lockstep {

template <class Real, class Executor>
class GravityStore {
 public:
  GravityStore(Executor& executor, const SceneData& scene, const Settings& settings,
               const Units& units, const StateView<Real>& state)
      : problem_{state.now.position,
                 state.now.acceleration,
                 scene.count(),
                 static_cast<Real>(settings.gravitationalConstant / units.gravitationalConstant()),
                 0,
                 settings.softeningLaw} {
    if (settings.integrator == Integrator::block)
      problem_.idle = arena_.keep(executor, std::vector<std::uint8_t>(scene.count()));
    if (settings.gravitationalConstant == 0 || scene.count() == 0) return;
    const GravityTables tables = gravityTablesOf(scene, settings);
    problem_.masslessCount = tables.masslessCount;
    problem_.massive = arena_.keep(executor, tables.massive);
    if (tables.equalMasses)
      problem_.commonMass = static_cast<Real>(tables.largestMass / units.mass);

    const auto squared = [&](double softening) {
      return softeningSquared<Real>(softening / units.length, tables.largestMass / units.mass);
    };
    problem_.softening2 = squared(tables.firstSoftening);
    std::vector<Real> each(tables.softenings.size());
    std::transform(tables.softenings.begin(), tables.softenings.end(), each.begin(), squared);
    problem_.softenings2 = arena_.keep(executor, each);
    problem_.family = arena_.keep(executor, tables.families);
  }

  [[nodiscard]] const ForceProblem<Real>& problem() const { return problem_; }

 private:
  ForceProblem<Real> problem_;
  Arena<Executor> arena_;
};

}  // namespace lockstep
