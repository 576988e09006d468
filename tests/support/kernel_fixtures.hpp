// For tests of users' kernels, which are in CUDA or in C++ as the back end is.
#pragma once

#include "engine/kernels/embedded.hpp"
#include "engine/kernels/kernel_build.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::test {

using Replacements = std::initializer_list<std::pair<std::string_view, std::string_view>>;

// A starter such as "tiled.cu", in which each text is replaced where it first stands.
inline std::string starterWith(const std::string& file, Replacements replacements = {}) {
  std::string source(kernels::embeddedFile(file));
  for (const auto& [before, after] : replacements) {
    const std::size_t place = source.find(before);
    if (place == std::string::npos) throw std::logic_error(file + " lacks " + std::string(before));
    source.replace(place, before.size(), after);
  }
  return source;
}

class WithKernels : public InScratchFolder, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    InScratchFolder::SetUp();
    const std::string reason = onGpu() ? Platforms().cuda(0).unavailableReason() : "";
    if (!reason.empty()) GTEST_SKIP() << reason;
  }

  static bool onGpu() { return GetParam() == "cuda"; }
  static std::string named(const std::string& stem) { return stem + (onGpu() ? ".cu" : ".cpp"); }
  static std::string starter(const std::string& name, Replacements replacements = {}) {
    return starterWith(named(name), replacements);
  }
};

}  // namespace lockstep::test
