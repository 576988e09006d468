// The CPU's force kernels.
#pragma once

#include <span>

#include "sim/core/settings.hpp"
#include "sim/device/force_problem.hpp"

namespace lockstep {

template <class Real>
using CpuKernel = void (*)(const ForceProblem<Real>& problem, int threads);

struct CpuKernelRow {
  Variant variant;
  PerPrecision<CpuKernel> run;  // null for the tree, which keeps buffers between steps
  double flopsPerInteraction;
  double (*realsMoved)(int bodies);  // to and from the nearest cache
  bool takesWholeSteps = false;      // see sim/cpu/whole_steps.cpp
};

std::span<const CpuKernelRow> cpuKernels();
// A user's kernel has a row with no function, and the counts of `openmp`.
const CpuKernelRow& cpuKernelFor(const Settings& resolved);

void simdForces(const ForceProblem<float>& problem, int threads);
void simdForces(const ForceProblem<double>& problem, int threads);
// The same code with vectors of one lane and Plummer's law, as the baseline for the SIMD speed-up.
void oneLaneForces(const ForceProblem<float>& problem, int threads);
double simdRealsMoved(int bodies);
// The instruction set that simdForces picks on this processor.
const char* simdInstructionSet();

// −G Σ_{i<j} m_i m_j pairPotential(d)
template <class Real>
double cpuPotentialEnergy(const ForceProblem<Real>& problem, int threads);
// Writes each body's potential into its acceleration's w.
template <class Real>
void cpuPotentials(const ForceProblem<Real>& problem, int threads);

}  // namespace lockstep
