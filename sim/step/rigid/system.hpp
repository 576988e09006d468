// The rigid bodies of a running world and their contacts, as plain structs of pointers that kernels
// take by value. ContactStore owns the memory.
#pragma once

#include "sim/collision/broad_phase.hpp"
#include "sim/collision/wall_tree.hpp"
#include "sim/step/rigid/body_traits.hpp"
#include "sim/step/rigid/joint_table.hpp"
#include "sim/step/rigid/records.hpp"
#include "sim/step/rigid/surface_table.hpp"

namespace lockstep {

template <class Real>
struct RigidSystem {
  StateView<Real> state;  // a copy in the run's precision, for gravity, drawing and diagnostics
  const BodyTraits* traits;
  bool onlySpheres;     // and there is no vessel, no wall tree, and no joint that keeps two apart
  bool gravitates;      // or feels other forces beside the field
  bool bounces;         // some surface has restitution
  bool hasFriction;     // some surface has friction
  bool resistsTurning;  // some surface has rolling or spinning friction
  bool hasCompounds;
  bool hasMeshes;
  int coupled;    // 1 if each contact has a second block: see coupled_delassus.hpp
  Real thinnest;  // the smallest inner radius
  Real thickest;
  const KinematicBody* kinematicBodies;
  int fixedCount;
  WallState<Real>* walls;  // and then an anchor at rest, which stands for the world in joints
  int wallCount;
  WallTree wallTree;
  SurfaceTable<Real> surfaces;
  CompoundTables<Real> compounds;
  CompoundTables<double> exactCompounds;  // for contacts with meshes
  JointTable<Real> joints;
  GaugeTable gauges;
  const Outlet* outlets;
  int outletCount;
  PeriodicBox periodic;
  Vec3d field;
  double massUnit;
  double dt;  // of the inner step
  double shareOfStep;
  double stepTolerance;
  int capacity;                     // for contact points
  std::uint64_t mostContactPoints;  // that the buffers could ever grow to hold

  // Double-buffered for even and odd steps, so that a failed step leaves the last state intact.
  RigidBodyState* rigidBodies[2];
  Vec3d* accelerations[2];  // under mutual gravity: RigidBody::lastAcceleration
  Vec3d* spinUps[2];        // RigidBody::lastSpinUp, which spheres leave alone
  ContactList<Real> lists[2];

  Handover* handover;
  StepNotes* notes;
  StepTickets* tickets;
  Ledger* entries;  // partial sums of this step's ledger
  CellGrid<Real> grid;

  // For each slot.
  MidpointState<Real>* movers;
  Quaternion<Real>* orientations;  // at the midpoint, unless all are spheres
  std::int64_t* pairStart;
  std::uint64_t* colorsTaken;
  std::uint64_t* claim;
  int* neighbours;           // [keptNeighbours + 1][slot]: a count, and then slots
  AtomicMaximum* agitation;  // see motion_limits.hpp
  ImpactReports* impactReports;
  Impact<Real>* impacts;
  Real* averaging;            // see restitution.hpp
  BodyVelocity<Real>* moves;  // the displacements of position correction

  // For each pair, of which there is room for as many as of contact points.
  CandidatePair* pairs;
  NearPair<Real>* nearPairs;  // the quick ones from the start, and the others from the end
  // The first contact point of each source of them. A slot's sources are its pairs and then its
  // walls, so pair p of slot s is source p + s.
  std::int64_t* pointStart;

  // For each contact point.
  FoundPoint<Real>* found;  // in no order
  Ends* ends;
  ContactKinematics<Real>* encounters;
  PlaceInPatch* places;
  int* waiting[2];          // the first points of patches without a colour
  std::uint32_t* hashes;    // of those patches
  std::uint32_t* sortKeys;  // two for each point, for the incidences
  std::uint32_t* sortedKeys;
  int* contactsByColor;

  // For the solver, whose contacts are in the order of the contact points or else sorted by colour.
  // Its velocities are the changes since the step's start.
  Problem<Real> problem;
  MatrixFreeDelassus<Real> delassus;
  Couple<Real>* couples;
  PositionCorrection<Real>* corrections;
  ContactResult<Real>* aftermaths;

  [[nodiscard]] LOCKSTEP_HD StepStatus& status() const { return *state.status; }
  [[nodiscard]] LOCKSTEP_HD bool halted() const { return status().halted != 0; }
  [[nodiscard]] LOCKSTEP_HD int count() const { return notes->contactCount; }
  [[nodiscard]] LOCKSTEP_HD int blockOf(int contact) const { return contact << coupled; }
  [[nodiscard]] LOCKSTEP_HD Real timeStep() const { return static_cast<Real>(dt); }
  [[nodiscard]] LOCKSTEP_HD bool isFixed(int body) const {
    return fixedCount > 0 && traits[body].fixed != 0;
  }
  [[nodiscard]] LOCKSTEP_HD const KinematicBody& kinematicBodyOf(int body) const {
    int first = 0;
    for (int end = fixedCount; end - first > 1;) {
      const int middle = (first + end) / 2;
      (kinematicBodies[middle].body <= body ? first : end) = middle;
    }
    return kinematicBodies[first];
  }
  [[nodiscard]] LOCKSTEP_HD bool isJointPoint(int contactPoint) const {
    return joints.points > 0 && contactPoint >= count() - joints.points;
  }

  // The two halves of something that is double-buffered. Between two steps, "this step" is the last
  // that succeeded.
  template <class T>
  [[nodiscard]] LOCKSTEP_HD T ofThisStep(const T (&both)[2]) const {
    return status().stepsBegun % 2 == 0 ? both[0] : both[1];
  }
  template <class T>
  [[nodiscard]] LOCKSTEP_HD T ofLastStep(const T (&both)[2]) const {
    return status().stepsBegun % 2 == 0 ? both[1] : both[0];
  }
  [[nodiscard]] LOCKSTEP_HD RigidBodyState* atStart() const { return ofLastStep(rigidBodies); }
  [[nodiscard]] LOCKSTEP_HD RigidBodyState* atEnd() const { return ofThisStep(rigidBodies); }
  [[nodiscard]] LOCKSTEP_HD ContactList<Real> lastList() const { return ofLastStep(lists); }
  [[nodiscard]] LOCKSTEP_HD ContactList<Real> list() const { return ofThisStep(lists); }

  [[nodiscard]] LOCKSTEP_HD CoupledDelassus<Real> coupledDelassus() const {
    return {delassus, couples, joints.blocks};
  }
  [[nodiscard]] DelassusOperator<Real> delassusOperator() const {
    if (coupled != 0) return coupledDelassus();
    return delassus;
  }

  // Whether a step may be solved twice: see restitution.hpp.
  [[nodiscard]] bool mayGainEnergy() const { return bounces && hasFriction; }

  [[nodiscard]] LOCKSTEP_HD int contactPointOf(int contact) const {
    return problem.colors.order == nullptr ? contactsByColor[contact] : contact;
  }

  // The body's index, or for a wall the body count plus the wall's index.
  [[nodiscard]] LOCKSTEP_HD int bodyAt(int end) const {
    const int slot = Ends::slotOf(end);
    return slot < state.count ? grid.bodyOfSlot[slot] : slot;
  }

  // A hash of a contact's two bodies, which does not depend on what else is in the scene. All walls
  // count as one, since a patch may be on several.
  [[nodiscard]] LOCKSTEP_HD std::uint32_t hashOf(Ends pair) const {
    const auto scrambled = [](std::uint32_t value) {
      value *= 0x9e3779b1U;
      return (value ^ (value >> 15U)) * 0x85ebca6bU;
    };
    const int later = bodyAt(pair.later);
    return scrambled(scrambled(bodyAt(pair.earlier)) + (later < state.count ? later : 0));
  }

  // The time over which cached forces are averaged: the step's length, but shrinking only
  // gradually. A solver's corrections do not shrink with the step, so impulse / dt from a much
  // shorter step is noisy, and gets little weight.
  [[nodiscard]] LOCKSTEP_HD double forceSpan() const {
    return std::fmax(dt, 0.75 * handover->memory.forceSpan);
  }

  // A warm start is a force times this. It is capped, because an impact's force from a far shorter
  // step would become a huge impulse in this one.
  [[nodiscard]] LOCKSTEP_HD double warmStartSpan() const {
    const double span = handover->memory.forceSpan;
    return span > 0 ? std::fmin(dt, 16 * span) : dt;
  }

  [[nodiscard]] LOCKSTEP_HD Vec3d accelerationOf(int body) const {
    return gravitates ? field + state.now.acceleration[body].xyz().template as<double>() : field;
  }
};

}  // namespace lockstep
