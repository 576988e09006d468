#pragma once

#include "gpu/gravity/force_kernel.cuh"

namespace lockstep::gpu {

// `racy` and `pingpong`: a whole step is one kernel, which reads one buffer and writes the other.
// Given the state's own arrays as the other, it works in place, and races.
template <class Real>
class SingleKernelSteps {
 public:
  SingleKernelSteps(const ForceSetup<Real>& setup, const ParticleStep<Real>& step,
                    const BodyArrays<Real>& other)
      : setup_(setup), step_(step), other_(other) {}

  void setStep(const ParticleStep<Real>& step) { step_ = step; }
  // `index` counts the steps of a frame, from 0.
  void launchStep(int index) const;
  void launchFusedSteps(int steps) const;
  void endFrame(int steps) const;

  [[nodiscard]] KernelFacts facts(bool fused) const;
  [[nodiscard]] std::string symbol(bool fused) const;

 private:
  ForceSetup<Real> setup_;
  ParticleStep<Real> step_;
  BodyArrays<Real> other_;
};

}  // namespace lockstep::gpu
