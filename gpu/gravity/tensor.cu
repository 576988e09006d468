// `tensor`: `symmetric` with most of its arithmetic on the tensor cores, which multiply small
// matrices of 16-bit numbers. Every pair is still computed.
//
// The squared distances between 16 targets and 16 sources are a matrix product. So are the sums of
// the forces on either side. A pair is left with a square root, two products and half a conversion,
// where `symmetric` spends 17 instructions. The square roots then set the limit.
//
// The difficulty is accuracy, since a product's inputs have only 11 bits.
//   - The bodies are sorted into compact groups (curve_groups.cuh), and a warp measures all
//     positions from the centre of its own group (tensor_pairs.cuh).
//   - A tile of sources that is near the group, or in which one force stands out, is put off. The
//     warp meets those tiles afterwards in ordinary arithmetic (pairs_once.cuh).
//
// In double precision this is `symmetric`. Products of doubles are only twice as fast on the tensor
// cores, and cannot run beside the ordinary arithmetic, so they would gain almost nothing.
#include "gpu/gravity/direct_kernel.cuh"
#include "gpu/gravity/exact_sum.cuh"
#include "gpu/gravity/pairs_once.cuh"
#include "gpu/gravity/tensor_pairs.cuh"

namespace lockstep::gpu {

template <SofteningLaw law>
struct TensorKernel {
  static constexpr BlockSizes sizes = oneWarpOnly;
  static constexpr int residentThreads = 512;
  static constexpr int tilesPerGroup = 4;
  static constexpr int lanes = lanesPerWarp;
  using Run = typename Meetings<tilesPerGroup>::Run;
  using TileMask = std::uint64_t;  // a bit for each step of a run
  static constexpr int mostSteps = 64;

  ForceProblem<float> problem;
  CurveGroups<tilesPerGroup> sorted;
  Meetings<tilesPerGroup> meetings;
  ExactSums sums;  // by place along the curve

  TensorKernel(const ForceSetup<float>& setup, DeviceArena& arena)
      : problem(setup.problem),
        sorted(problem, arena),
        meetings(problem.count, setup.multiprocessors),
        sums(sorted.count * sorted.groupSize, arena, setup.stream) {}

  __device__ void run(int block) const {
    const Run whole = meetings.run(block);
    for (int first = whole.firstStep; first < whole.endStep; first += mostSteps) {
      const Run run{whole.ownTile, first, min(first + mostSteps, whole.endStep)};
      TileMask putOff = ~TileMask{} >> (mostSteps - (run.endStep - first));
      if constexpr (hasTensorCores) putOff = meetOnTensorCores(run, threadIdx.x);
      if (putOff != 0) meetInOrdinaryArithmetic(run, putOff, threadIdx.x);
    }
  }

  // Returns the tiles that it left out.
  __device__ __forceinline__ TileMask meetOnTensorCores(const Run& run, int lane) const {
    __shared__ FragmentExchange exchange;
    const CurveGroup group = sorted.groups[run.ownTile / tilesPerGroup];
    TensorPairs<tilesPerGroup> pairs(group, sorted.bodies, run.ownTile * lanes, lane, exchange);
    // Beyond its support, the spline is Newton's law.
    const bool spline = law == SofteningLaw::spline;
    const float reach = spline ? group.radius + std::sqrt(splineSupport2(problem.softening2)) : 0;

    // Each tile is loaded while the one before it is met.
    struct Loaded {
      int place;
      Vec4f body;
      float acceleration;
    };
    const auto load = [&](int step) {
      const int tile = meetings.tileAt(run, step);
      const int place = tile * lanes + lane;
      return Loaded{place, sorted.bodies[place], sorted.groups[tile / tilesPerGroup].acceleration};
    };
    TileMask putOff = 0;
    Loaded next = load(run.firstStep);
    for (int step = run.firstStep; step < run.endStep; ++step) {
      const auto [place, body, acceleration] = next;
      next = load(step + 1);
      const SourceView source(body, place, group, spline ? 0 : problem.softening2);
      const bool safe = source.isSafe(group, acceleration) &&
                        (!spline || reach * reach * source.inverse2 < 0.99F);
      if (!__all_sync(allLanes, safe)) {
        putOff |= TileMask{1} << (step - run.firstStep);
        continue;
      }
      const Vec3<float> reaction = pairs.meetTile(source);
      if (!meetings.isMutual(step)) sums.add(place, reaction);
    }
    if (countBits(putOff) < run.endStep - run.firstStep) {
      pairs.finish(group, sorted.bodies, run.ownTile * lanes,
                   [&](int place, Vec3<float> acceleration) { sums.add(place, acceleration); });
    }
    return putOff;
  }

  __device__ __forceinline__ void meetInOrdinaryArithmetic(const Run& run, TileMask tiles,
                                                           int lane) const {
    __shared__ RingSource<float> ring[2 * lanes];
    Vec3<float> totals[tilesPerGroup]{};
    Vec4f target[tilesPerGroup];
#pragma unroll
    for (int k = 0; k < tilesPerGroup; ++k)
      target[k] = sorted.bodies[(run.ownTile + k) * lanes + lane];
    for (; tiles != 0; tiles &= tiles - 1) {
      const int step = run.firstStep + __ffsll(static_cast<long long>(tiles)) - 1;
      const int place = meetings.tileAt(run, step) * lanes + lane;
      Vec3<float> sumsOfTile[tilesPerGroup]{};
      const Vec3<float> reaction = PairRing<float, law, tilesPerGroup, 2, true>::meetTile(
          target, sumsOfTile, sorted.bodies[place], problem.softening2, lane, ring);
      if (!meetings.isMutual(step)) sums.add(place, -reaction);
        // Near forces are large and cancel, so a long sum of them would lose digits.
#pragma unroll
      for (int k = 0; k < tilesPerGroup; ++k) totals[k] += sumsOfTile[k];
    }
#pragma unroll
    for (int k = 0; k < tilesPerGroup; ++k) sums.add((run.ownTile + k) * lanes + lane, totals[k]);
  }
};

template <SofteningLaw law>
class TensorLauncher final : public ForceKernel<float> {
 public:
  explicit TensorLauncher(const ForceSetup<float>& setup) : setup_(setup), kernel_(setup, arena_) {}

  [[nodiscard]] int blocks() const override { return kernel_.meetings.runs; }
  [[nodiscard]] double interactions() const override { return std::pow(setup_.problem.count, 2); }

  bool prepare() override {
    kernel_.sorted.enqueue(*setup_.executor);
    return true;
  }

  void launchBlocks(int first, int count, cudaStream_t stream) override {
    shaped(count).run(stream, kernel_, first, setup_.status);
  }

  bool collect() override {
    const TensorKernel<law> kernel = kernel_;
    setup_.executor->forEach(setup_.problem.count, [=] __device__(int place) {
      kernel.problem.store(kernel.sorted.bodyAt[place],
                           kernel.sums.take(place).template as<float>());
    });
    return true;
  }

  // It is credited with the operations that `symmetric` would need, so that the two compare.
  [[nodiscard]] std::optional<KernelFacts> facts(bool) const override {
    return Work{2.5 * kernel_.meetings.bodiesLoaded(), flopsPerSharedInteraction}.facts<float>(
        setup_.problem.count, shaped(blocks()).facts());
  }

  [[nodiscard]] std::string symbol(bool) const override { return shaped(1).symbol(); }

 private:
  [[nodiscard]] auto shaped(int blocks) const {
    return launchOf(forceBlocks<float, TensorKernel<law>>, blocks, lanesPerWarp, 0,
                    setup_.multiprocessors);
  }

  ForceSetup<float> setup_;
  DeviceArena arena_;
  TensorKernel<law> kernel_;
};

std::unique_ptr<ForceKernel<float>> makeTensorKernel(const ForceSetup<float>& setup) {
  if (setup.problem.law == SofteningLaw::plummer)
    return std::make_unique<TensorLauncher<SofteningLaw::plummer>>(setup);
  return std::make_unique<TensorLauncher<SofteningLaw::spline>>(setup);
}

}  // namespace lockstep::gpu
