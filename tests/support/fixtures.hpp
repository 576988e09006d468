#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <string>

#include "engine/engine.hpp"
#include "engine/io/file/files.hpp"

namespace lockstep::test {

using testing::HasSubstr;

// Options as on a command line, without dashes: "dt=0.1 kernel=tiled".
Layer parse(const std::string& options);

// As `lockstep info` reads a scene file with this text.
RunSpec sceneOfText(std::string_view text);

// The message of what `action` throws, or "nothing was thrown".
std::string failureOf(const std::function<void()>& action);

// Whether a CUDA kernel can run under the `grid` strategy.
inline bool runsInOneKernel(std::string_view kernel) {
  return kernel != "roundtrip" && kernel != "tensor" && kernel != treeKernel;
}

bool sameBits(const World& a, const World& b);
double largestDistance(const World& a, const World& b, Vec3d Body::*quantity);

// Runs its tests on the back end that its parameter names, or skips them with the reason.
class OnBackend : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override;

  const Platform& platform();
  Platforms& platforms() { return platforms_; }
  // All but `racy`, which is wrong by design.
  std::vector<std::string> variants(Axis axis);
  Engine start(World world, const std::string& options);
  World after(std::int64_t steps, World world, const std::string& options);

 private:
  Platforms platforms_;
};

// Takes whole frames of the run's substeps, and a shorter last one.
World advanced(Engine& simulation, std::int64_t steps);

#define LOCKSTEP_ON_BOTH_BACKENDS(Suite)                        \
  INSTANTIATE_TEST_SUITE_P(Cpu, Suite, testing::Values("cpu")); \
  INSTANTIATE_TEST_SUITE_P(Cuda, Suite, testing::Values("cuda"))

// Works in a folder of its own, which is removed afterwards.
class InScratchFolder : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  static void write(const std::filesystem::path& path, std::string_view content);

  struct Outcome {
    int status;
    std::string out;
    std::string err;
  };
  // Through the shell, in which $L is the program under test.
  static Outcome shell(const std::string& command);

 private:
  std::filesystem::path home_ = std::filesystem::current_path();
  std::filesystem::path folder_;
};

}  // namespace lockstep::test
