// The rigid bodies of a running world and their contacts, as tasks see them.
#pragma once

#include "sim/contact/problem.hpp"
#include "sim/core/state_view.hpp"
#include "sim/rigid/broad_phase.hpp"
#include "sim/rigid/surface_table.hpp"
#include "sim/rigid/wall_tree.hpp"

namespace lockstep {

// In double whatever the run's precision, so that no motion is too slow to add to it. What is
// computed from it is relative, and so keeps its digits in single: offsets between neighbours, and
// changes of velocity.
struct SolidState {
  Vec3d position;
  Vec3d velocity;
  Vec3d spin;
  Quaternion<double> orientation;
};

// A body at the step's midpoint, as the search for contacts reads it.
template <class Real>
struct alignas(16) Mover {
  Vec3d position;
  Vec3d velocity;
  Vec3<Real> spin;
  Real innerRadius;
};

struct BodyTraits {
  int material : 23;
  unsigned levelAtRest : 8;  // of the grid
  unsigned fixed : 1;
};

template <class Real>
struct WallState {
  WallKind kind;
  int material;
  Motion motion;
  Vec3d homePoint;
  Vec3d homeAxis;
  const ProfilePoint<Real>* profile;
  int corners;
  Real thickness;
  double reach;  // of a vessel, from its point
  int body;
  double length;

  // At the midpoint of the step.
  Displacement displacement;
  Vec3d point;
  Vec3d axis;
};

inline constexpr int keptNeighbours = 24;

// A colour is a bit of a body's mask.
inline constexpr int colorCount = 64;
inline constexpr std::uint8_t beyondColors = colorCount;
inline constexpr std::uint8_t notColored = colorCount + 1;

// A contact as it is found and remembered: a point that is closed, or may close within the step. It
// is listed under the body that found it, and described from the earlier of its two bodies.
template <class Real>
struct alignas(16) Touch {
  Vec3<Real> lever;   // from the earlier body's centre
  int partner;        // of the body that lists it: a body, or the body count plus a wall's index
  Vec3<Real> normal;  // towards the earlier body
  Real gap;           // at the step's midpoint
  Vec3<Real> force;   // on the earlier body; not a percussion, so that it outlasts a change of dt
  std::uint8_t color;
  ContactState state;
  bool touches;  // once the step is done; the others are forgotten
};

// What else is known of a touch during its step.
template <class Real>
struct alignas(16) Encounter {
  Vec3<Real> laterLever;  // from the later body's centre
  Real size;              // the smaller inner radius, which its gap is measured against
  Vec3<Real> velocity;    // of the earlier body's point relative to the other's, at the start
  Real curving;           // how fast the gap would accelerate shut: see curving.hpp
};

struct alignas(8) TouchRange {
  int first;
  int end;
};

template <class Real>
struct TouchList {
  TouchRange* ofBody;
  Touch<Real>* touches;
};

// A touch's earlier and later body by slot, with walls numbered after the slots. What cannot be
// moved is stored inverted, and so is negative.
struct alignas(8) Ends {
  int earlier;
  int later;

  static LOCKSTEP_HD int slotOf(int end) { return end < 0 ? ~end : end; }

  template <class Visit>
  LOCKSTEP_HD void forEachFree(Visit visit) const {
    if (earlier >= 0) visit(earlier);
    if (later >= 0) visit(later);
  }
};

// How far a contact should open to remove its overlap, and the push that does it.
template <class Real>
struct alignas(8) Opening {
  Real wanted;
  Real push;
};

// What a contact has come to. Overlaps are shares of its size.
template <class Real>
struct alignas(16) Aftermath {
  Real overlapAtStart;
  Real overlapAtEnd;  // before any is removed
  Real size;
  Real work;
};

// A body's first impact of the step. Times are from the step's start.
template <class Real>
struct Impact {
  Real first;     // or infinity
  Real turnsAt;   // when its velocity changes, which is the midpoint unless it is struck
  bool crowded;   // it rests on a body that can move
  bool inFlight;  // it rests on nothing, and bounces
};

// What one good step hands to the next.
struct Handover {
  double motionTime;
  ContactMemory memory;
  int touches;
  double unconvergedSteps;  // in which an inner step counts for its share
};

// What the stages of one step tell each other.
struct StepNotes {
  Vec3d drift{};  // a typical velocity, from which the grid measures speed
  std::uint64_t levelsInUse = 0;
  std::uint64_t touchesInCrowds = 0;  // while they are being counted
  int touches = 0;
  int touchesApart = 0;
  std::uint64_t hasImpacts = 0;
  std::uint64_t gainsEnergy = 0;
  bool removesOverlap = false;
  AtomicMaximum deepestOther;  // overlap, at either end of the step
  AtomicMaximum deepestToRemove;
  AtomicMaximum widestSwerve;

  // Of the second solve, for impacts that would gain energy.
  int touchesAgain = 0;
  SolverOutcome outcomeAgain;
  int samplesAgain = 0;
  ResidualSample historyAgain[2]{};
};

template <class Real>
struct RigidSystem {
  StateView<Real> state;  // a copy in the run's precision, for gravity, drawing and diagnostics
  const BodyTraits* traits;
  bool onlySpheres;  // among few walls, and no vessel
  bool gravitates;
  bool bounces;   // some surface does
  bool rubs;      // likewise
  Real thinnest;  // of the inner radii
  Real thickest;
  const FixedBody* fixedBodies;
  int fixedCount;
  WallState<Real>* walls;
  int wallCount;
  WallTree wallTree;
  SurfaceTable<Real> surfaces;
  Vec3d field;
  double dt;  // of the inner step
  double shareOfStep;
  double stepTolerance;
  std::uint64_t mostTouches;  // that the buffers could ever grow to hold

  // Of even and of odd steps, so that a failed step spoils nothing.
  SolidState* solids[2];
  Vec3d* pulls[2];  // under mutual gravity: Solid::lastPull
  TouchList<Real> lists[2];

  Handover* handover;
  StepNotes* notes;
  Ledger* entries;  // the step's, in parts
  CellGrid<Real> grid;

  // For each slot.
  Mover<Real>* movers;
  Quaternion<Real>* orientations;  // at the midpoint, unless all are spheres
  std::int64_t* touchStart;
  std::uint64_t* colorsTaken;
  std::uint64_t* claim;
  int* uncolored;   // how many of its contacts are beyond the colours
  int* neighbours;  // [keptNeighbours + 1][slot]: a count, and then slots
  Impact<Real>* impacts;
  Real* averaging;            // see restitution.hpp
  BodyVelocity<Real>* moves;  // that remove overlap

  // For each touch.
  Ends* ends;
  Encounter<Real>* encounters;
  std::uint8_t* colorOf;
  std::uint32_t* groupOf;  // as Colors numbers them
  std::uint32_t* sortedGroups;
  int* touchesByColor;

  // For the solver, whose contacts are in the order of the touches or else by colour. Its
  // velocities are the changes since the step's start.
  Problem<Real> problem;
  BodyCoupling<Real> coupling;
  Opening<Real>* openings;
  Aftermath<Real>* aftermaths;

  [[nodiscard]] LOCKSTEP_HD StepStatus& status() const { return *state.status; }
  [[nodiscard]] LOCKSTEP_HD bool halted() const { return status().halted != 0; }
  [[nodiscard]] LOCKSTEP_HD int count() const { return problem.count(); }
  [[nodiscard]] LOCKSTEP_HD Real timeStep() const { return static_cast<Real>(dt); }
  [[nodiscard]] LOCKSTEP_HD bool isEven() const { return status().stepsBegun % 2 == 0; }

  // Between two steps, `atEnd` and `list` are the last good one's.
  [[nodiscard]] LOCKSTEP_HD SolidState* atStart() const { return isEven() ? solids[1] : solids[0]; }
  [[nodiscard]] LOCKSTEP_HD SolidState* atEnd() const { return isEven() ? solids[0] : solids[1]; }
  [[nodiscard]] LOCKSTEP_HD TouchList<Real> lastList() const {
    return isEven() ? lists[1] : lists[0];
  }
  [[nodiscard]] LOCKSTEP_HD TouchList<Real> list() const { return isEven() ? lists[0] : lists[1]; }

  [[nodiscard]] LOCKSTEP_HD int touchOf(int contact) const {
    return problem.colors.order == nullptr ? touchesByColor[contact] : contact;
  }

  // Or the wall's number, which follows the bodies'.
  [[nodiscard]] LOCKSTEP_HD int bodyAt(int end) const {
    const int slot = Ends::slotOf(end);
    return slot < state.count ? grid.bodyOfSlot[slot] : slot;
  }

  // The length of the recent steps, which shrinks only gradually. What a solver corrects in a step
  // is no smaller for the step being short, so a much shorter one has little say in the forces.
  [[nodiscard]] LOCKSTEP_HD double forceSpan() const {
    return std::fmax(dt, 0.75 * handover->memory.forceSpan);
  }

  [[nodiscard]] LOCKSTEP_HD Vec3d accelerationOf(int body) const {
    return gravitates ? field + state.now.acceleration[body].xyz().template as<double>() : field;
  }
};

}  // namespace lockstep
