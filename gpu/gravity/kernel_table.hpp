// The ladder of CUDA force kernels. To add one, write a file like tiled.cu and give it a row.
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

// Each kernel's file instantiates this for its own Rung.
template <template <class> class Rung, class Real>
std::unique_ptr<ForceKernel<Real>> makeForceKernel(const ForceSetup<Real>& setup);

template <class Real>
using KernelFactory = std::unique_ptr<ForceKernel<Real>> (*)(const ForceSetup<Real>&);

struct KernelRow {
  Variant variant;
  PerPrecision<KernelFactory> make;
  int scratchBytesPerBody = 0;
  bool driftsOnHost = false;
};

std::span<const KernelRow> cudaKernels();

// What `auto` stands for.
std::string_view fastestKernel(const Device& device, int bodies);

}  // namespace lockstep::gpu
