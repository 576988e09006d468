// Owns the arrays behind a ForceProblem, which say how bodies differ in softening and in having
// mass.
#pragma once

#include <algorithm>

#include "sim/core/arena.hpp"
#include "sim/core/softening.hpp"
#include "sim/core/state_view.hpp"
#include "sim/core/units/internal_units.hpp"
#include "sim/device/force_problem.hpp"
#include "sim/step/families.hpp"

namespace lockstep {

template <class Real, class Executor>
class ForceStore {
 public:
  ForceStore(Executor& executor, const World& world, const Settings& settings, const Units& units,
             const StateView<Real>& state)
      : problem_{state.now.position,
                 state.now.acceleration,
                 world.count(),
                 static_cast<Real>(settings.gravitationalConstant / units.gravitationalConstant()),
                 0,
                 settings.softeningLaw} {
    if (settings.gravitationalConstant == 0 || world.bodies.empty()) return;
    double largestMass = 0;
    std::vector<int> massive;
    for (int body = 0; body < world.count(); ++body) {
      largestMass = std::max(largestMass, world.bodies[body].mass);
      if (world.bodies[body].mass != 0) massive.push_back(body);
    }
    problem_.masslessCount = world.count() - static_cast<int>(massive.size());
    if (problem_.masslessCount > 0) problem_.massive = keep(executor, massive);
    if (std::ranges::all_of(world.bodies, [&](const Body& b) { return b.mass == largestMass; }))
      problem_.commonMass = static_cast<Real>(largestMass / units.mass);

    const auto squared = [&](const Body& body) {
      return softeningSquared<Real>(softeningOf(body, settings) / units.length,
                                    largestMass / units.mass);
    };
    problem_.softening2 = squared(world.bodies.front());
    if (softeningsDiffer(world, settings)) {
      std::vector<Real> each(world.bodies.size());
      std::transform(world.bodies.begin(), world.bodies.end(), each.begin(), squared);
      problem_.softenings2 = keep(executor, each);
    }
    problem_.family = keep(executor, familiesOf(world, settings));
    executor.reserveForTree(world.count());
  }

  [[nodiscard]] const ForceProblem<Real>& problem() const { return problem_; }

 private:
  template <class T>
  const T* keep(Executor& executor, const std::vector<T>& values) {
    T* array = nullptr;
    arena_.allocate(values.size(), array);
    executor.upload(array, values);
    return array;
  }

  ForceProblem<Real> problem_;
  Arena<Executor> arena_;
};

}  // namespace lockstep
