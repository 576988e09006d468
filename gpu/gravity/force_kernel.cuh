#pragma once

#include <cuda_runtime.h>

#include <stdexcept>

#include "gpu/gravity/kernel_table.hpp"
#include "sim/device/force_problem.hpp"
#include "sim/integrate/kick_drift.hpp"

namespace lockstep::gpu {

class DeviceExecutor;

template <class Real>
struct ForceSetup {
  ForceProblem<Real> problem;
  const StepStatus* status;
  int blockSize;
  int multiprocessors;
  cudaStream_t stream;  // the main one
  DeviceExecutor* executor;
  double theta;
};

// A force computation is prepare, then blocks that may run in any order on any streams, then
// collect. The result is bitwise the same however the blocks are distributed.
template <class Real>
class ForceKernel {
 public:
  virtual ~ForceKernel() = default;

  [[nodiscard]] virtual int blocks() const = 0;
  // Its cost, as an equivalent number of pair interactions.
  [[nodiscard]] virtual double interactions() const = 0;
  // These two return false if the kernel has no such stage.
  virtual bool prepare() = 0;
  virtual bool collect() = 0;
  virtual void launchBlocks(int first, int count, cudaStream_t stream) = 0;

  // Whole steps in one cooperative kernel, which may overwrite `spare`.
  virtual void launchFusedSteps(const ParticleStep<Real>& /*step*/,
                                const BodyArrays<Real>& /*spare*/, int /*steps*/) {
    throw std::logic_error("this kernel cannot run inside another");
  }

  // Empty where the work depends on the bodies' positions, as for the tree.
  [[nodiscard]] virtual std::optional<KernelFacts> facts(bool fused) const = 0;
  // The mangled name of the function that sums the forces.
  [[nodiscard]] virtual std::string symbol(bool fused) const = 0;
};

template <class Real>
class TreeKernel : public ForceKernel<Real> {
 public:
  // Writes the potentials into the accelerations' w, on the main stream.
  virtual void computePotentials(int launches) = 0;
  virtual std::vector<CellMark> cells(const DisplayMapping& mapping, CellChoice choice) = 0;
};

}  // namespace lockstep::gpu
