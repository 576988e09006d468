// `newton` as a row of the CPU's solvers. It assembles G from the operator, and always computes in
// double precision.
#pragma once

#include "sim/constraints/problem.hpp"
#include "sim/core/host_executor.hpp"

namespace lockstep {

template <class Real>
void runNewton(HostExecutor& executor, const Problem<Real>& problem,
               const DelassusOperator<Real>& delassus);

}  // namespace lockstep
