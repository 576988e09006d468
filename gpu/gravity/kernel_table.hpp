// The table of CUDA force kernels, in order of successive optimisations. To add one, write a file
// like tiled.cu and give it a row.
#pragma once

#include <memory>
#include <span>

#include "gpu/runtime/device.hpp"
#include "sim/core/variant.hpp"

namespace lockstep::gpu {

template <class Real>
class ForceKernel;
template <class Real>
struct ForceSetup;

// Each kernel's file instantiates this for its own DirectKernel.
template <template <class, SofteningLaw> class DirectKernel, class Real>
std::unique_ptr<ForceKernel<Real>> makeForceKernel(const ForceSetup<Real>& setup);

std::unique_ptr<ForceKernel<float>> makeTensorKernel(const ForceSetup<float>& setup);

template <class Real>
std::unique_ptr<ForceKernel<Real>> makeTreeKernel(const ForceSetup<Real>& setup);

// Throws InputError if the kernel fails its trial at this size.
std::unique_ptr<ForceKernel<float>> makeUserKernel(const UserKernel& kernel,
                                                   const ForceSetup<float>& setup);

template <class Real>
using KernelFactory = std::unique_ptr<ForceKernel<Real>> (*)(const ForceSetup<Real>&);

// The block sizes that a kernel allows. The largest is limited by a multiprocessor's registers.
struct BlockSizes {
  int usual;
  int multipleOf;
  int largestSingle;
  int largestDouble;

  template <class Real>
  [[nodiscard]] constexpr int largest() const {
    return sizeof(Real) == sizeof(float) ? largestSingle : largestDouble;
  }
  [[nodiscard]] int largest(Precision precision) const {
    return precision == Precision::float32 ? largestSingle : largestDouble;
  }
  [[nodiscard]] bool allow(int threads, Precision precision) const {
    return threads % multipleOf == 0 && threads <= largest(precision);
  }
};

inline constexpr BlockSizes threadPerTarget{128, 1, 1024, 1024};
inline constexpr BlockSizes fourTargetsPerThread{64, 1, 512, 256};
inline constexpr BlockSizes wholeWarps{32, 32, 512, 256};
inline constexpr BlockSizes oneWarpOnly{32, 32, 32, 32};
inline constexpr BlockSizes warpPerGroup{64, 32, 256, 256};

// What integrates the bodies' motion.
enum class Mover { ownKernels, host, forceKernelInPlace, forceKernelBetweenBuffers };

struct KernelRow {
  Variant variant;
  PerPrecision<KernelFactory> make;
  BlockSizes blockSizes = threadPerTarget;
  int scratchBytesPerBody = 0;
  Mover mover = Mover::ownKernels;
  bool takesSeveralSoftenings = false;
  bool sorts = false;  // which takes launches of its own, so it cannot run inside another kernel

  // Whether it can run with the block size and the strategy that the settings ask for.
  [[nodiscard]] bool suits(const Settings& settings, bool fused) const {
    return blockSizes.allow(settings.blockSize, settings.precision) && !(sorts && fused);
  }
};

std::span<const KernelRow> cudaKernels();
// The row of a user's kernel has no factory.
KernelRow cudaKernelFor(const Settings& resolved);

// The kernel that `auto` selects, among the direct kernels that suit the settings.
std::string_view fastestKernel(const Device& device, const Workload& workload,
                               const Settings& settings, bool fused);

}  // namespace lockstep::gpu
