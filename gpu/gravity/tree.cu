// `tree`: approximates distant bodies by multipole expansions. The tree is rebuilt for each force
// computation, by code shared with the CPU (sim/tree). Then one warp traverses it for each bundle
// of groups (tree_bundles.cuh), and one goes on from there for each group: through the far cells
// (tree_walk.cuh), and over the near bodies (tree_near.cuh).
#include "gpu/gravity/force_kernel.cuh"
#include "gpu/gravity/tree_bundles.cuh"
#include "gpu/gravity/tree_near.cuh"
#include "gpu/runtime/device_executor.cuh"
#include "sim/tree/cell_marks.hpp"
#include "sim/tree/tree_store.hpp"

namespace lockstep::gpu {

template <class Real>
struct TreeWork {
  tree::Tree<Real> tree;
  tree::OpeningCriterion<Real> opening;
  Bundles<Real> bundles;
};

// A warp's shared memory.
template <class Real>
struct GroupLists {
  SourceTile<Real> tile;
  WalkLists walk;
};

// The acceleration, or the potential in x, that an expansion about a group gives at a position.
template <bool potential, class Real, class Around>
__device__ Vec3<Real> fieldOf(const tree::LocalExpansion<Real>& local, const Around& around,
                              Vec3<Real> position) {
  const Vec3<Real> offset = inverseOrZero(around.radius) * (position - around.center);
  if constexpr (potential) return {potentialAt(local, around.radius, offset), 0, 0};
  return accelerationAt(local, offset);
}

template <class Real, bool potential>
__device__ __forceinline__ void walkGroup(const TreeWork<Real>& work, int index, SourceRun targets,
                                          int lane, GroupLists<Real>& lists) {
  using tree::OpeningDecision;
  const tree::Tree<Real>& tree = work.tree;
  const tree::Group<Real> group = tree.groups[index];
  const Bundle<Real>& bundle = work.bundles.all[work.bundles.ofGroup[index]];
  const int place = targets.first + lesser(lane, targets.count - 1);
  Vec3<Real> sum = fieldOf<potential>(bundle.local, bundle, tree.bodies[place].xyz());

  WarpWalk<Real> walk(tree, group, bundle.cells, bundle.cellCount, lane, lists.walk);
  __syncwarp();
  if (lane == 0) lists.walk.near[0] = {group.first, group.count};
  // Nearly always one pass. The far and the near field take turns, so that they share registers.
  for (int nearCount = 1; !walk.done(); nearCount = 0) {
    const tree::LocalExpansion<Real> local =
        walk.advance(nearCount, [&](const tree::Cell<Real>& cell, int cellIndex) -> CellFate {
          const OpeningDecision verdict = work.opening.judge(tree, group, cell, cellIndex);
          CellFate fate{verdict == OpeningDecision::open, verdict == OpeningDecision::expand};
          if (verdict == OpeningDecision::sum) fate.near = {cell.first, cell.count};
          if (verdict == OpeningDecision::point) fate.near = {~cellIndex, 1};
          return fate;
        });
    sum += fieldOf<potential>(local, group, tree.bodies[place].xyz());
    sum +=
        NearField<Real, potential>{tree, targets, lane, lists.tile}.sum(lists.walk.near, nearCount);
  }

  if (lane >= targets.count) return;
  if constexpr (potential) {
    tree.storePotential(place, sum.x);
  } else {
    tree.problem.store(tree.bodyAt[place], sum);
  }
}

// The traversal is bound by memory latency, so a fifth warp for each scheduler gains more than a
// few spilled registers lose. The potential and double precision would spill too many.
template <class Real, bool potential>
constexpr int residentWalkers = sizeof(Real) == 8 ? 256
                                : potential       ? 512
                                                  : 640;

// The shuffle tells the compiler that the value is warp-uniform, so branches on it do not diverge.
__device__ inline int warpInBlock() { return __shfl_sync(allLanes, threadIdx.x / lanesPerWarp, 0); }

template <class Real>
__global__ void __launch_bounds__(residentWalkers<Real, true>, 1)
    walkBundles(const __grid_constant__ TreeWork<Real> work, const StepStatus* status) {
  __shared__ WalkLists lists;
  if (status->halted == 0)
    work.bundles.walk(work.tree, work.opening, blockIdx.x, threadIdx.x, lists);
}

// Only the device knows the number of groups, so the launch overestimates it and the loop covers
// any excess. Most warps then take one group, and the hardware's block scheduler balances the load.
template <class Real, bool potential>
__global__ void __launch_bounds__(residentWalkers<Real, potential>, 1)
    walkGroups(const __grid_constant__ TreeWork<Real> work, int firstBlock, int blocks,
               const StepStatus* status) {
  if (status->halted != 0) return;
  const int warps = blockDim.x / lanesPerWarp;
  const int warp = warpInBlock();
  for (int index = (firstBlock + blockIdx.x) * warps + warp; index < work.tree.counts->groups;
       index += blocks * warps) {
    const tree::Group<Real>& group = work.tree.groups[index];
    if (areIdle(work.tree, {group.first, group.count}, threadIdx.x % lanesPerWarp)) continue;
    for (int first = 0; first < group.count; first += lanesPerWarp) {
      walkGroup<Real, potential>(
          work, index, {group.first + first, lesser(group.count - first, int{lanesPerWarp})},
          threadIdx.x % lanesPerWarp, sharedArray<GroupLists<Real>>()[warp]);
    }
  }
}

template <class Real>
class TreeLauncher final : public TreeKernel<Real> {
 public:
  explicit TreeLauncher(const ForceSetup<Real>& setup)
      : setup_(setup),
        store_(*setup.executor, setup.problem, lanesPerWarp),
        work_{store_.tree(),
              {setup.theta, setup.problem.count},
              {setup.problem.count / Bundles<Real>::fewest + 1}} {
    Bundles<Real>& bundles = work_.bundles;
    arena_.allocate(bundles.count, bundles.all);
    arena_.allocate(store_.mostGroups(), bundles.ofGroup);
    check(cudaMemsetAsync(bundles.all, 0, bundles.count * sizeof *bundles.all, setup.stream));
  }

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
    const TreeWork<Real> work = work_;
    setup_.executor->forEach(store_.mostGroups(),
                             [=] __device__(int group) { work.bundles.assign(work.tree, group); });
    if (const int bundles = work.bundles.count - 1; bundles > 0) {
      launchOf(walkBundles<Real>, bundles, lanesPerWarp, 0, setup_.multiprocessors)
          .run(setup_.stream, work, setup_.status);
    }
    return true;
  }

  bool collect() override { return false; }

  void launchBlocks(int first, int count, cudaStream_t stream) override {
    launch(walkGroups<Real, false>, first, count, stream);
  }

  void computePotentials(int launches) override {
    prepare();
    const int each = divideRoundingUp(blocks(), launches);
    for (int first = 0; first < blocks(); first += each)
      launch(walkGroups<Real, true>, first, std::min(each, blocks() - first), setup_.stream);
  }

  std::vector<CellMark> cells(const DisplayMapping& mapping, CellChoice choice) override {
    return tree::cellMarks(*setup_.executor, store_.tree(), mapping, choice);
  }

  [[nodiscard]] std::optional<KernelFacts> facts(bool) const override { return std::nullopt; }

  [[nodiscard]] std::string symbol(bool) const override {
    return launchOf(walkGroups<Real, false>, 1, 1, 0, 1).symbol();
  }

 private:
  template <class Kernel>
  void launch(Kernel kernel, int first, int count, cudaStream_t stream) const {
    launchOf(kernel, count, setup_.blockSize,
             setup_.blockSize / lanesPerWarp * sizeof(GroupLists<Real>), setup_.multiprocessors)
        .run(stream, work_, first, blocks(), setup_.status);
  }

  ForceSetup<Real> setup_;
  tree::TreeStore<Real, DeviceExecutor> store_;
  Arena<DeviceExecutor> arena_;
  TreeWork<Real> work_;
};

template <class Real>
std::unique_ptr<ForceKernel<Real>> makeTreeKernel(const ForceSetup<Real>& setup) {
  return std::make_unique<TreeLauncher<Real>>(setup);
}

template std::unique_ptr<ForceKernel<float>> makeTreeKernel(const ForceSetup<float>&);
template std::unique_ptr<ForceKernel<double>> makeTreeKernel(const ForceSetup<double>&);

}  // namespace lockstep::gpu
