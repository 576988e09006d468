// The `adaptive` integrator: Everhart's implicit method of order 15, with the round-off control of
// Rein and Spiegel's IAS15. A step of dt is divided into as many inner steps as the closest pair
// needs.
#pragma once

#include <functional>
#include <utility>

#include "sim/core/host_executor.hpp"
#include "sim/core/merger.hpp"
#include "sim/core/state_view.hpp"
#include "sim/core/units/internal_units.hpp"
#include "sim/device/force_problem.hpp"
#include "sim/integrate/radau_weights.hpp"

namespace lockstep {

class GaussRadau {
 public:
  static constexpr double bytesPerBody = 400;

  GaussRadau(const StateView<double>& state, const ForceProblem<double>& forces, const Units& units,
             const World& world, const PhysicsSettings& settings);

  // Fills the state's accelerations, for a moment at that share of the step.
  using ComputeForces = std::function<void(double shareOfStep)>;
  // As with any step, a failure is recorded in the state's status.
  void step(double dt, const HostExecutor& executor, const ComputeForces& computeForces,
            const Settings& settings);

  // The rounding remainders, and the masses and radii that mergers have changed.
  void addTo(Download& download) const;
  Mergers takeMergers() { return std::exchange(carried_.mergers, {}); }

 private:
  // What a failed step has to put back.
  struct Carried {
    AdaptiveMemory remainders;
    std::vector<double> radii;  // none unless bodies merge
    Mergers mergers;
  };

  struct Track {
    Vec3d start;  // the position, velocity and acceleration at the start of the inner step
    Vec3d velocity;
    Vec3d acceleration;
    std::array<Vec3d, RadauWeights::laterNodes> changes;  // of the acceleration, at each node

    [[nodiscard]] Vec3d weighted(const RadauWeights::Row& weights) const;
  };

  struct PairRate {
    double rate;  // one over the shortest timescale of any pair
    int body;
  };

  [[nodiscard]] PairRate fastestPair(double fieldTime, int threads) const;
  bool mergeTouching(double h);
  void predict(double lengthOverLast, const HostExecutor& executor);
  // computeForces takes a share of the inner step.
  void iterate(double h, const HostExecutor& executor, const ComputeForces& computeForces);
  void finishInnerStep(double h, const HostExecutor& executor);

  StateView<double> state_;
  ForceProblem<double> forces_;
  Units units_;
  RadauWeights weights_;
  std::vector<Track> tracks_;
  bool feelsVelocity_;
  Carried carried_;
};

}  // namespace lockstep
