// What a back end measures and reports, apart from timings.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "sim/core/ledger.hpp"
#include "sim/core/settings.hpp"
#include "sim/device/vector.hpp"

namespace lockstep {

// The result of one convergence check.
struct ResidualSample {
  int iteration;
  float ms;  // since the solver began
  double residual;
};

struct SolverOutcome {
  int iterations = 0;
  double residual = 0;
  bool converged = true;
  bool diverged = false;
  bool outOfTime = false;  // see SolverLimits::mostMs
};

struct ContactReport {
  static constexpr int historyCapacity = 64;

  // These describe the last step.
  int contacts = 0;
  SolverOutcome solver;
  double maxPenetration = 0;  // over the smaller inner radius, at either end of the step
  int samples = 0;
  ResidualSample history[historyCapacity]{};

  // Counted since the back end was loaded.
  std::int64_t unconvergedSteps = 0;

  [[nodiscard]] std::span<const ResidualSample> residuals() const {
    return {history, static_cast<std::size_t>(samples)};
  }
};

// The last step of an integrator that gives each body a step of its own.
struct BlockReport {
  static constexpr int levels = 32;

  std::int64_t blocks = 0;                            // the times at which some bodies' steps ended
  std::int64_t bodySteps = 0;                         // summed over the bodies
  int pairs = 0;                                      // that are regularised
  std::array<std::uint64_t, levels> bodiesAtLevel{};  // by the n of their next step, dt / 2ⁿ
};

struct Energy {
  double kinetic = 0;
  double potential = 0;

  [[nodiscard]] double total() const { return kinetic + potential; }
};

// The mass fractions that the Lagrangian radii enclose, around the density centre.
inline constexpr std::array lagrangianShares{0.1, 0.25, 0.5, 0.75, 0.9};

// Relative errors of a sample of the bodies' accelerations, against sums in double.
struct ForceError {
  double overall;  // in the L2 norm
  double median;
  double largest;
};

// The motion relative to the centre of mass. If walls or a field fix the frame, it is the total.
struct InternalMotion {
  double kinetic = 0;
  Vec3d angularMomentum{};
};

// momentumScale and angularMomentumScale are computed in the rest frame.
struct Diagnostics {
  Energy energy;
  Vec3d momentum{};
  double momentumScale = 0;         // Σ m |v|, since the momentum itself is often zero
  Vec3d angularMomentum{};          // about the origin, with the solids' spin
  double angularMomentumScale = 0;  // Σ m |x × v|
  Vec3d centerOfMass{};
  InternalMotion internal;
  Ledger ledger;
  // A scale for the energy in a field, whose zero is arbitrary. It would raise each solid by its
  // own size in the uniform field, and each body by its distance from the origin in the potentials.
  double liftingEnergy = 0;
  std::array<double, lagrangianShares.size()> lagrangianRadii{};
  std::optional<ForceError> forceError;  // empty without mutual gravity

  [[nodiscard]] double internalEnergy() const { return internal.kinetic + energy.potential; }

  // 2T / |W|, which is 1 in equilibrium. It is 0 without potential energy, or in a uniform field.
  [[nodiscard]] double virialRatio() const {
    return energy.potential != 0 && liftingEnergy == 0
               ? 2 * internal.kinetic / std::abs(energy.potential)
               : 0;
  }
};

inline InternalMotion internalMotionOf(const Diagnostics& whole, double mass, Vec3d centerOfMass) {
  const Vec3d drift = (1 / mass) * whole.momentum;
  return {greater(0.0, whole.energy.kinetic - dot(drift, whole.momentum) / 2),
          whole.angularMomentum - cross(centerOfMass, whole.momentum)};
}

// The bounding box of a tree cell's bodies, in display coordinates.
struct CellMark {
  Vec3<float> low;
  Vec3<float> high;
  std::int32_t bodies;
};

// Which of the tree's cells to draw.
struct CellChoice {
  enum class Slice : std::uint8_t { off, x, y, z };

  int most = 3000;
  int level = 0;  // splits from the root; 0 takes cells with similar numbers of bodies
  // Only the cells that a plane across this axis cuts, through the centre of mass, and flattened.
  Slice slice = Slice::off;
};

// What the CUDA runtime reports about a kernel, at the block size that it is launched with.
struct LaunchFacts {
  int blockSize;
  std::int64_t blocks;
  int registers;       // per thread
  int localBytes;      // per thread, spilled from registers
  int sharedBytes;     // per block
  int residentBlocks;  // how many the whole GPU holds at once
  double occupancy;    // resident threads, as a share of the most that the GPU can hold
};

// The cost of one force computation. Operations and bytes are counted from the kernel's loops.
struct KernelFacts {
  double flops;
  double bytes;  // moved between the processor and memory or its outer caches
  std::optional<LaunchFacts> launch;

  [[nodiscard]] double intensity() const { return flops / bytes; }
};

// The limits of the roofline model, each measured by a microbenchmark.
struct RooflineLimits {
  double singleFlopsPerSecond;
  double doubleFlopsPerSecond;
  double bytesPerSecond;  // bytes read plus bytes written, in a copy

  [[nodiscard]] double flopsPerSecond(Precision precision) const {
    return precision == Precision::float32 ? singleFlopsPerSecond : doubleFlopsPerSecond;
  }
};

}  // namespace lockstep
