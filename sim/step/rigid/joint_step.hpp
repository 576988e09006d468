// One joint within a step: where its bodies are, and its rows in the solver. joint_table.hpp says
// where its points are in the list.
#pragma once

#include "sim/collision/geometry.hpp"
#include "sim/step/rigid/joint_equations.hpp"
#include "sim/step/rigid/moreau.hpp"

namespace lockstep {

// What joint_assembly.hpp and joint_outcome.hpp share.
template <class Real>
class JointStep {
 public:
  LOCKSTEP_HD JointStep(const RigidSystem<Real>& system, int index)
      : system_(system),
        index_(index),
        joint_(system.joints.definitions[index]),
        last_(system.ofLastStep(system.joints.states)[index]),
        holds_(system.handover->motionTime + system.dt / 2 < joint_.until) {}

 protected:
  // Calls visit(point, limit), where the limit is −1 for the lower, 1 for the upper and 0 for none.
  template <class Visit>
  LOCKSTEP_HD void forEachPoint(Visit visit) const {
    int point = system_.joints.firstPoint[index_];
    for (int turn = 0; turn < 3; ++turn) {
      const bool exists = turn == 0   ? !joint_.isTether()
                          : turn == 1 ? joint_.hasLowerLimit()
                                      : joint_.hasUpperLimit();
      if (exists) visit(point++, turn == 0 ? 0 : 2 * turn - 3);
    }
  }

  [[nodiscard]] LOCKSTEP_HD double roomTo(int limit, double coordinate) const {
    return limit > 0 ? joint_.highest - coordinate : coordinate - joint_.lowest;
  }

  [[nodiscard]] LOCKSTEP_HD double size() const {
    const Shape<Real>* const shapes = system_.state.shape;
    return std::fmin(shapes[joint_.body].innerRadius(),
                     shapes[joint_.base != theWorld ? joint_.base : joint_.body].innerRadius());
  }

  // `share` of the step is 0, 0.5 or 1. What is prescribed has the velocity of the step's end,
  // since that is what the other body must then match.
  [[nodiscard]] LOCKSTEP_HD_LARGE JointSide sideAt(int body, const JointFrame& frame,
                                                   double share) const {
    const double time = system_.handover->motionTime;
    const double dt = system_.dt;
    if (body == theWorld) {
      const int index = joint_.wall >= 0 ? joint_.wall : system_.wallCount;
      const WallState<Real>& wall = system_.walls[index];
      const Vec3d home = joint_.wall >= 0 ? wall.homePoint : frame.anchor;
      const Vec3d anchor = wall.motion.at(time + share * dt).place(home);
      const Displacement end = wall.motion.at(time + dt);
      return {anchor,
              {end.velocityAt(end.place(home)), {}},
              {anchor, frame.axes},
              ~(system_.state.count + index)};
    }
    const int slot = system_.grid.slotOfBody[body];
    if (system_.isFixed(body)) {
      const KinematicBody& fixed = system_.kinematicBodyOf(body);
      const RigidBodyState then = stateAt(fixed, time + share * dt);
      const RigidBodyState end = stateAt(fixed, time + dt);
      return {then.position,
              {end.velocity, end.angularVelocity},
              frame.on(then.position, then.orientation),
              ~slot};
    }
    RigidBodyState state = share < 1 ? system_.atStart()[body] : advanced(system_, slot, body);
    if (share < 1) {
      state.position = addScaled(state.position, share * dt, state.velocity);
      state.orientation = turned(state.orientation, state.angularVelocity, share * dt);
    }
    return {state.position,
            {state.velocity, state.angularVelocity},
            frame.on(state.position, state.orientation),
            slot};
  }

  [[nodiscard]] LOCKSTEP_HD JointEquations poseAt(double share) const {
    JointEquations pose{
        {sideAt(joint_.body, joint_.onBody, share), sideAt(joint_.base, joint_.onBase, share)}};
    JointSide& base = pose.sides[1];
    const Vec3d periods =
        system_.periodic.periodsIn(pose.sides[0].frame.anchor - base.frame.anchor - last_.offset);
    base.position += periods;
    base.frame.anchor += periods;
    return pose;
  }

  [[nodiscard]] LOCKSTEP_HD JointMisfit misfitOf(const JointEquations& pose) const {
    return joint_.misfitOf(pose.sides[0].frame, pose.sides[1].frame, last_.coordinate);
  }

  // Gives a pose its masses, and its equations.
  LOCKSTEP_HD_LARGE void linearize(JointEquations& pose) const {
    for (JointSide& side : pose.sides) {
      if (side.end < 0) continue;
      const BodyVelocity<Real> masses = system_.delassus.freeVelocity[side.end];
      const InertiaTensor<Real>* const tensors = system_.delassus.inverseInertia;
      side.inverseMass = masses.inverseMass;
      side.inverseInertia = tensors != nullptr
                                ? tensors[side.end].template as<double>()
                                : InertiaTensor<double>::isotropic(masses.inverseInertia);
    }
    pose.linearize(joint_, last_.coordinate, system_.dt);
  }

  // The solver's first side must be able to move.
  static LOCKSTEP_HD bool isSwapped(const JointEquations& pose) { return pose.sides[0].end < 0; }
  static LOCKSTEP_HD Ends solverEnds(const JointEquations& pose) {
    return isSwapped(pose) ? Ends{pose.sides[1].end, pose.sides[0].end}
                           : Ends{pose.sides[0].end, pose.sides[1].end};
  }

  [[nodiscard]] LOCKSTEP_HD Bounds<double> motorBounds(const JointEquations& now) const {
    const double scale = system_.dt / (now.axialScale * system_.massUnit);
    return {scale * joint_.motor.least, scale * joint_.motor.most, HUGE_VAL};
  }

  // A motor of unlimited force has to stop at a limit by itself, or the two would have no solution.
  [[nodiscard]] LOCKSTEP_HD double motorSpeed(const JointEquations& now) const {
    const double speed = joint_.motor.speed;
    if (joint_.motor.most < HUGE_VAL) return speed;
    const double room = std::fmax(roomTo(speed > 0 ? 1 : -1, now.misfit.coordinate), 0.0);
    return std::copysign(std::fmin(std::abs(speed), room / system_.dt), speed);
  }

  // How far a limit that curves may be passed without position correction. That could only push,
  // and so would take energy from a swinging rope. The next step's velocity makes it up instead.
  [[nodiscard]] LOCKSTEP_HD double sagOf(const JointEquations& now) const {
    return joint_.isRod() ? 0 : std::abs(now.coordinateCurving) * system_.dt * system_.dt / 4;
  }

  static LOCKSTEP_HD Bounds<double> unmotored() { return {0, 0, HUGE_VAL}; }

  // The Jacobians of a point, for the solve or for position correction.
  LOCKSTEP_HD_LARGE void writeRows(const JointEquations& now, int point, int limit,
                                   Bounds<double> motor) const {
    const bool swapped = isSwapped(now);
    const Ends ends = solverEnds(now);
    const Vec3d toLimit = (swapped ? limit : -limit) * now.coordinateRow.linear;
    const int k = system_.joints.contactOfPoint[point];
    system_.delassus.contacts[k] = {
        toLimit == Vec3d{} ? unitVector<Real>(2) : toLimit.as<Real>(),
        0,
        {{now.sides[swapped ? 1 : 0].arm().template as<Real>(), ends.earlier},
         {now.sides[swapped ? 0 : 1].arm().template as<Real>(), greater(ends.later, noBody)}}};
    if (system_.coupled == 0) return;

    system_.couples[k] = {.joint = point};
    const auto rowOf = [&](int equation, double factor) {
      const JacobianRow<double> row = now.equations[equation].row.scaled(holds_ ? factor : 0);
      return (swapped ? JacobianRow<double>{-row.linear, -row.second, -row.first} : row)
          .template as<Real>();
    };
    JointBlock<Real>* const blocks = system_.joints.blocks + 2 * point;
    if (limit != 0) {
      blocks[0] = {{rowOf(JointEquations::axial, -limit)}};
      blocks[1] = {{}, {0, 0, 0}};
      return;
    }
    const Bounds<double> axial = joint_.kind == JointKind::fixed ? Bounds<double>::none() : motor;
    blocks[0] = {{rowOf(0, 1), rowOf(1, 1), rowOf(2, 1)}, Bounds<Real>::none()};
    blocks[1] = {{rowOf(3, 1), rowOf(4, 1), rowOf(5, 1)}, axial.as<Real>()};
  }

  const RigidSystem<Real>& system_;
  int index_;
  const JointDefinition& joint_;
  const JointState& last_;
  bool holds_;
};

}  // namespace lockstep
