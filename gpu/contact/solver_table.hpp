#pragma once

#include <span>

#include "sim/contact/system.hpp"
#include "sim/core/variant.hpp"

namespace lockstep::gpu {

class DeviceExecutor;

template <class Real>
using CudaSolver = void (*)(DeviceExecutor& executor, const ContactSystem<Real>& system);

struct SolverRow {
  Variant variant;
  bool dense;
  PerPrecision<CudaSolver> run;
};

std::span<const SolverRow> cudaSolvers();

template <class Real>
void runJor(DeviceExecutor& executor, const ContactSystem<Real>& system);
template <class Real>
void runSor(DeviceExecutor& executor, const ContactSystem<Real>& system);
template <class Real>
void runJorSparse(DeviceExecutor& executor, const ContactSystem<Real>& system);

}  // namespace lockstep::gpu
