#include "engine/kernels/kernel_trial.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <thread>

#include "sim/core/host_executor.hpp"

namespace lockstep {
namespace {

[[noreturn]] void reportFailure(const TrialFailure& failure, int count) {
  const std::string what = failure.what();
  if (failure.timedOut) {
    throw HarmFound("endless-loop",
                    fmt::format("{} on {} bodies. Look for an endless loop, a barrier that some "
                                "threads never reach, or threads that are started for each body",
                                what, count));
  }
  const bool foreseen = what.starts_with(trial::outOfBounds);
  if (!foreseen && what.find("illegal memory") == std::string::npos &&
      what.find("Segmentation") == std::string::npos)
    throw HarmFound("crash", what);
  throw HarmFound("out-of-bounds",
                  fmt::format("{} on {} bodies. Check each index, and the size of each tile",
                              foreseen ? std::string_view(what) : trial::outOfBounds, count));
}

// On a machine with more work than cores, a kernel that is right takes longer too.
double slowdownByLoad() {
  double load = 0;
  getloadavg(&load, 1);
  const double share = load / std::max(1U, std::thread::hardware_concurrency());
  return std::clamp(share * share, 1.0, 10.0);
}

// Around the bodies a NaN spoils any sum that reads it. Around the accelerations a number shows an
// addition too.
std::string blockFor(const TrialCase& bodies, bool zeroMargins) {
  const KernelArrays arrays(bodies.count());
  std::vector<Vec4f> block(arrays.length(), Vec4f{1e-20F, 1e-20F, 1e-20F, 1e-20F});
  std::fill_n(block.begin(), arrays.half, zeroMargins ? Vec4f{} : Vec4f{NAN, NAN, NAN, NAN});
  std::ranges::copy(bodies.bodies(), &block[KernelArrays::bodies]);
  std::fill_n(&block[arrays.accelerations()], bodies.count(), Vec4f{});
  return {reinterpret_cast<const char*>(block.data()), block.size() * sizeof(Vec4f)};
}

// The first element that was written and should not have been, or the block's length.
std::size_t firstTrespass(const std::string& before, const std::string& after, int count) {
  const auto firstChange = [&](std::size_t first, std::size_t end) {
    const char* const start = before.data() + first * sizeof(Vec4f);
    const char* const other = after.data() + first * sizeof(Vec4f);
    const std::size_t bytes = (end - first) * sizeof(Vec4f);
    if (std::memcmp(start, other, bytes) == 0) return end;
    return first + (std::mismatch(start, start + bytes, other).first - start) / sizeof(Vec4f);
  };
  const KernelArrays arrays(count);
  const std::size_t early = firstChange(0, arrays.accelerations());
  return early < arrays.accelerations()
             ? early
             : firstChange(arrays.accelerations() + count, arrays.length());
}

HarmFound trespassAt(std::size_t element, int count) {
  const KernelArrays arrays(count);
  if (element < arrays.half)
    return {"writes-bodies", "it writes into the bodies, which other threads are reading"};
  const auto body =
      static_cast<std::int64_t>(element) - static_cast<std::int64_t>(arrays.accelerations());
  if (body < 0)
    return {"out-of-bounds", fmt::format("it writes before the start, for body {}", body)};
  return {"write-past-end",
          fmt::format("it writes past the end: the acceleration of body {}, where the count is {}. "
                      "Write only while the index is below the count",
                      body, count)};
}

}  // namespace

KernelTrial::KernelTrial(std::shared_ptr<TrialProcess> process,
                         std::shared_ptr<const Binaries> binaries, UserKernel& kernel)
    : process_(std::move(process)),
      binaries_(std::move(binaries)),
      onGpu_(kernel.language == KernelLanguage::cuda) {
  trial::Loaded loaded;
  try {
    loaded = process_->load(binaries_);
  } catch (const TrialFailure& failure) {
    throw HarmFound("does-not-load", failure.what());
  }
  shape_ = loaded.shape;
  const bool hasDynamicArray = kernel.assembly.find(".extern .shared") != std::string::npos;
  if (hasDynamicArray && shape_.dynamicSharedBytes(1) == 0)
    shape_.sharedBytesPerThread = sizeof(Vec4f);
  // A launch bound below the usual block size leaves no other choice.
  if (onGpu_ && shape_.blockSize == 0 && loaded.largestBlock < KernelShape::usualBlockSize)
    shape_.blockSize = loaded.largestBlock;
  kernel.shape = shape_;
  kernel.largestBlock = loaded.largestBlock;
  kernel.usesSharedMemory = hasDynamicArray || loaded.staticSharedBytes > 0;
  usualWidth_ = onGpu_ ? shape_.ownOrUsualBlockSize() : HostExecutor().threads();
}

TrialResult KernelTrial::run(const TrialCase& bodies, const TrialOptions& options) const {
  const int count = bodies.count();
  int width = options.width > 0 ? options.width : usualWidth_;
  // With more threads than cores, some have to wait for others.
  if (options.staggered && !onGpu_ && options.width == 0)
    width = std::max(width, std::clamp(4 * width, 16, 64));
  const std::string before = blockFor(bodies, options.zeroMargins);
  std::string block = before;
  TrialResult result{std::vector<Vec4f>(count)};
  try {
    result.ms = process_->run(
        binaries_,
        {shape_, count, bodies.softeningSquared(), width, options.staggered, options.timedRuns},
        block, options.limitSeconds * slowdownByLoad());
  } catch (const TrialFailure& failure) {
    reportFailure(failure, count);
  }
  const KernelArrays arrays(count);
  if (const std::size_t element = firstTrespass(before, block, count); element < arrays.length())
    throw trespassAt(element, count);
  std::memcpy(result.accelerations.data(), &block[arrays.accelerations() * sizeof(Vec4f)],
              count * sizeof(Vec4f));
  result.errors = bodies.errorsOf(result.accelerations);
  return result;
}

}  // namespace lockstep
