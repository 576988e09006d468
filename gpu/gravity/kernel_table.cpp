#include "gpu/gravity/kernel_table.hpp"

#include <array>

#include "sim/core/user_kernel.hpp"
#include "sim/device/force_problem.hpp"

namespace lockstep::gpu {

// clang-format off
template <class, SofteningLaw> struct Naive;
template <class, SofteningLaw> struct Soa;
template <class, SofteningLaw> struct Tiled;
template <class, SofteningLaw> struct Unrolled;
template <class, SofteningLaw> struct Blocked;
template <class, SofteningLaw> struct Symmetric;
template <class, SofteningLaw> struct General;
// clang-format on

namespace {

template <template <class, SofteningLaw> class DirectKernel>
constexpr PerPrecision<KernelFactory> directKernel{
    ifBuilt<&makeForceKernel<DirectKernel, float>>(),
    ifBuilt<&makeForceKernel<DirectKernel, double>>()};

constexpr std::array<KernelRow, 12> table{{
    {.variant =
         {"roundtrip",
          "Forces on the GPU, positions moved on the host, and copies both ways every step."},
     .make = directKernel<Naive>,
     .mover = Mover::host},
    {.variant = {"naive", "A thread a body, reading an array of structs from global memory."},
     .make = directKernel<Naive>},
    {.variant = {"soa",
                 "An array for each coordinate, so that one load fetches four sources' values."},
     .make = directKernel<Soa>,
     .scratchBytesPerBody = 32},
    {.variant = {"tiled",
                 "A block loads a tile of sources into shared memory once, for all its threads."},
     .make = directKernel<Tiled>},
    {.variant = {"unrolled", "The tile's loop unrolled, so that few instructions go to counting."},
     .make = directKernel<Unrolled>},
    {.variant = {"blocked",
                 "Four targets a thread, and the sources split across blocks to fill the chip."},
     .make = directKernel<Blocked>,
     .blockSizes = fourTargetsPerThread,
     .scratchBytesPerBody = 128},
    {.variant = {"symmetric",
                 "Each pair once, for both bodies, summed with integers so that results repeat."},
     .make = directKernel<Symmetric>,
     .blockSizes = wholeWarps,
     .scratchBytesPerBody = 384},
    {.variant = {"tensor", "Distant pairs as products of small matrices, on the tensor cores."},
     .make = {ifBuilt<&makeTensorKernel>(), directKernel<Symmetric>.forDouble},
     .blockSizes = oneWarpOnly,
     .scratchBytesPerBody = 440,
     .sorts = true},
    {.variant = {"general",
                 "Tiles of only the bodies that have mass, each with its own softening."},
     .make = directKernel<General>,
     .takesSeveralSoftenings = true},
    {.variant = treeVariant,
     .make = {ifBuilt<&makeTreeKernel<float>>(), ifBuilt<&makeTreeKernel<double>>()},
     .blockSizes = warpPerGroup,
     .takesSeveralSoftenings = true,
     .sorts = true},
    {.variant = {pingpongKernel,
                 "A whole step in one kernel, from one buffer to another, which then swap."},
     .make = directKernel<Tiled>,
     .mover = Mover::forceKernelBetweenBuffers},
    {.variant =
         {racyKernel,
          "A whole step in one kernel, in place: wrong, since blocks read what others write."},
     .make = directKernel<Tiled>,
     .mover = Mover::forceKernelInPlace},
}};

}  // namespace

std::span<const KernelRow> cudaKernels() { return table; }

KernelRow cudaKernelFor(const Settings& resolved) {
  const UserKernel* const user = resolved.userKernel.get();
  if (user == nullptr) return rowNamed(cudaKernels(), resolved.kernel);
  return {.variant = {user->name, user->summary},
          .blockSizes = {user->shape.ownOrUsualBlockSize(), 1, user->largestBlock, 0},
          .scratchBytesPerBody = 2 * sizeof(Vec4f)};
}

// The choice uses fixed thresholds and not timings, so that a run is reproducible. They are the
// crossover points that `lockstep bench gravity` shows.
std::string_view fastestKernel(const Device& device, const Workload& workload,
                               const Settings& settings, bool fused) {
  const int bodies = workload.bodies;
  if (hasSeveralSoftenings(settings, workload) || 2 * workload.massless > bodies) return "general";
  const auto suits = [&](std::string_view name) {
    return rowNamed(cudaKernels(), name).suits(settings, fused);
  };
  if (settings.precision == Precision::float32 && device.hasFastTensorCores() &&
      bodies >= 500 * device.multiprocessors && suits("tensor"))
    return "tensor";
  const double pairsPerMultiprocessor = 0.5 * bodies * bodies / device.strength(settings.precision);
  if (pairsPerMultiprocessor >= 8e4 && suits("symmetric")) return "symmetric";
  return bodies > 256 && suits("blocked") ? "blocked" : "unrolled";
}

}  // namespace lockstep::gpu
