// `tree`: approximates distant bodies by multipole expansions. The tree is rebuilt for each force
// computation, by code shared with the CPU (sim/tree), and then one warp traverses it for each
// group of bodies (tree_walk.cuh).
#include "gpu/gravity/force_kernel.cuh"
#include "gpu/gravity/tree_walk.cuh"
#include "gpu/runtime/device_executor.cuh"
#include "sim/tree/cell_marks.hpp"
#include "sim/tree/tree_store.hpp"

namespace lockstep::gpu {

// The traversal is bound by memory latency, so a fifth warp for each scheduler gains more than a
// few spilled registers lose. The potential and double precision would spill too many.
template <class Real, bool potential>
constexpr int residentWalkers = sizeof(Real) == 8 ? 256
                                : potential       ? 512
                                                  : 640;

// Only the device knows the number of groups, so the launch overestimates it and the loop covers
// any excess. Most warps then take one group, and the hardware's block scheduler balances the load.
template <class Real, bool potential>
__global__ void __launch_bounds__(residentWalkers<Real, potential>, 1)
    walkGroups(const __grid_constant__ tree::Tree<Real> tree,
               const __grid_constant__ tree::OpeningCriterion<Real> opening, int firstBlock,
               int blocks, const StepStatus* status) {
  if (status->halted != 0) return;
  const int warps = blockDim.x / lanesPerWarp;
  // The shuffle tells the compiler that the value is warp-uniform, so branches on it do not
  // diverge.
  const int warp = __shfl_sync(allLanes, threadIdx.x / lanesPerWarp, 0);
  WalkLists<Real>& lists = sharedArray<WalkLists<Real>>()[warp];
  for (int index = (firstBlock + blockIdx.x) * warps + warp; index < tree.counts->groups;
       index += blocks * warps) {
    const tree::Group<Real> group = tree.groups[index];
    for (int first = 0; first < group.count; first += lanesPerWarp)
      WarpWalk<Real, potential>(tree, opening, group, first, threadIdx.x % lanesPerWarp, lists)
          .run();
  }
}

template <class Real>
class TreeLauncher final : public TreeKernel<Real> {
 public:
  explicit TreeLauncher(const ForceSetup<Real>& setup)
      : setup_(setup), store_(*setup.executor, setup.problem, lanesPerWarp) {}

  [[nodiscard]] int blocks() const override {
    constexpr int smallGroup = 18;
    return divideRoundingUp(setup_.problem.count, smallGroup * setup_.blockSize / lanesPerWarp);
  }

  // A body's work grows with the volume within which cells are opened, which is proportional to
  // θ⁻³.
  [[nodiscard]] double interactions() const override {
    const double count = setup_.problem.count;
    return count * std::min(count, 1000 / std::pow(setup_.theta, 3));
  }

  bool prepare() override {
    store_.build();
    return true;
  }

  bool collect() override { return false; }

  void launchBlocks(int first, int count, cudaStream_t stream) override {
    launch(walkGroups<Real, false>, first, count, stream);
  }

  void computePotentials(int launches) override {
    store_.build();
    const int each = divideRoundingUp(blocks(), launches);
    for (int first = 0; first < blocks(); first += each)
      launch(walkGroups<Real, true>, first, std::min(each, blocks() - first), setup_.stream);
  }

  std::vector<CellMark> cells(const DisplayMapping& mapping, int most) override {
    return tree::cellMarks(*setup_.executor, store_.tree(), mapping, most);
  }

  void launchFusedSteps(const ParticleStep<Real>&, const BodyArrays<Real>&, int) override {
    throw std::logic_error("the tree's sort cannot run inside a kernel");
  }

  [[nodiscard]] std::optional<KernelFacts> facts(bool) const override { return std::nullopt; }

  [[nodiscard]] std::string symbol(bool) const override {
    return launchOf(walkGroups<Real, false>, 1, 1, 0, 1).symbol();
  }

 private:
  template <class Kernel>
  void launch(Kernel kernel, int first, int count, cudaStream_t stream) const {
    launchOf(kernel, count, setup_.blockSize,
             setup_.blockSize / lanesPerWarp * sizeof(WalkLists<Real>), setup_.multiprocessors)
        .run(stream, store_.tree(),
             tree::OpeningCriterion<Real>(setup_.theta, setup_.problem.count), first, blocks(),
             setup_.status);
  }

  ForceSetup<Real> setup_;
  tree::TreeStore<Real, DeviceExecutor> store_;
};

template <class Real>
std::unique_ptr<ForceKernel<Real>> makeTreeKernel(const ForceSetup<Real>& setup) {
  return std::make_unique<TreeLauncher<Real>>(setup);
}

template std::unique_ptr<ForceKernel<float>> makeTreeKernel(const ForceSetup<float>&);
template std::unique_ptr<ForceKernel<double>> makeTreeKernel(const ForceSetup<double>&);

}  // namespace lockstep::gpu
