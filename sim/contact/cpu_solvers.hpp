#pragma once

#include <span>

#include "sim/contact/system.hpp"
#include "sim/core/host_executor.hpp"
#include "sim/core/variant.hpp"

namespace lockstep {

template <class Real>
using CpuSolver = void (*)(HostExecutor& executor, const ContactSystem<Real>& system);

struct CpuSolverRow {
  Variant variant;
  bool dense;
  PerPrecision<CpuSolver> run;
};

std::span<const CpuSolverRow> cpuSolvers();

}  // namespace lockstep
