#include "sim/hermite/block_loop.hpp"

#include "sim/core/host_executor.hpp"
#include "sim/hermite/source_columns.hpp"

namespace lockstep::hermite {
namespace {

class CpuBlockLoop final : public BlockLoop {
 public:
  CpuBlockLoop(HostExecutor& executor, int sources) : executor_(executor), sources_(sources) {}

  bool run(const StarSystem& system, Schedule& schedule) override {
    constexpr double pairsPerRun = 1e8;
    constexpr double pairsPerPrediction = 20;
    for (double pairs = 0; pairs < pairsPerRun && schedule.phase != Schedule::Phase::done;) {
      const int targets = takeBlock(system, schedule);
      if (system.status->faulted()) return false;
      schedule.advance(next_, targets);
      pairs += 1.0 * targets * system.sourceCount + pairsPerPrediction * system.count;
    }
    return true;
  }

 private:
  // Waking the threads costs more than a short loop does.
  template <class Task>
  void share(int count, bool isLong, Task task) const {
    if (!isLong || executor_.threads() == 1) {
      for (int i = 0; i < count; ++i) task(i);
      return;
    }
#pragma omp parallel for num_threads(executor_.threads())
    for (int i = 0; i < count; ++i) task(i);
  }

  // Returns its number of targets.
  int takeBlock(const StarSystem& system, const Schedule& now) {
    next_ = ticksPerStep;
    due_.clear();
    int targets = 0;
    for (int star = 0; star < system.count; ++star) {
      const auto [own, until] = system.dutyOf(star, now);
      next_ = std::min(next_, until);
      if (own > 0) due_.push_back(star);
      targets += own;
    }
    if (due_.empty()) return 0;
    share(system.sourceCount, system.sourceCount > 4000,
          [&](int star) { sources_.set(star, system.sourceAt(star, now.time)); });

    const Cancellation cancellation;
    const bool isHuge = 1.0 * targets * system.sourceCount > 1e8;
    ends_.resize(due_.size());
    share(static_cast<int>(due_.size()), targets * (system.sourceCount + 500.0) > 4e4, [&](int i) {
      if (isHuge && cancellation.wanted()) return system.status->raise(Fault::stopped);
      std::array<Source, 2> places{};
      std::array<Surroundings, 2> found;
      system.writeTargets(due_[i], now.time, places.data());
      for (int k = 0; k < system.dutyOf(due_[i], now).targets; ++k)
        found[k] = sources_.surroundingsOf(places[k]);
      ends_[i] = system.correct(due_[i], now, found.data());
    });
    next_ = std::min(next_, std::ranges::min(ends_));
    for (const int star : due_) system.joinSuitor(star);
    return targets;
  }

  HostExecutor& executor_;
  SourceColumns sources_;
  std::vector<int> due_;
  std::vector<Ticks> ends_;
  Ticks next_ = ticksPerStep;
};

}  // namespace

std::unique_ptr<BlockLoop> makeBlockLoop(HostExecutor& executor, int /*stars*/, int sources) {
  return std::make_unique<CpuBlockLoop>(executor, sources);
}

}  // namespace lockstep::hermite
