#include <optional>

#include "gpu/lab/cublas.cuh"
#include "gpu/lab/trials.hpp"
#include "gpu/linalg/matrix_product.cuh"
#include "gpu/linalg/tiled_sweep.cuh"
#include "sim/core/arena.hpp"

namespace lockstep::gpu {
namespace {

template <class Real>
struct Rig {
  DeviceExecutor executor;
  Arena<DeviceExecutor> arena;
  std::optional<Cublas<Real>> cublas;

  Rig(const Device& device, std::string_view variant) : executor(device) {
    if (variant == cublasVariant) cublas.emplace(executor.stream());
  }

  template <class T>
  T* upload(const T* values, std::size_t count) {
    T* copy = nullptr;
    arena.allocate(count, copy);
    copyAsync(copy, values, count, executor.stream());
    executor.wait();
    return copy;
  }

  AffineMap<Real> upload(const AffineMap<Real>& host) {
    const int triples = host.matrix.triples;
    return {{upload(host.matrix.entries, DenseMatrix<Real>::entriesFor(triples)), triples},
            upload(host.x, triples),
            upload(host.c, triples),
            upload(host.c, triples)};
  }

  void spoil(Real* values, std::size_t count) const {
    check(cudaMemsetAsync(values, 0xff, count * sizeof(Real), executor.stream()));
  }

  template <class Call>
  double timeMs(int calls, Call call) const {
    const double ms = timeOn(executor.stream(), [&] {
      for (int i = 0; i < calls; ++i) call();
    });
    return ms / calls;
  }
};

template <class Real>
Real* flat(Vec3<Real>* triples) {
  return reinterpret_cast<Real*>(triples);
}

template <class Real>
struct Product {
  AffineMap<Real> map;
  __device__ void operator()(Team& team) const { WarpProduct::apply(team, map); }
};

// The linear Gauss-Seidel update: makes each of a triple's three entries of y zero in turn.
template <class Real>
struct LinearRule {
  __device__ auto operator()(int /*triple*/, const DiagonalBlock<Real>& block) const {
    const auto& [first, second, third] = block.columns;
    return
        [first = first, second = second,
         inverse = Vec3<Real>{1 / first.x, 1 / second.y, 1 / third.z}](Vec3<Real> x, Vec3<Real> y) {
          const Real dx = -y.x * inverse.x;
          const Real dy = -(y.y + first.y * dx) * inverse.y;
          const Real dz = -(y.z + first.z * dx + second.z * dy) * inverse.z;
          return x + Vec3<Real>{dx, dy, dz};
        };
  }
};

// With y = x + U x, sets x to −c − U x.
template <class Real>
struct RightHandSide {
  AffineMap<Real> map;
  __device__ void operator()(int k) const { map.x[k] = map.x[k] - map.y[k] - map.c[k]; }
};

}  // namespace

template <class Real>
Trial<Real> vectorProductTrial(const Device& device, std::string_view variant,
                               const AffineMap<Real>& host) {
  const auto rig = std::make_shared<Rig<Real>>(device, variant);
  const AffineMap<Real> map = rig->upload(host);
  const int triples = map.matrix.triples;
  const auto call = [=] {
    if (!rig->cublas) return rig->executor.runAsTeam(warpPerTriple(triples), Product<Real>{map});
    rig->cublas->addProduct(map.matrix.entries, 3 * triples, map.matrix.stride, flat(map.x),
                            flat(map.y));
  };
  return {[=] { return rig->timeMs(10, call); },
          [=] {
            // cuBLAS adds to y, and ours overwrites it.
            copyAsync(map.y, map.c, triples, rig->executor.stream());
            call();
            return rig->executor.download(flat(map.y), 3 * triples);
          }};
}

template <class Real>
Trial<Real> gaussSeidelTrial(const Device& device, std::string_view variant,
                             const AffineMap<Real>& host) {
  const auto rig = std::make_shared<Rig<Real>>(device, variant);
  const AffineMap<Real> map = rig->upload(host);
  const int triples = map.matrix.triples;
  const Vec3<Real>* const start = rig->upload(host.x, triples);
  std::byte* scratch = nullptr;
  rig->arena.allocate(sweepScratchBytes<Real>(triples), scratch);

  const auto restart = [=] {
    copyAsync(map.x, start, triples, rig->executor.stream());
    rig->executor.runAsTeam(warpPerTriple(triples), Product<Real>{map});
  };
  const auto sweep = [=] {
    if (!rig->cublas) {
      return runSweepingTeam<Real>(rig->executor, triples,
                                   TiledSweep<Real, LinearRule<Real>>{map, scratch, {}, 1});
    }
    const DenseMatrix<Real>& a = map.matrix;
    copyAsync(map.y, map.x, triples, rig->executor.stream());
    rig->cublas->addUpperProduct(a.entries, 3 * triples, a.stride, flat(map.y));
    rig->executor.forEach(triples, RightHandSide<Real>{map});
    rig->cublas->solveLower(a.entries, 3 * triples, a.stride, flat(map.x));
  };
  return {[=] {
            restart();
            return rig->timeMs(3, sweep);
          },
          [=] {
            restart();
            sweep();
            return rig->executor.download(flat(map.x), 3 * triples);
          }};
}

template <class Real>
Trial<Real> matrixProductTrial(const Device& device, std::string_view variant, const Real* a,
                               const Real* b, int side) {
  const auto rig = std::make_shared<Rig<Real>>(device, variant);
  const cudaStream_t stream = rig->executor.stream();
  // The matrices are padded with zeros to whole tiles, so the kernels need no bounds checks.
  const int padded = roundUp(side, productTile);
  const std::size_t entries = static_cast<std::size_t>(padded) * padded;
  const auto copyRows = [=](Real* target, int targetSide, const Real* source, int sourceSide) {
    check(cudaMemcpy2DAsync(target, targetSide * sizeof(Real), source, sourceSide * sizeof(Real),
                            side * sizeof(Real), side, cudaMemcpyDefault, stream));
    rig->executor.wait();
  };
  Real *left, *right, *product;
  rig->arena.allocate(entries, left, right, product);
  check(cudaMemsetAsync(left, 0, entries * sizeof(Real), stream));
  check(cudaMemsetAsync(right, 0, entries * sizeof(Real), stream));
  copyRows(left, padded, a, side);
  copyRows(right, padded, b, side);

  const auto call = [=, name = std::string(variant)] {
    if (rig->cublas) return rig->cublas->multiply(left, right, product, padded);
    enqueueMatrixProduct(name, left, right, product, padded, stream);
  };
  return {[=] { return rig->timeMs(3, call); },
          [=] {
            rig->spoil(product, entries);
            call();
            std::vector<Real> result(static_cast<std::size_t>(side) * side);
            copyRows(result.data(), side, product, padded);
            return result;
          }};
}

#define LOCKSTEP_INSTANTIATE_TRIALS(Real)                                                         \
  template Trial<Real> vectorProductTrial(const Device&, std::string_view,                        \
                                          const AffineMap<Real>&);                                \
  template Trial<Real> gaussSeidelTrial(const Device&, std::string_view, const AffineMap<Real>&); \
  template Trial<Real> matrixProductTrial(const Device&, std::string_view, const Real*,           \
                                          const Real*, int)
LOCKSTEP_INSTANTIATE_TRIALS(float);
LOCKSTEP_INSTANTIATE_TRIALS(double);

}  // namespace lockstep::gpu
