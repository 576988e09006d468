#pragma once

#include <span>

#include "sim/constraints/problem.hpp"
#include "sim/core/host_executor.hpp"
#include "sim/core/variant.hpp"

namespace lockstep {

template <class Real>
using CpuSolver = Solver<Real, HostExecutor>;

struct CpuSolverRow {
  Variant variant;
  SolverNeeds needs;
  PerPrecision<CpuSolver> run;
};

std::span<const CpuSolverRow> cpuSolvers();

}  // namespace lockstep
