// `tree` on the CPU.
#pragma once

#include <memory>

#include "sim/core/backend.hpp"
#include "sim/core/host_executor.hpp"
#include "sim/device/force_problem.hpp"

namespace lockstep::tree {

template <class Real, class Executor>
class TreeStore;

template <class Real>
class CpuTree {
 public:
  CpuTree(HostExecutor& executor, const ForceProblem<Real>& problem);
  ~CpuTree();

  // Each rebuilds the tree. Potentials go into the accelerations' w.
  void computeForces(double theta);
  void computePotentials(double theta);

  std::vector<CellMark> cells(const DisplayMapping& mapping, CellChoice choice);

 private:
  void walk(double theta, bool potential);

  HostExecutor& executor_;
  std::unique_ptr<TreeStore<Real, HostExecutor>> store_;
};

}  // namespace lockstep::tree
