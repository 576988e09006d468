// The few cuBLAS calls that serve as baselines, for row-major matrices. The library is loaded with
// dlopen on first use, so the app neither links to it nor needs it.
#pragma once

#include <cuda_runtime.h>

#include <memory>
#include <string_view>

#include "sim/core/dynamic_library.hpp"

namespace lockstep::gpu {

template <class Real>
class Cublas {
 public:
  // Throws InputError if the library is not there.
  explicit Cublas(cudaStream_t stream);

  // c = a b
  void multiply(const Real* a, const Real* b, Real* c, int side) const;
  // y += a x
  void addProduct(const Real* a, int side, int stride, const Real* x, Real* y) const;
  // x += U x, where U is the strict upper triangle of a.
  void addUpperProduct(const Real* a, int side, int stride, Real* x) const;
  // x = (D + L)⁻¹ x, where D + L is the lower triangle of a.
  void solveLower(const Real* a, int side, int stride, Real* x) const;

 private:
  template <class... Arguments>
  void call(const char* name, Arguments... arguments) const;
  template <class... Arguments>
  void compute(std::string_view routine, Arguments... arguments) const;

  DynamicLibrary library_;
  std::shared_ptr<void> handle_;
};

}  // namespace lockstep::gpu
