// Finds what is wrong with a kernel, and names the likely mistake. Each guess comes from a pair of
// trials that differ in one thing, and never from reading the source.
#pragma once

#include "engine/kernels/kernel_trial.hpp"

namespace lockstep {

struct Verdict {
  std::vector<Finding> findings;  // the gravest first
  double error = NAN;             // of its forces on 2,500 bodies, in the L2 norm
  double msPerPair = 0;           // in that trial
};

Verdict judgeKernel(const KernelTrial& trial, const UserKernel& kernel);

}  // namespace lockstep
