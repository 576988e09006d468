#pragma once

#include <vector>

#include "sim/device/force_problem.hpp"

namespace lockstep {

// Bodies as a structure of arrays, which is what vector loads need. Massless bodies at the origin
// pad it to `paddedCount`.
template <class Real>
struct BodyColumns {
  std::vector<Real> x, y, z, mass;

  BodyColumns(const ForceProblem<Real>& problem, int paddedCount)
      : x(paddedCount), y(paddedCount), z(paddedCount), mass(paddedCount) {
    for (int i = 0; i < problem.count; ++i) {
      x[i] = problem.bodies[i].x;
      y[i] = problem.bodies[i].y;
      z[i] = problem.bodies[i].z;
      mass[i] = problem.bodies[i].w;
    }
  }
};

}  // namespace lockstep
