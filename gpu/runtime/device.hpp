// What is known about a CUDA device. Code that is built without CUDA may include this.
#pragma once

#include <memory>
#include <string>

#include "lockstep_config.h"
#include "sim/core/backend.hpp"

namespace lockstep::gpu {

inline constexpr bool builtWithCuda = LOCKSTEP_WITH_CUDA != 0;

// The variant tables list their rows in every build, but hold functions only when CUDA is there.
template <auto function>
constexpr decltype(function) ifBuilt() {
  if constexpr (builtWithCuda) {
    return function;
  } else {
    return nullptr;
  }
}

struct Device {
  int index = 0;
  std::string unavailableReason;  // why it cannot be used and how to fix that, or empty
  std::string description;
  int multiprocessors = 0;
  int architecture = 90;  // as in sm_90
  int singleToDoubleRate = 1;
  double freeBytes = 0;  // before anything was loaded
  bool hasWatchdog = false;

  // Its arithmetic throughput per clock, in units of one H100 multiprocessor, which has 128 lanes
  // for single precision and 64 for double. The thresholds of `auto` were measured on an H100.
  [[nodiscard]] double strength(Precision precision) const {
    const double lanes = architecture <= 80 ? 64 : 128;
    return multiprocessors *
           (precision == Precision::float32 ? lanes / 128 : lanes / singleToDoubleRate / 64);
  }

  // Those of data-centre GPUs. A desktop GPU's are several times slower beside its other units.
  [[nodiscard]] bool hasFastTensorCores() const {
    return architecture == 80 || (architecture >= 90 && architecture < 110);
  }

  // About a fifth of a second's work on a slow GPU, well under a display watchdog's timeout.
  [[nodiscard]] double interactionsPerLaunch(Precision precision) const {
    return 1e9 * multiprocessors / (precision == Precision::float32 ? 1 : singleToDoubleRate);
  }
};

// Advice for when the build has no code for a GPU. `toolkit` is a major version, such as 12.
inline std::string adviceOnMissingCode(int architecture, int toolkit) {
  if (architecture < 70) return "Lockstep needs a Volta, a GTX 16 or RTX 20, or a later GPU";
  return std::string("rebuild with ") + (architecture < 75 && toolkit > 12 ? "CUDA 12 and " : "") +
         "-DCMAKE_CUDA_ARCHITECTURES=" + std::to_string(architecture);
}

Device probeDevice(int index);

// Like probeDevice, but also callable in a build without CUDA.
inline Device findDevice([[maybe_unused]] int index) {
  if constexpr (builtWithCuda) return probeDevice(index);
  return {.unavailableReason =
              "this build has no CUDA; install the CUDA Toolkit 12.4 or later and build again"};
}

double usedDeviceMemory(const Device& device);
RooflineLimits measureDeviceRoofline(const Device& device);

// Registers an OpenGL buffer of the current context with the device, or throws InputError.
std::unique_ptr<SharedBuffer> shareGlBuffer(const Device& device, unsigned glBuffer);

}  // namespace lockstep::gpu
