#pragma once

#include <span>

#include "gpu/runtime/device.hpp"
#include "sim/constraints/problem.hpp"
#include "sim/core/variant.hpp"

namespace lockstep::gpu {

class DeviceExecutor;

template <class Real>
using CudaSolver = Solver<Real, DeviceExecutor>;

struct SolverRow {
  Variant variant;
  SolverNeeds needs;
  PerPrecision<CudaSolver> run;
};

std::span<const SolverRow> cudaSolvers();

SolverTrial prepareSolveOnDevice(const Device& device, const ContactProblem& problem,
                                 const Settings& resolved);

// Each has the signature of a CudaSolver.
template <class Real>
void runJor(DeviceExecutor&, const Problem<Real>&, const DelassusOperator<Real>&);
template <class Real>
void runSor(DeviceExecutor&, const Problem<Real>&, const DelassusOperator<Real>&);
template <class Real>
void runSorRelaxed(DeviceExecutor&, const Problem<Real>&, const DelassusOperator<Real>&);
template <class Real>
void runJorSparse(DeviceExecutor&, const Problem<Real>&, const DelassusOperator<Real>&);
template <class Real>
void runSorColored(DeviceExecutor&, const Problem<Real>&, const DelassusOperator<Real>&);
template <class Real>
void runAccelerated(DeviceExecutor&, const Problem<Real>&, const DelassusOperator<Real>&);
template <class Real>
void runApgd(DeviceExecutor&, const Problem<Real>&, const DelassusOperator<Real>&);

#define LOCKSTEP_INSTANTIATE_SOLVER(name)                                                     \
  template void name(DeviceExecutor&, const Problem<float>&, const DelassusOperator<float>&); \
  template void name(DeviceExecutor&, const Problem<double>&, const DelassusOperator<double>&)

}  // namespace lockstep::gpu
