#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/progress_report.hpp"
#include "sim/core/variant.hpp"
#include "sim/device/softening_law.hpp"
#include "sim/device/vector.hpp"

namespace lockstep {

struct UserKernel;

enum class Integrator { leapfrog, euler, adaptive, hermite, wisdomHolman, block };

inline constexpr std::array<Variant, 6> integrators{{
    {"leapfrog", "Kick, drift, kick: second order, and reversible."},
    {"euler", "Semi-implicit Euler: first order, for the same one force pass a step."},
    {"adaptive", "Order 15, in double on the CPU, with as many inner steps as each step needs."},
    {"hermite", "For real stars: order 4, a step for each star, and close pairs regularised."},
    {"wisdom-holman", "For planets: exact orbits about the sun, with the other pulls as kicks."},
    {"block", "Leapfrog under the tree, in which each body has a step of its own."},
}};
constexpr std::string_view nameOf(Integrator integrator) {
  return integrators.at(static_cast<std::size_t>(integrator)).name;
}

// Only these two can be fused with a force kernel, or be queued without a wait.
constexpr bool sharesKicks(Integrator integrator) {
  return integrator == Integrator::leapfrog || integrator == Integrator::euler;
}
// These are for real bodies. They need exact forces, and keep the state in double.
constexpr bool followsEncounters(Integrator integrator) {
  return !sharesKicks(integrator) && integrator != Integrator::block;
}
// The force kernel then only measures the bodies.
constexpr bool sumsOwnForces(Integrator integrator) {
  return integrator == Integrator::hermite || integrator == Integrator::wisdomHolman;
}

enum class Collisions { pass, merge };

inline constexpr std::string_view automatic = "auto";
// Stands for a variant that has no part in a run, such as the solver of a scene without contact.
inline constexpr std::string_view notUsed = "none";

inline constexpr std::string_view treeKernel = "tree";
// Both back ends have it.
inline constexpr Variant treeVariant{
    treeKernel, "Far bodies act through their cells' multipoles: N log N, to a chosen accuracy."};

// Both back ends have these two as well.
inline constexpr std::string_view racyKernel = "racy";
inline constexpr std::string_view pingpongKernel = "pingpong";

// Only the CPU has it.
inline constexpr std::string_view newtonSolver = "newton";

struct SolverLimits {
  static constexpr double farFromSolved = 1e-3;

  int iterations = 200;       // the cap
  int reserveIterations = 0;  // more, while the residual is far from solved
  double tolerance = 1e-6;    // on the residual
  double relaxation = 1;      // scales each solver's own safe step size
  int checkEvery = 5;         // iterations between two tests of convergence
  int groupSize = 8;          // contacts that sor-relaxed updates together
  // If either is above 0, a solver stops once |P′ − P| ≤ absolute + relative |P| in every
  // component, whatever the residual.
  double absoluteTolerance = 0;
  double relativeTolerance = 0;
  // If above 0, a solver also stops at its first test after this long.
  double mostMs = 0;

  [[nodiscard]] constexpr bool classic() const {
    return absoluteTolerance > 0 || relativeTolerance > 0;
  }
};

// The bodies at the moment for which a ForceFunction is asked, in the world's units and axes.
struct ForceArguments {
  double time;
  std::span<const double> masses;
  std::span<const Vec3d> positions;
  std::span<const Vec3d> velocities;
};

// A force beside mutual gravity, which the host computes. It adds to each body's acceleration.
using ForceFunction =
    std::function<void(const ForceArguments& bodies, std::span<Vec3d> accelerations)>;

// What is computed. Quantities are in the world's units.
struct PhysicsSettings {
  Integrator integrator = Integrator::leapfrog;
  double dt = 0.001;
  // Above 0, a step is divided until no body's acceleration changes, within one part, by more than
  // this speed over the part's length.
  double stepTolerance = 0;
  double eta = 0.02;  // the steps of `hermite` and `block` go with its square root
  bool relativity = false;
  double speedOfLight = 0;  // once resolved, if there is relativity
  Collisions collisions = Collisions::pass;
  double escapeRadius = 0;           // above 0, bodies this far from the density centre are removed
  double gravitationalConstant = 1;  // 0 turns mutual gravity off
  double softening = 0;              // of a body that has no other: see softening.hpp
  SofteningLaw softeningLaw = SofteningLaw::plummer;
  bool ownSoftening = false;            // whether the lengths that bodies bring are used
  std::map<int, double> typeSoftening;  // by Gadget's particle type
  std::vector<ForceFunction> forces;
};

// Where and how it is computed.
struct ExecutionSettings {
  std::string kernel{automatic};
  std::shared_ptr<const UserKernel> userKernel;  // once resolved, if `kernel` names one
  std::string sync{automatic};
  std::string solver{automatic};
  std::string reduce{automatic};
  Precision precision = Precision::float32;
  int threads = 0;    // 0 takes OpenMP's default
  int streams = 2;    // that share the force blocks
  int blockSize = 0;  // of the force kernel; 0 takes its usual one
  int substeps = 1;
  bool instruments = true;  // without them, a frame is timed only as a whole
  double theta = 0.6;       // the tree's accuracy; 0 sums every pair
  SolverLimits limits;
  ProgressCallback tellProgress = nullptr;
};

struct Settings : PhysicsSettings, ExecutionSettings {};

}  // namespace lockstep
