// `hermite`'s loop over the blocks, as one cooperative kernel. A block takes a few microseconds,
// and a launch for each of its three stages would take longer than their work. So grid barriers
// part the stages, and every thread follows the schedule for itself.
#include <cooperative_groups.h>

#include "gpu/stars/block_forces.cuh"
#include "gpu/stars/block_loop.cuh"
#include "sim/core/arena.hpp"

namespace lockstep::gpu {

using hermite::Schedule;
using hermite::Ticks;

// What the threads tell each other in a block. Even and odd blocks each have their own, so that one
// can be cleared while the other is in use.
struct alignas(128) BlockCounters {
  int targets = 0;
  int hasSuitors = 0;
  std::uint64_t next = hermite::ticksPerStep;
};

struct BlockControl {
  BlockCounters counters[2];
  Schedule schedule;
  bool failed = false;
};

struct BlockWork {
  static constexpr int threads = 512;
  // A larger block is taken in parts, so that the slices' sums stay in the L2 cache.
  static constexpr int mostTargets = 16896;

  hermite::StarSystem system;
  hermite::Source* sources;
  hermite::Source* targets;  // in no order, which no result depends on
  int* starOfTarget;         // noStar for a pair's second
  BlockForces forces;
  BlockControl* control;
  double pairsPerLaunch;

  static __device__ int lane() { return threadIdx.x % lanesPerWarp; }
  static __device__ int warps() { return gridDim.x * (threads / lanesPerWarp); }
  // Few items are spread over all the multiprocessors.
  static __device__ int spreadWarp() { return threadIdx.x / lanesPerWarp * gridDim.x + blockIdx.x; }
  static __device__ int spreadThread() { return spreadWarp() * lanesPerWarp + lane(); }

  static __device__ void offer(BlockCounters& counters, Ticks end) {
    end = reduceWarp(end, lesser<Ticks>);
    if (lane() == 0 && end < hermite::ticksPerStep) atomicMinimum(counters.next, end);
  }

  __device__ __forceinline__ void predict(const Schedule& now, BlockCounters& counters) const {
    Ticks until = hermite::ticksPerStep;
    for (int star = spreadThread(); star < system.count; star += gridDim.x * threads) {
      const hermite::StarSystem::Duty duty = system.dutyOf(star, now);
      until = lesser(until, duty.until);
      const int slot = duty.targets > 0 ? atomicAdd(&counters.targets, duty.targets) : 0;
      if (star < system.sourceCount) sources[star] = system.sourceAt(star, now.time);
      if (duty.targets == 0) continue;
      system.writeTargets(star, now.time, targets + slot);
      starOfTarget[slot] = star;
      if (duty.targets == 2) starOfTarget[slot + 1] = hermite::noStar;
    }
    // Later on, no waiting star's step ends before the shortest that a block begins.
    if (now.phase == Schedule::Phase::findingTides) offer(counters, until);
  }

  __device__ __forceinline__ void sumForces(int first, int count, const Slicing& slicing) const {
    const int items = slicing.tiles * slicing.slices;
    const int warp =
        2 * items <= warps() ? spreadWarp() : (blockIdx.x * threads + threadIdx.x) / lanesPerWarp;
    for (int item = warp; item < items; item += warps())
      forces.sumItem(targets + first, count, slicing, item, lane());
  }

  // A warp adds up a target's slices, unless they are few.
  __device__ __forceinline__ void correct(int first, int count, const Slicing& slicing,
                                          const Schedule& now, BlockCounters& counters) const {
    const int lanes = slicing.slices > 8 ? lanesPerWarp : 1;
    Ticks end = hermite::ticksPerStep;
    for (int target = spreadThread() / lanes; target < count;
         target += gridDim.x * threads / lanes) {
      const int star = starOfTarget[first + target];
      hermite::Surroundings found[2];
      found[0] = forces.total(target, slicing, lane() % lanes, lanes);
      if (star == hermite::noStar) continue;
      if (system.stars[star].partner != hermite::noStar)
        found[1] = forces.total(target + 1, slicing, lane() % lanes, lanes);
      // The others must have read the star before the first lane changes it.
      if (lanes > 1) __syncwarp();
      if (lane() % lanes != 0) continue;
      end = lesser(end, system.correct(star, now, found));
      if (system.stars[star].suitor > star) counters.hasSuitors = 1;
    }
    __syncwarp();
    offer(counters, end);
  }

  __device__ __forceinline__ void join(int count) const {
    for (int target = spreadThread(); target < count; target += gridDim.x * threads) {
      if (starOfTarget[target] != hermite::noStar) system.joinSuitor(starOfTarget[target]);
    }
  }
};

__global__ void __launch_bounds__(BlockWork::threads, 1)
    takeBlocks(const __grid_constant__ BlockWork work, Schedule now) {
  const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  // The barriers of a block take about as long as this many pairs.
  constexpr double pairsInBarriers = 1e7;
  double pairs = 0;
  bool failed = false;
  for (int parity = 0; now.phase != Schedule::Phase::done && !failed && pairs < work.pairsPerLaunch;
       parity ^= 1) {
    BlockCounters& counters = work.control->counters[parity];
    work.predict(now, counters);
    grid.sync();
    const int count = counters.targets;
    if (grid.thread_rank() == 0) work.control->counters[parity ^ 1] = {};
    for (int first = 0; first < count; first += BlockWork::mostTargets) {
      // A part's last target may be the first of a pair.
      const int summed = min(count - first, BlockWork::mostTargets + 1);
      const Slicing slicing(summed, work.system.sourceCount, BlockWork::warps());
      work.sumForces(first, summed, slicing);
      grid.sync();
      work.correct(first, min(summed, BlockWork::mostTargets), slicing, now, counters);
      grid.sync();
    }
    const auto next = static_cast<Ticks>(counters.next);
    failed = work.system.status->faulted();
    // An empty block needs the barrier too, so that all have read the counters before they go.
    if (counters.hasSuitors != 0 || count == 0) {
      work.join(count);
      grid.sync();
    }
    now.advance(next, count);
    pairs += 1.0 * count * work.system.sourceCount + pairsInBarriers;
  }
  if (grid.thread_rank() != 0) return;
  work.control->schedule = now;
  work.control->failed = failed;
}

class DeviceBlockLoop final : public hermite::BlockLoop {
 public:
  DeviceBlockLoop(DeviceExecutor& executor, int stars, int sources)
      : executor_(executor),
        launch_(launchOf(takeBlocks, divideRoundingUp(stars, int{lanesPerWarp}), BlockWork::threads,
                         0, executor.device().multiprocessors)
                    .limitedToResident()) {
    // See Slicing: its last round of warps may add to the fewest slices.
    const std::size_t targets =
        std::min(stars, BlockWork::mostTargets + 1) + Slicing::targetsPerWarp;
    const std::size_t warps = launch_.blocks * (BlockWork::threads / lanesPerWarp);
    arena_.allocate(targets * (sources / Slicing::longest + 1) + warps * Slicing::targetsPerWarp,
                    work_.forces.sums);
    arena_.allocate(sources, work_.sources);
    arena_.allocate(stars, work_.targets, work_.starOfTarget);
    arena_.allocate(1, work_.control);
    work_.forces.sources = work_.sources;
    work_.forces.sourceCount = sources;
    work_.pairsPerLaunch = executor.device().interactionsPerLaunch(Precision::float32) / 4;
  }

  bool run(const hermite::StarSystem& system, Schedule& schedule) override {
    work_.system = system;
    executor_.upload(work_.control, std::vector<BlockControl>(1));
    launch_.runCooperatively(executor_.stream(), work_, schedule);
    const BlockControl control = executor_.download(work_.control, 1).front();
    schedule = control.schedule;
    return !control.failed;
  }

 private:
  DeviceExecutor& executor_;
  Launch<BlockWork, Schedule> launch_;
  Arena<DeviceExecutor> arena_;
  BlockWork work_{};
};

std::unique_ptr<hermite::BlockLoop> makeBlockLoop(DeviceExecutor& executor, int stars,
                                                  int sources) {
  return std::make_unique<DeviceBlockLoop>(executor, stars, sources);
}

}  // namespace lockstep::gpu
