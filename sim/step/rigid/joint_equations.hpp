// A joint's equations g(q) = 0, linearised at one pose of its two bodies.
//
// The solver makes ġ zero at the step's end, where the joint has turned further. To second order,
// that is Wᵀ u_E + (dt/2) g̈ = 0 at the midpoint, with g̈ taken at constant velocities. So a pendulum
// keeps its energy, and what little error is left goes to position correction. See `biasOf` for
// the terms of higher order.
//
// Any combination of equalities is as good as they are. They are made orthogonal under M⁻¹, so that
// one iteration of any solver settles a joint on its own, however long its lever arms. The row of
// its coordinate comes last, and so moves only what the others leave free.
#pragma once

#include "sim/constraints/body_pair.hpp"
#include "sim/core/machinery/joint.hpp"

namespace lockstep {

struct JointSide {
  Vec3d position;
  Twist<double> velocity;
  JointFrame frame;  // in the world
  int end;           // as in Ends
  double inverseMass = 0;
  InertiaTensor<double> inverseInertia{};

  [[nodiscard]] LOCKSTEP_HD Vec3d arm() const { return frame.anchor - position; }
};

struct JointEquation {
  JacobianRow<double> row;
  double bias;   // ξ, if the velocities stay as they are
  double error;  // g

  LOCKSTEP_HD void add(double factor, const JointEquation& other) {
    *this = {row.plus(factor, other.row), bias + factor * other.bias, error + factor * other.error};
  }
  [[nodiscard]] LOCKSTEP_HD JointEquation scaled(double factor) const {
    return {row.scaled(factor), factor * bias, factor * error};
  }
};

struct JointEquations {
  // Two blocks. The second starts with the coordinate's row, and rows that a joint lacks are zero.
  static constexpr int axial = 3;

  JointSide sides[2];  // the body and the base
  JointMisfit misfit{};
  JointEquation equations[6]{};
  // The coordinate's own row, its g̈, and the factor by which the axial equation is longer.
  JacobianRow<double> coordinateRow{};
  double coordinateCurving = 0;
  double axialScale = 1;

  [[nodiscard]] LOCKSTEP_HD double rateOf(const JacobianRow<double>& row) const {
    return row.share(0, sides[0].velocity) + row.share(1, sides[1].velocity);
  }

  // The larger of the two bodies' rotations in a step.
  [[nodiscard]] LOCKSTEP_HD double swingIn(double dt) const {
    return dt * std::fmax(length(sides[0].velocity.angular), length(sides[1].velocity.angular));
  }

  // The entry of G between two rows.
  [[nodiscard]] LOCKSTEP_HD double coupling(const JacobianRow<double>& a,
                                            const JacobianRow<double>& b) const {
    return inverseMass() * dot(a.linear, b.linear) +
           dot(a.first, sides[0].inverseInertia * b.first) +
           dot(a.second, sides[1].inverseInertia * b.second);
  }
  [[nodiscard]] LOCKSTEP_HD double inverseMass() const {
    return sides[0].inverseMass + sides[1].inverseMass;
  }

  // A force at the body's anchor, with a torque, as a row.
  [[nodiscard]] LOCKSTEP_HD JacobianRow<double> rowOf(Vec3d force, Vec3d torque) const {
    return {force, addCross(torque, sides[0].arm(), force),
            addCross(torque, sides[0].frame.anchor - sides[1].position, force)};
  }

  LOCKSTEP_HD_LARGE void linearize(const JointDefinition& joint, double lastCoordinate, double dt) {
    misfit = joint.misfitOf(sides[0].frame, sides[1].frame, lastCoordinate);
    if (joint.kind == JointKind::distance) {
      addDistance(joint, dt);
    } else {
      addFrames(joint, dt);
    }
    if (joint.isTether()) return;
    constexpr int order[]{0, 1, 2, 4, 5, axial};
    for (int i = 0; i < 6; ++i) {
      JointEquation& equation = equations[order[i]];
      for (int j = 0; j < i; ++j) {
        const JointEquation& earlier = equations[order[j]];
        equation.add(-coupling(equation.row, earlier.row) / inverseMass(), earlier);
      }
      // All get the diagonal of a pull between the centres, which makes each ξ a speed.
      const double diagonal = coupling(equation.row, equation.row);
      if (diagonal == 0) continue;
      const double scale = std::sqrt(inverseMass() / diagonal);
      equation = equation.scaled(scale);
      if (order[i] == axial) axialScale = scale;
    }
  }

 private:
  // An equality does no work if its rate is reversed exactly. In smooth motion the rate before is
  // (dt/2) g̈, within a share of about the square of the `swing` in a step. Most of that
  // remainder is reversed too, or a fast rotor would run down. The rest damps it, and anything
  // larger is an inelastic impact. `mostCurving` bounds g̈.
  static LOCKSTEP_HD double biasOf(double rate, double curving, double mostCurving, double swing,
                                   double dt) {
    constexpr double reversed = 0.9;
    const double smooth = swing * swing * dt * mostCurving / 4;
    const double remainder = std::fmin(std::fmax(rate - dt / 2 * curving, -smooth), smooth);
    return rate + dt / 2 * curving + reversed * remainder;
  }

  LOCKSTEP_HD void addDistance(const JointDefinition& joint, double dt) {
    const Vec3d apart = sides[0].frame.anchor - sides[1].frame.anchor;
    const double distance = misfit.coordinate;
    if (distance == 0) return;
    const Vec3d along = (1 / distance) * apart;
    const auto sweepOf = [](const JointSide& side) {
      return cross(side.velocity.angular, side.arm());
    };
    const Vec3d around = cross(along, sides[0].velocity.linear + sweepOf(sides[0]) -
                                          sides[1].velocity.linear - sweepOf(sides[1]));
    coordinateRow = rowOf(along, {});
    coordinateCurving = dot(around, around) / distance +
                        dot(along, cross(sides[0].velocity.angular, sweepOf(sides[0])) -
                                       cross(sides[1].velocity.angular, sweepOf(sides[1])));
    const double swing = joint.isRod() ? dt * length(around) / distance : 0;
    equations[joint.isRod() ? 0 : axial] = {
        coordinateRow,
        biasOf(rateOf(coordinateRow), coordinateCurving, std::abs(coordinateCurving), swing, dt),
        joint.isRod() ? distance - joint.highest : 0};
  }

  // The equations are in the base's axes, which turn with it.
  LOCKSTEP_HD void addFrames(const JointDefinition& joint, double dt) {
    const Vec3d spin = sides[0].velocity.angular;
    const Vec3d baseSpin = sides[1].velocity.angular;
    const Vec3d sweep = cross(spin, sides[0].arm());
    const Vec3d drift = sides[0].velocity.linear + sweep - sides[1].velocity.linear;
    const Vec3d slip = drift - cross(baseSpin, sides[0].frame.anchor - sides[1].position);
    const Vec3d curving[2]{cross(spin, sweep) - cross(baseSpin, drift + slip),
                           cross(spin, baseSpin)};
    const double swing = swingIn(dt);
    const auto put = [&](int place, bool angular, int which) {
      const Vec3d axis = sides[1].frame.axis(which);
      const JacobianRow<double> row = angular ? rowOf({}, axis) : rowOf(axis, {});
      const double own = dot(axis, curving[angular ? 1 : 0]);
      const bool isCoordinate = place == axial && joint.kind != JointKind::fixed;
      equations[place] = {
          row,
          biasOf(rateOf(row), own, length(curving[angular ? 1 : 0]), isCoordinate ? 0 : swing, dt),
          dot(unitVector<double>(which), angular ? misfit.twist : misfit.offset)};
      if (!isCoordinate) return;
      coordinateRow = row;
      coordinateCurving = own;
    };
    const bool slides = joint.kind == JointKind::slider;
    for (int which = 0; which < 3; ++which) {
      put(which, slides, which);
      if (joint.kind != JointKind::ball) put(axial + (which + 1) % 3, !slides, which);
    }
  }
};

}  // namespace lockstep
