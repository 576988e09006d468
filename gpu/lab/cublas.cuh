// The few cuBLAS calls that serve as baselines, for matrices by rows. The library is opened only
// when one is wanted, so the app neither links to it nor needs it.
#pragma once

#include <cuda_runtime.h>

#include <memory>
#include <string_view>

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
  // x += U x, where U is what lies above a's diagonal.
  void addUpperProduct(const Real* a, int side, int stride, Real* x) const;
  // x = (D + L)⁻¹ x, for a's diagonal and what lies below it.
  void solveLower(const Real* a, int side, int stride, Real* x) const;

 private:
  template <class... Arguments>
  void call(const char* name, Arguments... arguments) const;
  template <class... Arguments>
  void compute(std::string_view routine, Arguments... arguments) const;

  void* library_;  // never closed, since it leaves handlers behind that run at exit
  std::shared_ptr<void> handle_;
};

}  // namespace lockstep::gpu
