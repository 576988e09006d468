// The records that the stages of a rigid-body step leave for each other, and for the next step.
#pragma once

#include "sim/collision/convex/separation.hpp"
#include "sim/constraints/problem.hpp"
#include "sim/core/state_view.hpp"
#include "sim/core/world.hpp"

namespace lockstep {

// Always in double, so that a slow body's displacement in one step is not rounded away. What is
// computed from it is relative, and so is accurate in single precision: offsets between neighbours,
// and changes of velocity.
struct RigidBodyState {
  Vec3d position;
  Vec3d velocity;
  Vec3d angularVelocity;
  std::int64_t outlet = noOutlet;  // as wide as the padding that a GPU would read anyway
  Quaternion<double> orientation;
};

// A body at the step's midpoint, as the search for contacts reads it.
template <class Real>
struct alignas(16) MidpointState {
  Vec3d position;
  Vec3d velocity;
  Vec3<Real> angularVelocity;
  Real innerRadius;
};

template <class Real>
struct WallState {
  WallKind homeKind;
  int material;
  Motion motion;
  double until;
  Vec3d homePoint;
  Vec3d homeAxis;
  Quaternion<double> homeOrientation;
  const ProfilePoint<Real>* profile;
  int corners;
  Real thickness;
  double reach;  // the bounding radius about its point, of a vessel or a mesh
  MeshView mesh;

  // At the midpoint of the step.
  WallKind kind;  // once it is taken away, an anchor, which nothing touches
  Displacement displacement;
  Vec3d point;
  Vec3d axis;
  Quaternion<double> orientation;
};

inline constexpr int keptNeighbours = 24;

// Two bodies that may touch. The first lists their contact points.
struct alignas(8) CandidatePair {
  int slot;
  int partnerSlot;
};

// A pair that needs the whole of the general narrow phase.
template <class Real>
struct alignas(16) NearPair {
  int index;
  bool isSimple;               // each body is one convex part
  bool isQuick;                // one look at a simple pair will probably do
  FeaturePoint<Real> deepest;  // of a simple pair, at the midpoint
};

// Each body has a 64-bit mask of the colours that its patches use.
inline constexpr int colorCount = 64;
inline constexpr std::uint8_t beyondColors = colorCount;
inline constexpr std::uint8_t notColored = colorCount + 1;

struct alignas(4) PlaceInPatch {
  std::uint8_t layer;
  std::uint8_t size;  // of the patch
  // These two are of a patch's first point. Only the first patch between two bodies keeps their
  // colour from the last step.
  std::uint8_t color;
  bool inherits;
};

// A contact as it is detected and cached: a point that is closed, or may close within the step. It
// is listed under the body that found it, and described from the "earlier" of its two bodies, the
// one with the lower index.
template <class Real>
struct alignas(16) ContactPoint {
  Vec3<Real> leverArm;  // from the earlier body's centre
  int partner;          // the listing body's partner: a body, or the body count plus a wall's index
  Vec3<Real> normal;    // towards the earlier body
  Real gap;             // at the step's midpoint
  Vec3<Real> force;  // on the earlier body; a force, so that the warm start survives a change of dt
  std::uint8_t color;
  ContactState state;
  bool touches;  // at the step's end; only such points are matched in the next step
};

// The data of a contact point that is needed only within its step.
template <class Real>
struct alignas(16) ContactKinematics {
  Vec3<Real> laterLeverArm;  // from the later body's centre
  Real size;                 // the smaller inner radius, which its gap is measured against
  Vec3<Real> velocity;       // of the earlier body's point relative to the other's, at the start
  Real curving;              // −d²gap/dt²: see gap_acceleration.hpp
};

struct alignas(8) ContactRange {
  int first;
  int end;
};

template <class Real>
struct ContactList {
  ContactRange* ofBody;
  ContactPoint<Real>* contactPoints;
  Vec3<Real>* torques;  // beside their forces, if any surface resists turning
};

// The slots of a contact point's earlier and later body, with walls numbered after the slots. A
// wall or kinematic body is stored as ~slot, and so is negative.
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

// A contact point as the narrow phase leaves it, before its place in the list is known.
template <class Real>
struct FoundPoint {
  Vec3<Real> leverArm;
  int partner;
  Vec3<Real> normal;
  Real gap;
  ContactKinematics<Real> encounter;
  Ends ends;
  int source;   // see RigidSystem::pointStart
  int ordinal;  // among the source's points
};

// How far a contact should open to remove its overlap, and the push that does it.
template <class Real>
struct alignas(8) PositionCorrection {
  Real wanted;
  Real push;
};

// A contact's overlaps and work after the solve. Overlaps are fractions of its size.
template <class Real>
struct alignas(16) ContactResult {
  Real overlapAtStart;
  Real overlapAtEnd;  // before position correction
  Real size;
  Real work;
};

// A body's first impact of the step. Times are from the step's start.
template <class Real>
struct Impact {
  Real first;     // or infinity
  Real turnsAt;   // when its velocity changes, which is the midpoint unless it is struck
  bool crowded;   // it is struck, and rests on a body that can move
  bool inFlight;  // it rests on nothing, and bounces

  [[nodiscard]] LOCKSTEP_HD bool isStruck() const { return first < Real(INFINITY); }
};

// What a body's contacts report with atomics, from which its Impact is made.
struct alignas(16) ImpactReports {
  static constexpr std::uint64_t never = ~std::uint64_t{0};
  static constexpr std::uint64_t rests = 1;
  static constexpr std::uint64_t crowded = 2;

  std::uint64_t earliest = never;  // the bits of its time, and then 1 unless it bounces
  std::uint64_t support = 0;
};

// The state that one successful step passes to the next.
struct Handover {
  double motionTime;
  ContactMemory memory;
  int contactCount;
  double unconvergedSteps;  // an inner step counts as its fraction of a step
};

// Counters for takeTicket. They have a cache line of their own, since every atomic would take the
// notes out of a GPU's L1 cache.
struct StepTickets {
  std::uint64_t quickPairs = 0;
  std::uint64_t slowPairs = 0;
  std::uint64_t found = 0;
  std::uint64_t waiting[2]{};  // patches without a colour, in even and odd rounds
  std::uint64_t apart = 0;     // contact points that did not touch
};

// Values that the stages of one step pass to each other.
struct StepNotes {
  Vec3d drift{};  // a typical velocity; the broad phase measures speeds relative to it
  std::uint64_t levelsInUse = 0;
  std::uint64_t pairsInCrowds = 0;  // a running total over bodies with very many neighbours
  int pairCount = 0;
  int contactCount = 0;  // with the joints' points
  int blockCount = 0;
  std::uint64_t hasImpacts = 0;
  std::uint64_t gainsEnergy = 0;
  bool removesOverlap = false;
  AtomicMaximum deepestOther;  // the deepest overlap that is not being corrected
  AtomicMaximum deepestToRemove;
  AtomicMaximum worstJoint;
  AtomicMaximum widestSwerve;
  AtomicMaximum widestSurprise;  // of a swerve over its body's agitation

  // For the second solve, of impacts that would gain energy: see restitution.hpp.
  int blocksAgain = 0;
  SolverOutcome outcomeAgain;
  int samplesAgain = 0;
  ResidualSample historyAgain[2]{};
};

struct GaugeTable {
  int count;
  const GaugeDefinition* definitions;
  GaugeState* states;
  GaugeTotals* rows;  // partial sums of this step
};

}  // namespace lockstep
