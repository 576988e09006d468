// The reductions and the matrix kernels, at sizes small enough to run under compute-sanitizer too.
#include "gpu/lab/trials.hpp"

#include <numeric>

#include "app/bench/cpu_linalg.hpp"
#include "app/bench/random_values.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::test {
namespace {

using bench::randomValues;

class Trials : public OnBackend {
 protected:
  // Whole numbers, whose sum is exact in any order.
  template <class T>
  void expectExactSums(int count) {
    const std::vector<int> whole = randomValues<int>(count, -2, 4, count);
    const std::vector<T> values(whole.begin(), whole.end());
    const std::vector<T> exact(1, std::accumulate(whole.begin(), whole.end(), 0));
    for (const std::string& variant : variants(Axis::reduce)) {
      if constexpr (gpu::builtWithCuda) {
        const Trial<T> trial = gpu::reductionTrial<T>(gpu::findDevice(0), variant, values);
        EXPECT_EQ(trial.result(), exact) << variant << " " << count;
        EXPECT_EQ(trial.result(), exact) << "a second time: " << variant << " " << count;
      }
    }
  }

  template <class Real>
  static void expectNear(const Trial<Real>& trial, const Trial<Real>& onCpu) {
    const std::vector<Real> expected = onCpu.result();
    EXPECT_LT(relativeError(trial.result(), std::vector<double>(expected.begin(), expected.end())),
              sizeof(Real) == 4 ? 1e-5 : 1e-12);
  }

  template <class Real>
  static void expectMatrixKernelsToMatchTheCpu() {
    if constexpr (gpu::builtWithCuda) {
      const gpu::Device device = gpu::findDevice(0);
      constexpr int triples = 45;
      constexpr int side = 3 * triples;
      std::vector<Real> a = randomValues<Real>(DenseMatrix<Real>::entriesFor(triples), -1, 1, 1);
      std::vector<Real> b = randomValues<Real>(side * side, -1, 1, 2);
      auto* const vectors = reinterpret_cast<Vec3<Real>*>(b.data());
      const AffineMap<Real> map{{a.data(), triples}, vectors, vectors + triples, nullptr};
      for (int i = 0; i < side; ++i) map.matrix.row(i)[i] = 20;

      expectNear(gpu::vectorProductTrial(device, "warp", map),
                 bench::vectorProductOnCpu(map, HostExecutor()));
      expectNear(gpu::gaussSeidelTrial(device, "blocked", map), bench::gaussSeidelOnCpu(map));
      for (const char* variant : {"naive", "tiled", "register-tiled"}) {
        SCOPED_TRACE(variant);
        expectNear(gpu::matrixProductTrial(device, variant, a.data(), b.data(), side),
                   bench::matrixProductOnCpu(a.data(), b.data(), side, 1));
      }
    }
  }
};

using SanitizerTrials = Trials;

TEST_P(Trials, EveryReductionSumsAnyLengthAndLeavesItsInput) {
  for (const int count : {0, 1, 3, 31, 512, 1025, 8192, 8195, 1048577, 5000011}) {
    expectExactSums<int>(count);
    expectExactSums<float>(count);
    expectExactSums<double>(count);
  }
}

TEST_P(Trials, EveryReductionButGlobalRepeatsItsBits) {
  const std::vector<float> values = randomValues<float>(3000001, -1, 1, 1);
  for (const std::string& variant : variants(Axis::reduce)) {
    if constexpr (gpu::builtWithCuda) {
      if (variant == "global") continue;
      const Trial<float> trial = gpu::reductionTrial<float>(gpu::findDevice(0), variant, values);
      const std::vector<float> first = trial.result();
      for (int again = 0; again < 20; ++again) EXPECT_EQ(trial.result(), first) << variant;
    }
  }
}

TEST_P(SanitizerTrials, Reductions) {
  expectExactSums<int>(20003);
  expectExactSums<float>(9001);
  expectExactSums<double>(9001);
}

TEST_P(SanitizerTrials, Waits) {
  if constexpr (gpu::builtWithCuda) {
    EXPECT_EQ(gpu::waitTrial(gpu::findDevice(0), 3, true).result(), std::vector(3, 1));
  }
}

TEST_P(SanitizerTrials, MatrixKernels) {
  expectMatrixKernelsToMatchTheCpu<float>();
  expectMatrixKernelsToMatchTheCpu<double>();
}

INSTANTIATE_TEST_SUITE_P(Cuda, Trials, testing::Values("cuda"));
INSTANTIATE_TEST_SUITE_P(Cuda, SanitizerTrials, testing::Values("cuda"));

}  // namespace
}  // namespace lockstep::test
