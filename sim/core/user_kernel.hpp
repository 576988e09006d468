// A force kernel that a user has written, once it is compiled. engine/kernels makes these, and a
// platform takes each as one more row of its table.
#pragma once

#include <cstddef>
#include <functional>
#include <string>

namespace lockstep {

enum class KernelLanguage { cuda, cpp };

// How a CUDA kernel is launched. Its file sets these with constants of the same names.
struct KernelShape {
  static constexpr int usualBlockSize = 128;

  int blockSize = 0;  // 0 leaves it to the option
  int bodiesPerThread = 1;
  int sharedBytesPerThread = 0;  // these two add up to its `extern __shared__` array
  int sharedBytes = 0;

  [[nodiscard]] int ownOrUsualBlockSize() const {
    return blockSize > 0 ? blockSize : usualBlockSize;
  }
  [[nodiscard]] int blocks(int count, int threads) const {
    return (count + threads * bodiesPerThread - 1) / (threads * bodiesPerThread);
  }
  [[nodiscard]] int dynamicSharedBytes(int threads) const {
    return sharedBytes + sharedBytesPerThread * threads;
  }
};

// A kernel's two arrays lie in one block of memory, with a margin before and after each. A run has
// the same margins as a trial, so an access that did no harm there does none here. All is counted
// in elements of four floats.
struct KernelArrays {
  static constexpr std::size_t margin = 16384;
  static constexpr std::size_t bodies = margin;

  explicit KernelArrays(int count) : half(2 * margin + (count + std::size_t{15}) / 16 * 16) {}

  [[nodiscard]] std::size_t accelerations() const { return half + margin; }
  [[nodiscard]] std::size_t length() const { return 2 * half; }

  std::size_t half;  // one array with its margins
};

// The names that the code around a user's source defines.
inline constexpr const char* kernelFunction = "forces";
inline constexpr const char* kernelShapeArray = "lockstepShape";
inline constexpr const char* kernelEntryOnCpu = "lockstepRun";
using CpuKernelEntry = void (*)(const float* bodies, float* accelerations, int count,
                                float softeningSquared, int threads);

struct UserKernel {
  std::string name;  // of its row: the file's, with @2, @3 and so on for later versions
  std::string summary;
  int version = 0;

  std::string file;
  KernelLanguage language = KernelLanguage::cuda;
  std::string source;
  std::string assembly;  // PTX, or the processor's
  std::string binary;    // a cubin, or a shared object

  KernelShape shape;
  int largestBlock = 0;  // that its registers allow
  bool usesSharedMemory = false;
  CpuKernelEntry entryOnCpu = nullptr;

  // Runs it in the child process, once for each size, and gives the milliseconds that it took. It
  // throws InputError if the kernel fails there. `width` is a block's threads, or the CPU's.
  std::function<double(int count, int width)> tryAtSize;
};

}  // namespace lockstep
