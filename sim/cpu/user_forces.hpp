// Runs a user's C++ kernel on a ForceProblem.
#pragma once

#include <memory>
#include <vector>

#include "sim/core/user_kernel.hpp"
#include "sim/device/force_problem.hpp"

namespace lockstep {

class UserForces {
 public:
  // Throws InputError if the kernel fails its trial at this size.
  UserForces(std::shared_ptr<const UserKernel> kernel, int count, int threads)
      : kernel_(std::move(kernel)), arrays_(count), threads_(threads) {
    kernel_->tryAtSize(count, threads);
    lines_.resize(arrays_.length() / 4);
  }

  template <class Real>
  void compute(const ForceProblem<Real>& problem) {
    Vec4f* const block = lines_.front().elements;
    Vec4f* const bodies = block + KernelArrays::bodies;
    Vec4f* const accelerations = block + arrays_.accelerations();
    for (int i = 0; i < problem.count; ++i) {
      const Vec4<Real> body = problem.bodies[i];
      bodies[i] = extend(body.xyz(), problem.gravitationalConstant * body.w).template as<float>();
      accelerations[i] = {};
    }
    kernel_->entryOnCpu(&bodies->x, &accelerations->x, problem.count,
                        static_cast<float>(problem.softening2), threads_);
    for (int i = 0; i < problem.count; ++i)
      problem.acceleration[i] = extend(accelerations[i].xyz().template as<Real>());
  }

 private:
  // So that a kernel may use aligned loads of any width.
  struct alignas(64) CacheLine {
    Vec4f elements[4];
  };

  std::shared_ptr<const UserKernel> kernel_;
  KernelArrays arrays_;
  int threads_;
  std::vector<CacheLine> lines_;
};

}  // namespace lockstep
