#include <algorithm>
#include <array>
#include <vector>

#include "engine/trial/runner.hpp"
#include "gpu/jit/toolkit.hpp"
#include "sim/core/dynamic_library.hpp"

namespace lockstep::trial {
namespace {

// NVRTC has the built-in variables and the mathematics without any header, and cannot read the
// host's. These stand in for the ones that are included by habit.
constexpr std::array headerNames{"cmath",
                                 "math.h",
                                 "cstdint",
                                 "stdint.h",
                                 "cstdio",
                                 "stdio.h",
                                 "cuda.h",
                                 "cfloat",
                                 "cuda_runtime.h",
                                 "float.h",
                                 "device_launch_parameters.h"};
constexpr const char* standInHeader = R"(#pragma once
#ifndef FLT_MIN
#define FLT_MIN 1.17549435e-38f
#define FLT_MAX 3.40282347e+38f
typedef int int32_t;
typedef unsigned uint32_t;
typedef long long int64_t;
typedef unsigned long long uint64_t;
namespace std {
using ::sqrt; using ::sqrtf; using ::pow; using ::fma; using ::fabs; using ::min; using ::max;
using ::size_t; using ::int32_t; using ::uint32_t; using ::int64_t; using ::uint64_t;
}
#endif
)";

const DynamicLibrary& nvrtc() {
  static const DynamicLibrary library("NVRTC", gpu::toolkitLibrary("nvrtc"), gpu::adviceOnToolkit);
  return library;
}

int nearestKnown(int architecture) {
  int count = 0;
  nvrtc().call("nvrtcGetNumSupportedArchs", &count);
  std::vector<int> known(count);
  nvrtc().call("nvrtcGetSupportedArchs", known.data());
  std::erase_if(known, [&](int each) { return each > architecture; });
  if (known.empty()) throw std::runtime_error("this NVRTC is too new for the GPU; use CUDA 12");
  return std::ranges::max(known);
}

std::string partOf(void* program, const std::string& part) {
  std::size_t size = 0;
  nvrtc().call(("nvrtcGet" + part + "Size").c_str(), program, &size);
  std::string bytes(size, '\0');
  nvrtc().call(("nvrtcGet" + part).c_str(), program, bytes.data());
  return bytes;
}

}  // namespace

Compiled compileWithNvrtc(int architecture, const std::string& source) {
  const int target = nearestKnown(architecture);
  // With denormal numbers flushed to zero, rsqrtf is one instruction, as in the built-in kernels.
  std::vector<std::string> flags{"-arch=sm_" + std::to_string(target), "-std=c++20", "-ftz=true",
                                 "-default-device"};
  for (const std::string& folder : gpu::toolkitFolders()) {
    for (const char* inside : {"/include", "/include/cccl"})
      flags.push_back("-I" + folder + inside);
  }
  std::vector<const char*> words;
  words.reserve(flags.size());
  for (const std::string& flag : flags) words.push_back(flag.c_str());
  const std::vector<const char*> headers(headerNames.size(), standInHeader);

  void* program = nullptr;
  nvrtc().call("nvrtcCreateProgram", &program, source.c_str(), "kernel",
               static_cast<int>(headers.size()), headers.data(), headerNames.data());
  const int status =
      nvrtc().call("nvrtcCompileProgram", program, static_cast<int>(words.size()), words.data());
  // Both texts end in a null character.
  const auto text = [&](const char* part) { return std::string(partOf(program, part).c_str()); };
  Compiled compiled{text("ProgramLog")};
  if (status == 0) {
    compiled.ptx = text("PTX");
    compiled.binary = target == architecture ? partOf(program, "CUBIN") : compiled.ptx;
  }
  nvrtc().call("nvrtcDestroyProgram", &program);
  constexpr int badSource = 6;
  if (status != 0 && status != badSource) throw std::runtime_error("NVRTC failed: " + compiled.log);
  return compiled;
}

}  // namespace lockstep::trial
