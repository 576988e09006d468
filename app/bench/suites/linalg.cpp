#include "app/bench/cpu_linalg.hpp"
#include "app/bench/random_values.hpp"
#include "app/bench/suites.hpp"
#include "engine/accuracy.hpp"
#include "gpu/lab/trials.hpp"

namespace lockstep::bench {
namespace {

template <class Real>
constexpr Precision precisionOf = sizeof(Real) == 4 ? Precision::float32 : Precision::float64;

// The dot product of a matrix row with x, summed in long double.
template <class Real, class X>
double rowTimes(const Real* row, const std::vector<X>& x) {
  long double sum = 0;
  for (std::size_t j = 0; j < x.size(); ++j) sum += static_cast<long double>(row[j]) * x[j];
  return static_cast<double>(sum);
}

template <class Real>
std::vector<double> productWith(const std::vector<Real>& matrix, const std::vector<double>& x) {
  std::vector<double> y(x.size());
  HostExecutor().forEach(std::ssize(x),
                         [&](std::int64_t i) { y[i] = rowTimes(&matrix[i * x.size()], x); });
  return y;
}

// One operation at one size, on each back end in turn.
template <class Real>
struct LinalgCase {
  Runner& runner;
  const std::vector<const Platform*>& platforms;
  int side;
  const Metric& rate;
  double work;
  std::function<double(const std::vector<Real>&)> errorOf;

  void run(std::string_view cpuVariant, const std::function<Trial<Real>()>& onCpu,
           std::initializer_list<std::string_view> gpuVariants,
           const std::function<Trial<Real>(const gpu::Device&, std::string_view)>& onGpu) const {
    for (const Platform* platform : platforms) {
      if (platform->name() == "cpu") {
        measure(*platform, cpuVariant, onCpu);
        continue;
      }
      const gpu::Device device = gpu::findDevice(runner.options().device);
      for (const std::string_view variant : gpuVariants)
        measure(*platform, variant, [&] { return onGpu(device, variant); });
    }
  }

  void measure(const Platform& platform, std::string_view variant,
               const std::function<Trial<Real>()>& makeTrial) const {
    runner.measure(rowFor(platform, variant, side, precisionOf<Real>), [&](Result& row) {
      const Trial<Real> trial = makeTrial();
      row.timing = sampleTimes(runner.briefEffort(), trial.timeMs);
      const double error = errorOf(trial.result());
      row.correct = error <= toleranceFor(precisionOf<Real>);
      row.with(rate, perSecond(work, row)).with(metric::error, error);
    });
  }
};

// Random, with a diagonal just heavy enough for Gauss-Seidel to converge.
template <class Real>
struct LinearSystem {
  std::vector<Real> entries, x, c;
  AffineMap<Real> map;

  LinearSystem(int triples, std::uint64_t seed)
      : entries(randomValues<Real>(DenseMatrix<Real>::entriesFor(triples), -1, 1, seed)),
        x(randomValues<Real>(3 * triples, -1, 1, seed + 1)),
        c(randomValues<Real>(3 * triples, -1, 1, seed + 2)),
        map{{entries.data(), triples},
            reinterpret_cast<Vec3<Real>*>(x.data()),
            reinterpret_cast<Vec3<Real>*>(c.data()),
            nullptr} {
    for (int i = 0; i < 3 * triples; ++i)
      map.matrix.row(i)[i] = static_cast<Real>(2 * std::sqrt(3 * triples));
  }
};

// Benchmarks a Gauss-Seidel sweep if `sweeps`, and otherwise the matrix-vector product.
template <class Real>
void runOnSystem(Runner& runner, const std::vector<const Platform*>& platforms, int triples,
                 bool sweeps) {
  if (!runner.wants("precision", nameOf(precisionOf<Real>))) return;
  const LinearSystem<Real> system(triples, runner.options().seed);
  const AffineMap<Real>& map = system.map;
  std::vector<double> x(system.x.begin(), system.x.end());
  std::vector<double> y(x.size());
  for (int i = 0; i < 3 * triples; ++i) {
    y[i] = rowTimes(map.matrix.row(i), x) + system.c[i];
    if (sweeps) x[i] -= y[i] / map.matrix.row(i)[i];
  }

  const LinalgCase<Real> work{
      runner,
      platforms,
      3 * triples,
      metric::bandwidth,
      9.0 * sizeof(Real) * triples * triples,
      [&](const std::vector<Real>& result) { return relativeError(result, sweeps ? x : y); }};
  const auto onGpu = [&]([[maybe_unused]] const gpu::Device& device,
                         [[maybe_unused]] std::string_view variant) {
    Trial<Real> trial;
    if constexpr (gpu::builtWithCuda)
      trial = sweeps ? gpu::gaussSeidelTrial(device, variant, map)
                     : gpu::vectorProductTrial(device, variant, map);
    return trial;
  };
  if (sweeps)
    return work.run(
        "serial", [&] { return gaussSeidelOnCpu(map); }, {"blocked", gpu::cublasVariant}, onGpu);
  const HostExecutor executor(runner.options().settings.threads);
  work.run(
      "openmp", [&] { return vectorProductOnCpu(map, executor); }, {"warp", gpu::cublasVariant},
      onGpu);
}

// Checks the product by Freivalds's method: C r must equal A (B r) for a random r. That tests every
// entry in O(n²) time.
template <class Real>
void multiplyMatrices(Runner& runner, const std::vector<const Platform*>& platforms, int side) {
  if (!runner.wants("precision", nameOf(precisionOf<Real>))) return;
  const std::uint64_t seed = runner.options().seed;
  const std::vector<Real> a = randomValues<Real>(std::int64_t{side} * side, -1, 1, seed);
  const std::vector<Real> b = randomValues<Real>(std::int64_t{side} * side, -1, 1, seed + 1);
  const std::vector<double> r = randomValues<double>(side, -1, 1, seed + 2);
  const std::vector<double> exact = productWith(a, productWith(b, r));
  const int threads = runner.threads();
  const double flops = 2 * std::pow(side, 3);

  const LinalgCase<Real> work{
      runner, platforms,
      side,   metric::flops,
      flops,  [&](const std::vector<Real>& c) { return relativeError(productWith(c, r), exact); }};
  work.run(
      "openmp",
      [&] {
        // Estimate three products, at a pessimistic 4 GFLOP/s per thread.
        runner.requirePatienceFor(3 * flops / 4e6 / threads);
        return matrixProductOnCpu(a.data(), b.data(), side, threads);
      },
      {"naive", "tiled", "register-tiled", gpu::cublasVariant},
      [&]([[maybe_unused]] const gpu::Device& device, [[maybe_unused]] std::string_view variant) {
        Trial<Real> trial;
        if constexpr (gpu::builtWithCuda)
          trial = gpu::matrixProductTrial(device, variant, a.data(), b.data(), side);
        return trial;
      });
}

// Uses the sizes of the prox suite's matrices, plus one that is not a multiple of a block size.
void runOnSystems(Runner& runner, bool sweeps) {
  const std::vector<const Platform*> platforms = runner.useAll();
  for (const int triples : runner.quick() ? std::vector{101, 1024} : std::vector{101, 1024, 4000}) {
    runOnSystem<float>(runner, platforms, triples, sweeps);
    runOnSystem<double>(runner, platforms, triples, sweeps);
  }
  runner.addSpeedUpsOver(gpu::cublasVariant, metric::overCublas);
}

}  // namespace

void runLinalg(Runner& runner) {
  runner.begin(
      {"linalg",
       "matrix-vector",
       "Matrix times vector",
       "y = A x + c by the kernel behind jor, by the matrix's side. A small A stays in cache.",
       {{&metric::bandwidth, &metric::size}}});
  runOnSystems(runner, false);

  runner.begin({"linalg",
                "matrix-product",
                "Matrix times matrix",
                "C = A B, by the matrices' side. In double, cuBLAS may use tensor cores.",
                {{&metric::flops, &metric::size}}});
  const std::vector<const Platform*> platforms = runner.useAll();
  for (const int side : runner.quick() ? std::vector{200, 512} : std::vector{256, 1024, 4096}) {
    multiplyMatrices<float>(runner, platforms, side);
    multiplyMatrices<double>(runner, platforms, side);
  }
  runner.addSpeedUpsOver(gpu::cublasVariant, metric::overCublas);

  runner.begin({"linalg",
                "gauss-seidel",
                "A Gauss-Seidel sweep",
                "One linear sweep, by the matrix's side: sor's scheme without the projection, and "
                "cuBLAS's triangular product and solve.",
                {{&metric::medianMs, &metric::size}}});
  runOnSystems(runner, true);
}

}  // namespace lockstep::bench
