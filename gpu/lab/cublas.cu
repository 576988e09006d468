// cuBLAS is column-major, so it sees each of our row-major matrices transposed.
#include <string>

#include "gpu/jit/toolkit.hpp"
#include "gpu/lab/cublas.cuh"

namespace lockstep::gpu {
namespace {

// The values of cublasOperation_t, cublasFillMode_t and cublasDiagType_t.
constexpr int asStored = 0;
constexpr int transposed = 1;
constexpr int lowerPart = 0;
constexpr int upperPart = 1;
constexpr int ownDiagonal = 0;
constexpr int unitDiagonal = 1;

}  // namespace

template <class Real>
template <class... Arguments>
void Cublas<Real>::call(const char* name, Arguments... arguments) const {
  if (const int status = library_.call(name, arguments...); status != 0)
    throw std::runtime_error(std::string(name) + " failed with status " + std::to_string(status));
}

template <class Real>
template <class... Arguments>
void Cublas<Real>::compute(std::string_view routine, Arguments... arguments) const {
  const std::string name =
      (sizeof(Real) == 4 ? "cublasS" : "cublasD") + std::string(routine) + "_v2";
  call(name.c_str(), handle_.get(), arguments...);
}

template <class Real>
Cublas<Real>::Cublas(cudaStream_t stream)
    : library_("cuBLAS", toolkitLibrary("cublas"), adviceOnToolkit) {
  void* handle = nullptr;
  call("cublasCreate_v2", &handle);
  handle_.reset(handle, reinterpret_cast<int (*)(void*)>(library_.find("cublasDestroy_v2")));
  call("cublasSetStream_v2", handle, stream);
}

template <class Real>
void Cublas<Real>::multiply(const Real* a, const Real* b, Real* c, int side) const {
  const Real one = 1;
  const Real zero = 0;
  compute("gemm", asStored, asStored, side, side, side, &one, b, side, a, side, &zero, c, side);
}

template <class Real>
void Cublas<Real>::addProduct(const Real* a, int side, int stride, const Real* x, Real* y) const {
  const Real one = 1;
  compute("gemv", transposed, side, side, &one, a, stride, x, 1, &one, y, 1);
}

template <class Real>
void Cublas<Real>::addUpperProduct(const Real* a, int side, int stride, Real* x) const {
  compute("trmv", lowerPart, transposed, unitDiagonal, side, a, stride, x, 1);
}

template <class Real>
void Cublas<Real>::solveLower(const Real* a, int side, int stride, Real* x) const {
  compute("trsv", upperPart, transposed, ownDiagonal, side, a, stride, x, 1);
}

template class Cublas<float>;
template class Cublas<double>;

}  // namespace lockstep::gpu
