// The rigid bodies of a running world and their contacts, as tasks see them.
#pragma once

#include "sim/contact/problem.hpp"
#include "sim/core/state_view.hpp"
#include "sim/rigid/broad_phase.hpp"

namespace lockstep {

struct BodyTraits {
  int material : 23;
  unsigned level : 8;  // of the grid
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
  Real length;

  // At the midpoint of the step.
  Displacement displacement;
  Vec3<Real> point;
  Vec3<Real> axis;
};

inline constexpr int keptNeighbours = 9;

// A colour is a bit of a body's mask.
inline constexpr int colorCount = 64;
inline constexpr std::uint8_t beyondColors = colorCount;
inline constexpr std::uint8_t notColored = colorCount + 1;

// A contact as it is found and remembered. Of its two bodies, the one on the finer level of the
// grid owns it, or else the earlier one.
template <class Real>
struct alignas(16) Touch {
  Vec3<Real> lever;   // from the owner's centre
  int partner;        // a body, or the body count plus a wall's index
  Vec3<Real> normal;  // towards the owner
  Real gap;
  Vec3<Real> force;  // on the owner; not a percussion, so that it outlasts a change of dt
  std::uint8_t color;
  ContactState state;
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

// A touch's owner and partner by slot, with walls numbered after the slots. What cannot be moved
// is stored inverted, and so is negative.
struct alignas(8) Ends {
  int owner;
  int partner;

  static LOCKSTEP_HD int slotOf(int end) { return end < 0 ? ~end : end; }

  template <class Visit>
  LOCKSTEP_HD void forEachFree(Visit visit) const {
    if (owner >= 0) visit(owner);
    if (partner >= 0) visit(partner);
  }
};

// How far a contact should open to remove its overlap, and the push that does it.
template <class Real>
struct alignas(8) Opening {
  Real wanted;
  Real push;
};

template <class Real>
struct RigidSystem {
  StateView<Real> state;
  const BodyTraits* traits;
  bool onlySpheres;
  Real thinnest;  // the smallest inner radius
  const FixedBody* fixedBodies;
  int fixedCount;
  WallState<Real>* walls;
  int wallCount;
  const Surface<Real>* surfaces;  // for each pair of materials
  int materialCount;
  Vec3<Real> field;
  double dt;
  std::uint64_t mostTouches;  // that the buffers could ever grow to hold

  CellGrid<Real> grid;
  TouchList<Real> lists[2];  // of even and of odd steps, so that a failed step spoils nothing

  // For each slot.
  std::int64_t* touchStart;
  std::uint64_t* colorsTaken;
  std::uint64_t* claim;
  int* uncolored;   // how many of its contacts are beyond the colours
  int* neighbours;  // [keptNeighbours + 1][slot], in a world of spheres: a count, and then slots

  // For each touch.
  Ends* ends;
  std::uint8_t* colorOf;
  std::uint32_t* groupOf;  // as Colors numbers them
  std::uint32_t* sortedGroups;
  int* touchesByColor;

  // For the solver, whose contacts are in the order of the touches or else by colour.
  Problem<Real> problem;
  BodyCoupling<Real> coupling;
  Opening<Real>* openings;
  Real* penetrations;  // over the contact's size

  [[nodiscard]] LOCKSTEP_HD StepStatus& status() const { return *state.status; }
  [[nodiscard]] LOCKSTEP_HD bool halted() const { return status().halted != 0; }
  [[nodiscard]] LOCKSTEP_HD int count() const { return problem.count(); }
  [[nodiscard]] LOCKSTEP_HD Real timeStep() const { return static_cast<Real>(dt); }

  [[nodiscard]] LOCKSTEP_HD TouchList<Real> list() const {
    return status().stepsBegun % 2 == 0 ? lists[0] : lists[1];
  }
  [[nodiscard]] LOCKSTEP_HD TouchList<Real> lastList() const {
    return status().stepsBegun % 2 == 0 ? lists[1] : lists[0];
  }

  [[nodiscard]] LOCKSTEP_HD int touchOf(int contact) const {
    return problem.colors.order == nullptr ? touchesByColor[contact] : contact;
  }

  // The length that a contact's gap is measured against.
  [[nodiscard]] LOCKSTEP_HD Real sizeOf(int owner, int partner) const {
    const Real own = state.shape[owner].innerRadius();
    return partner < state.count ? std::fmin(own, state.shape[partner].innerRadius()) : own;
  }
};

}  // namespace lockstep
