// The forces on the bodies, apart from contact and the uniform field. Mutual gravity comes first
// and sets the accelerations. Each further force adds to them.
#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <utility>

#include "sim/core/scene_data.hpp"
#include "sim/core/state_view.hpp"
#include "sim/core/units/internal_units.hpp"
#include "sim/step/step_parts.hpp"

namespace lockstep {

// When, in the inner step that is under way, forces are computed.
struct ForceMoment {
  double shareOfStep;  // 1 also stands for the present, between two steps
  // How far the velocities lag behind that moment, in the back end's unit of time.
  double velocityLag = 0;
  double stepLength = 0;  // likewise, and 0 between two steps
};

template <class Real>
class Force {
 public:
  virtual ~Force() = default;
  virtual void addTo(const StateView<Real>& state, ForceMoment moment) = 0;
};

// A ForceFunction. The step waits for it, and the bodies travel to the host and back.
template <class Real, class Executor>
class HostForce final : public Force<Real> {
 public:
  // `timeAt` gives the world's time at a share of the inner step with that number.
  using TimeAt = std::function<double(std::int64_t innerStep, double share)>;

  HostForce(ForceFunction function, Executor& executor, const SceneData& scene, const Units& units,
            TimeAt timeAt)
      : function_(std::move(function)),
        executor_(executor),
        scene_(scene),
        units_(units),
        timeAt_(std::move(timeAt)) {}

  void addTo(const StateView<Real>& state, ForceMoment moment) override {
    const StepStatus status = executor_.download(state.status, 1).front();
    if (status.faulted()) return;
    const std::vector<Vec3d> positions = fetch(state.now.position, units_.length);
    std::vector<Vec3d> velocities = fetch(state.now.velocity, units_.velocity());
    if (moment.velocityLag != 0) {
      // Without this estimate, a force that depends on velocity would be of first order only.
      const std::vector<Vec3d> kicks =
          fetch(state.lastGood.acceleration, moment.velocityLag * units_.velocity());
      for (int i = 0; i < state.count; ++i) velocities[i] += kicks[i];
    }
    std::vector<Vec3d> added(state.count);
    function_(
        {timeAt_(status.stepsBegun, moment.shareOfStep), scene_.masses, positions, velocities},
        added);

    std::vector<Vec4<Real>> sums = executor_.download(state.now.acceleration, state.count);
    for (int i = 0; i < state.count; ++i)
      sums[i] =
          extend(sums[i].xyz() + ((1 / units_.acceleration()) * added[i]).template as<Real>());
    executor_.upload(state.now.acceleration, sums);
  }

 private:
  [[nodiscard]] std::vector<Vec3d> fetch(const Vec4<Real>* array, double unit) const {
    std::vector<Vec3d> values;
    values.reserve(scene_.count());
    for (const Vec4<Real>& value : executor_.download(array, scene_.count()))
      values.push_back(unit * value.xyz().template as<double>());
    return values;
  }

  ForceFunction function_;
  Executor& executor_;
  const SceneData& scene_;
  Units units_;
  TimeAt timeAt_;
};

template <class Real, class Executor>
class ForceList {
 public:
  ForceList(Executor& executor, const StateView<Real>& state, bool gravitates)
      : executor_(executor), state_(state), gravitates_(gravitates) {}

  void add(std::unique_ptr<Force<Real>> force) { others_.push_back(std::move(force)); }
  void addFirst(std::unique_ptr<Force<Real>> force) {
    others_.insert(others_.begin(), std::move(force));
  }
  [[nodiscard]] bool gravitates() const { return gravitates_; }
  [[nodiscard]] bool hasOthers() const { return !others_.empty(); }

  // Between two steps, once mutual gravity has been computed if there is any.
  void addOthers(ForceMoment moment = {1}) {
    const StateView<Real> state = state_;
    if (!gravitates_ && hasOthers())
      executor_.forEach(state.count,
                        [=] LOCKSTEP_TASK(int body) { state.now.acceleration[body] = {}; });
    for (const auto& force : others_) force->addTo(state, moment);
  }

  // Within a step. What a force throws is kept, and makes the step fail.
  void apply(StepParts<Real>& parts, ForceMoment moment) {
    if (gravitates_) parts.inStage(Stage::forces, [&] { parts.computeForces(); });
    if (!hasOthers()) return;
    parts.inStage(Stage::integrate, [&] {
      try {
        addOthers(moment);
      } catch (...) {
        thrown_ = std::current_exception();
        StepStatus status = executor_.download(state_.status, 1).front();
        status.raise(Fault::stopped);
        executor_.upload(state_.status, std::vector{status});
      }
    });
  }

  std::exception_ptr takeThrown() { return std::exchange(thrown_, nullptr); }

 private:
  Executor& executor_;
  const StateView<Real>& state_;
  bool gravitates_;
  std::vector<std::unique_ptr<Force<Real>>> others_;
  std::exception_ptr thrown_;
};

}  // namespace lockstep
