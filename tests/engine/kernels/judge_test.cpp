// The classic mistakes, each made in a starter kernel, must be found and named.
#include "tests/support/kernel_fixtures.hpp"

namespace lockstep::test {
namespace {

class Judging : public WithKernels {
 protected:
  static KernelBuild built(std::string source) {
    return buildKernel(named("k"), std::move(source), 0);
  }

  static std::string mistakeIn(std::string source) {
    const std::vector<Finding> findings = built(std::move(source)).verdict.findings;
    return findings.empty() ? "none" : std::string(findings.front().mistake);
  }
};

TEST_P(Judging, TheStartersAreRight) {
  for (const char* name : {"naive", "tiled", "blocked"}) {
    const KernelBuild build = built(starter(name));
    EXPECT_THAT(build.failures(name), testing::IsEmpty());
    EXPECT_THAT(build.messages, testing::IsEmpty());
    EXPECT_TRUE(build.correct());
    EXPECT_LT(build.verdict.error, 3e-6);
  }
}

TEST_P(Judging, EachExerciseHasItsMistake) {
  EXPECT_EQ(mistakeIn(starter("exercise-sum")), "unwritten");
  EXPECT_EQ(mistakeIn(starter("exercise-mass")), "wrong-mass");
  EXPECT_EQ(mistakeIn(starter("exercise-tile")), "last-tile");
  EXPECT_EQ(mistakeIn(starter("exercise-barrier")), onGpu() ? "missing-barrier" : "data-race");
}

TEST_P(Judging, MistakesInTheSumAreNamed) {
  EXPECT_EQ(mistakeIn(starter("naive", {{"strength = ", "strength = -"}})), "wrong-sign");
  EXPECT_EQ(mistakeIn(starter("naive", {onGpu() ? std::pair("128, count)", "128, count - 1)")
                                                : std::pair("j < count;", "j < count - 1;")})),
            "off-by-one");
  EXPECT_EQ(mistakeIn(starter("naive", {{"(softeningSquared +", "(0.0025f +"}})),
            "wrong-softening");
  EXPECT_EQ(mistakeIn(starter("naive", {{"inverse * inverse * inverse", "inverse * inverse"}})),
            "wrong-forces");
  const KernelBuild rough = built(starter("naive", {{"strength = ", "strength = 1.0003f * "}}));
  EXPECT_FALSE(rough.correct());
  EXPECT_TRUE(rough.isAtWorst(Finding::doubt));
}

TEST_P(Judging, WhatWouldDoHarmIsCaughtInTheChild) {
  const auto harmIn = [](std::string source) {
    const KernelBuild build = built(std::move(source));
    EXPECT_FALSE(build.isAtWorst(Finding::wrong));
    return std::string(build.verdict.findings.at(0).mistake);
  };
  EXPECT_EQ(harmIn(starter("naive", {{"(softeningSquared +", "("}})), "nan");
  EXPECT_EQ(harmIn(starter("naive", {onGpu() ? std::pair("128, count)", "128, count + 1)")
                                             : std::pair("j < count;", "j <= count;")})),
            "read-past-end");
  EXPECT_EQ(harmIn(starter("naive", {onGpu() ? std::pair("i >= count", "i > count")
                                             : std::pair("i < count", "i <= count")})),
            "write-past-end");
  EXPECT_EQ(harmIn(starter("naive", {{"  accelerations[", "  accelerations[100000000 + "}})),
            "out-of-bounds");
  EXPECT_EQ(
      harmIn(starter("naive", {{"for (int j =", "for (volatile int j ="}, {"++j)", "j = j * 1)"}})),
      "endless-loop");
  // The child that takes the place of the last one works.
  EXPECT_TRUE(built(starter("naive")).correct());
}

TEST_P(Judging, ResultsThatDifferBetweenRunsAreADoubt) {
  const KernelBuild build = built(
      onGpu() ? R"(extern "C" __global__ void forces(const float4* b, float4* a, int n, float e) {
                     const int j = blockIdx.x * blockDim.x + threadIdx.x;
                     for (int i = 0; i < n && j < n; ++i) {
                       const float x = b[j].x - b[i].x, y = b[j].y - b[i].y, z = b[j].z - b[i].z;
                       const float r = rsqrtf(e + x * x + y * y + z * z), s = b[j].w * r * r * r;
                       atomicAdd(&a[i].x, s * x), atomicAdd(&a[i].y, s * y), atomicAdd(&a[i].z, s * z);
                     }
                   })"
              // It starts its sum at another source each time.
              : starter("naive", {{"#pragma omp", "static int calls = 0; ++calls;\n#pragma omp"},
                                  {"double ax", "float ax"},
                                  {"bodies + 4 * j", "bodies + 4 * ((j + calls) % count)"}}));
  EXPECT_EQ(build.verdict.findings.at(0).mistake, "not-repeatable");
  EXPECT_TRUE(build.isAtWorst(Finding::doubt));
}

LOCKSTEP_ON_BOTH_BACKENDS(Judging);

using JudgingThreads = Judging;

// An optimiser would keep them in registers, and the result would be right.
TEST_P(JudgingThreads, SumsThatTheThreadsShareAreADataRace) {
  EXPECT_EQ(mistakeIn(starter("naive", {{"double ax = 0, ay = 0, az = 0;", "ax = ay = az = 0;"},
                                        {"#pragma omp", "double ax, ay, az;\n#pragma omp"}})),
            "data-race");
}

TEST_P(JudgingThreads, AnEmptyFileSaysWhatItLacks) {
  EXPECT_THAT(built("").failures("k"),
              testing::ElementsAre(HasSubstr("no function named `forces`")));
}

INSTANTIATE_TEST_SUITE_P(Cpu, JudgingThreads, testing::Values("cpu"));

using JudgingWarps = Judging;

TEST_P(JudgingWarps, MistakesWithTilesAreToldApart) {
  constexpr std::string_view first = "__syncthreads();  // the tile";
  constexpr std::string_view second = "__syncthreads();  // no thread";
  EXPECT_EQ(mistakeIn(starter("tiled", {{first, "//"}})), "missing-barrier");
  EXPECT_EQ(mistakeIn(starter("tiled", {{first, "//"}, {second, "//"}})), "missing-barrier");
  EXPECT_EQ(mistakeIn(starter("blocked", {{second, "//"}})), "missing-barrier");
  EXPECT_EQ(
      mistakeIn(starter("tiled", {{"mine < count ? bodies[mine] : massless", "bodies[mine]"}})),
      "read-past-end");
  EXPECT_EQ(
      mistakeIn(starter("tiled", {{"  float3 sum", "  if (i >= count) return;\n  float3 sum"}})),
      "early-return");
  EXPECT_EQ(mistakeIn(starter("tiled", {{"source.w", "target.w"}})), "wrong-mass");
  EXPECT_EQ(mistakeIn(starter("tiled",
                              {{"constexpr int shared", "//"},
                               {"extern __shared__ float4 tile[]", "__shared__ float4 tile[256]"},
                               {"+= blockDim.x", "+= 256"},
                               {"j < blockDim.x", "j < 256"}})),
            "wrong-block-size");
}

// Only the guarded form gives these messages. A real fault would stop OpenGL in other processes.
TEST_P(JudgingWarps, ABadAccessIsStoppedBeforeItHappens) {
  const auto failureOf = [](Replacements replacements) {
    return built(starter("tiled", replacements)).failures("k").at(0);
  };
  EXPECT_THAT(failureOf({{"tile[threadIdx.x] =", "tile[mine] ="}}),
              HasSubstr("out of bounds in shared memory"));
  EXPECT_THAT(failureOf({{"tile[j]", "tile[j - 1]"}}), HasSubstr("out of bounds in shared memory"));
  EXPECT_THAT(failureOf({{"bodies[i]", "*(const float4*)((const float*)bodies + i)"}}),
              HasSubstr("no multiple of the value's size"));
  EXPECT_THAT(failureOf({{"float3 sum", "assert(i < count); float3 sum"}}),
              HasSubstr("an assertion failed"));
  // Its own variables are within bounds, in each kind of memory.
  EXPECT_EQ(mistakeIn("__device__ float ones[2] = {1, 1};\n" +
                      starter("tiled",
                              {{"float3 sum", "volatile float own[9]; own[i % 9] = 1; float3 sum"},
                               {"source.w", "own[i % 9] * ones[i % 2] * source.w"}})),
            "none");
}

TEST_P(JudgingWarps, TheFileSetsItsLaunch) {
  const KernelBuild blocked = built(starter("blocked", {{"blockSize = 128", "blockSize = 96"}}));
  EXPECT_TRUE(blocked.correct());
  EXPECT_EQ(blocked.kernel.shape.blockSize, 96);
  EXPECT_EQ(blocked.kernel.shape.bodiesPerThread, 2);
  // More than a block gets without asking, and then more than any GPU has.
  EXPECT_EQ(mistakeIn("constexpr int sharedBytes = 50000;\n" + starter("tiled")), "none");
  EXPECT_THAT(built("constexpr int sharedBytes = 900000;\n" + starter("tiled")).failures("k").at(0),
              HasSubstr("cannot be launched"));
  EXPECT_EQ(mistakeIn(starter("tiled", {{"constexpr int shared", "//"}})), "none");
  EXPECT_EQ(mistakeIn(starter("naive", {{"extern \"C\" ", ""}})), "does-not-load");
}

INSTANTIATE_TEST_SUITE_P(Cuda, JudgingWarps, testing::Values("cuda"));

}  // namespace
}  // namespace lockstep::test
