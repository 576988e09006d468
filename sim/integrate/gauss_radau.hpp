// The `adaptive` integrator: Everhart's implicit method of order 15, with the round-off control of
// Rein and Spiegel's IAS15. A step of dt is divided into as many inner steps as the closest pair
// needs.
#pragma once

#include <functional>

#include "sim/core/host_executor.hpp"
#include "sim/core/state_view.hpp"
#include "sim/core/units/internal_units.hpp"
#include "sim/device/force_problem.hpp"
#include "sim/integrate/radau_weights.hpp"

namespace lockstep {

class GaussRadau {
 public:
  static constexpr double bytesPerBody = 400;

  GaussRadau(const StateView<double>& state, const ForceProblem<double>& forces, const Units& units,
             const AdaptiveMemory& memory);

  // `computeForces` fills the state's accelerations from its positions. As with any step, a failure
  // is recorded in the state's status.
  void step(double dt, const HostExecutor& executor, const std::function<void()>& computeForces,
            const Settings& settings);

  // The rounding remainders to save with the run, in the world's units.
  [[nodiscard]] AdaptiveMemory memory() const;

 private:
  struct Track {
    Vec3d start;  // the position and the acceleration at the start of the inner step
    Vec3d acceleration;
    std::array<Vec3d, RadauWeights::laterNodes> changes;  // of the acceleration, at each node

    [[nodiscard]] Vec3d weighted(const RadauWeights::Row& weights) const;
  };

  struct PairRate {
    double rate;  // one over the shortest timescale of any pair
    int body;
  };

  [[nodiscard]] PairRate fastestPair(int threads) const;
  void predict(double lengthOverLast, const HostExecutor& executor);
  void iterate(double h, const HostExecutor& executor, const std::function<void()>& computeForces);
  void finishInnerStep(double h, const HostExecutor& executor);

  StateView<double> state_;
  ForceProblem<double> forces_;
  Units units_;
  RadauWeights weights_;
  std::vector<Track> tracks_;
  AdaptiveMemory remainders_;
};

}  // namespace lockstep
