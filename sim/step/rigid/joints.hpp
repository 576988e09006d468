// The stages of a step that joints take part in. joint_table.hpp says where they are in the list.
#pragma once

#include "sim/collision/geometry.hpp"
#include "sim/step/rigid/joint_equations.hpp"
#include "sim/step/rigid/moreau.hpp"

namespace lockstep {

// Position correction runs once a joint's error exceeds this fraction of its smaller inner radius.
inline constexpr double jointSlop = 1e-5;
// A step that adds more error than this is retaken in shorter steps.
inline constexpr double mostJointDrift = 0.004;
// In radians a step, of the vibration that a joint's force drives across its line, as in a taut
// chain. The step treats that explicitly, and is unstable from 2.
inline constexpr double mostVibration = 0.5;

template <class Real>
class JointStep {
 public:
  LOCKSTEP_HD JointStep(const RigidSystem<Real>& system, int index)
      : system_(system),
        index_(index),
        joint_(system.joints.definitions[index]),
        last_((system.isEven() ? system.joints.states[1] : system.joints.states[0])[index]),
        holds_(system.handover->motionTime + system.dt / 2 < joint_.until) {}

  // To the stages for contacts, each point is one that rests, or is as far from that as its limit.
  LOCKSTEP_HD void list() const {
    const JointEquations pose = poseAt(0.5);
    const double coordinate = misfitOf(pose).coordinate;
    const int points = pointsOf(joint_);
    const bool inOnePatch = system_.problem.colors.layers > 1;
    const Ends ends = solverEnds(pose);
    forEachPoint([&](int point, int limit) {
      const int k = system_.count() - system_.joints.points + point;
      const int layer = inOnePatch ? point - system_.joints.firstPoint[index_] : 0;
      const double gap = !holds_ ? HUGE_VAL : limit == 0 ? 0 : roomTo(limit, coordinate);
      system_.ends[k] = ends;
      system_.encounters[k] = {{}, static_cast<Real>(size())};
      system_.list().contactPoints[k] = {.gap = static_cast<Real>(gap)};
      system_.places[k] = {static_cast<std::uint8_t>(layer),
                           static_cast<std::uint8_t>(inOnePatch ? points : 1), notColored, false};
    });
  }

  LOCKSTEP_HD void assemble() const {
    const JointEquations now = equationsAt(0.5);
    checkSwing(now);
    const double duration = system_.warmStartSpan();
    const JacobianRow<double> lastLoad = now.rowOf(duration * last_.force, duration * last_.torque);
    const double toAxial = duration / now.axialScale;
    forEachPoint([&](int point, int limit) {
      const int k = system_.joints.contactOfPoint[point];
      writeRows(now, point, limit, true);
      const int block = system_.blockOf(k);
      for (int half = 0; half <= system_.coupled; ++half) {
        Vec3d bias{};
        Vec3d start{};
        if (limit != 0 && half == 0) {
          bias.x = limitBias(now, limit);
          start.x = std::fmax(-limit * last_.stop * toAxial, 0.0);
        } else if (limit == 0) {
          const JointEquation* const rows = now.equations + 3 * half;
          const auto shareOf = [&](int i) {
            return now.coupling(rows[i].row, lastLoad) / now.inverseMass();
          };
          bias = {rows[0].bias, rows[1].bias, rows[2].bias};
          start = {shareOf(0), shareOf(1), shareOf(2)};
          if (half == 1 && joint_.kind != JointKind::fixed) {
            const Bounds<double> bounds = motorBounds(now);
            bias.x -= now.axialScale * motorSpeed(now);
            start.x = clampNormal(last_.drive * toAxial, Law<double>{0, bounds});
          }
        }
        system_.delassus.bias[block + half] = holds_ ? bias.as<Real>() : Vec3<Real>{};
        system_.problem.percussion[block + half] = holds_ ? start.as<Real>() : Vec3<Real>{};
      }
      // Without couples a tether is a contact, whose row cannot be zero.
      if (!holds_ && system_.coupled == 0) system_.delassus.bias[block].x = unreachable();
    });
  }

  // After the solve: what it did, and the error that position correction is to remove.
  LOCKSTEP_HD void settle() const {
    JointState state = enterLoads();
    const JointEquations end = equationsAt(1);
    state.coordinate = end.misfit.coordinate;
    state.offset = end.sides[0].frame.anchor - end.sides[1].frame.anchor;
    (system_.isEven() ? system_.joints.states[0] : system_.joints.states[1])[index_] = state;

    const double sag = sagOf(end);
    JointMisfit misfit = end.misfit;
    misfit.coordinate -= std::fmin(std::fmax(joint_.excessOf(misfit.coordinate), -sag), sag);
    const double error = holds_ ? joint_.errorOf(misfit, size()) / size() : 0;
    if (error > jointSlop) {
      system_.notes->worstJoint.offer(error);
      const double before = joint_.errorOf(misfitOf(poseAt(0)), size()) / size();
      system_.status().limitStep(std::sqrt((error - before) / mostJointDrift));
    }
    forEachPoint([&](int point, int limit) {
      const int k = system_.joints.contactOfPoint[point];
      const double room = limit != 0 ? roomTo(limit, state.coordinate) : 0;
      const double wanted = holds_ ? limit * end.equations[JointEquations::axial].error -
                                         end.axialScale * (room + sag)
                                   : -HUGE_VAL;
      system_.aftermaths[k] = {0, 0, Real(INFINITY), 0};
      system_.corrections[k] = {static_cast<Real>(wanted), 0};
      // A taut rope counts among the contacts.
      if (joint_.wall < 0 || !holds_ || (state.stop == 0 && room > closedGap * size()))
        takeTicket(system_.tickets->apart);
      writeRows(end, point, limit, false);
      for (int half = 0; half < 2 * system_.coupled; ++half) {
        const JointEquation* const rows = end.equations + 3 * half;
        Vec3d errors{rows[0].error, rows[1].error, rows[2].error};
        if (limit != 0) errors = {half == 0 ? -wanted : 0, 0, 0};
        const double diagonal = limit != 0 && joint_.isTether()
                                    ? end.coupling(end.coordinateRow, end.coordinateRow)
                                    : end.inverseMass();
        system_.joints.corrections[2 * point + half] = {
            holds_ ? (-errors).template as<Real>() : Vec3<Real>{},
            {},
            static_cast<Real>(diagonal > 0 ? 1 / diagonal : 0),
            static_cast<Real>(size())};
      }
    });
  }

 private:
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

  // A speed that no body gains in one step.
  [[nodiscard]] LOCKSTEP_HD Real unreachable() const {
    return static_cast<Real>(4 * size() / system_.dt);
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

  [[nodiscard]] LOCKSTEP_HD_LARGE JointEquations equationsAt(double share) const {
    JointEquations pose = poseAt(share);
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
    return pose;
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

  // A limit lets its gap close by the next midpoint, and no more, unless the joint bounces off it.
  [[nodiscard]] LOCKSTEP_HD double limitBias(const JointEquations& now, int limit) const {
    const double dt = system_.dt;
    const double room = roomTo(limit, now.misfit.coordinate);
    const double bias = -limit * now.equations[JointEquations::axial].bias;
    const double closing = limit * now.rateOf(now.coordinateRow);
    const double fall = length(system_.accelerationOf(joint_.body)) * dt / now.axialScale;
    const double chord = chordMargin<double> * std::abs(now.coordinateCurving) * dt;
    // If a step's ends lie on the limit, its midpoint is this far past it.
    const double bulge = limit * now.coordinateCurving * dt * dt / 8;
    if (joint_.restitution == 0 || closing <= 2 * fall + chord)
      return bias + now.axialScale * std::fmax(room + bulge, -sagOf(now)) / dt;
    if (room > closing * dt / 2) return unreachable();
    return bias -
           now.axialScale * (joint_.restitution * closing - limit * now.coordinateCurving * dt / 2);
  }

  // The Jacobians of a point, for the solve or else for position correction.
  LOCKSTEP_HD_LARGE void writeRows(const JointEquations& now, int point, int limit,
                                   bool forSolve) const {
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
    const Bounds<double> axial = joint_.kind == JointKind::fixed ? Bounds<double>::none()
                                 : forSolve && holds_            ? motorBounds(now)
                                                                 : Bounds<double>{0, 0, HUGE_VAL};
    blocks[0] = {{rowOf(0, 1), rowOf(1, 1), rowOf(2, 1)}, Bounds<Real>::none()};
    blocks[1] = {{rowOf(3, 1), rowOf(4, 1), rowOf(5, 1)}, axial.as<Real>()};
  }

  // The equations are linearised, so nothing that they depend on may turn far.
  LOCKSTEP_HD void checkSwing(const JointEquations& now) const {
    const bool isDistance = joint_.kind == JointKind::distance;
    const double reach = std::abs(now.rateOf(now.coordinateRow)) * system_.dt + size();
    const double coordinate = now.misfit.coordinate;
    if (!holds_ || (joint_.isTether() && roomTo(1, coordinate) > reach &&
                    (!joint_.hasLowerLimit() || roomTo(-1, coordinate) > reach)))
      return;
    double fastest =
        isDistance ? std::sqrt(std::abs(now.coordinateCurving) / std::fmax(coordinate, size())) : 0;
    for (const JointSide& side : now.sides) {
      const bool atCenter = length(side.arm()) <= closedGap * size();
      if (!atCenter || !(isDistance || joint_.kind == JointKind::ball))
        fastest = std::fmax(fastest, length(side.velocity.angular));
    }
    system_.status().limitStep(fastest * system_.dt / mostSwing);
    if (joint_.isTether() && last_.stop != 0)
      system_.status().limitStep(std::sqrt(2 * sagOf(now) / (mostBend * size())));
  }

  LOCKSTEP_HD void checkVibration(const JointEquations& now, Vec3d impulse) const {
    double softest = joint_.kind == JointKind::distance
                         ? now.inverseMass() / std::fmax(now.misfit.coordinate, size())
                         : 0;
    const bool hangsFromWorld = now.sides[0].end < 0 || now.sides[1].end < 0;
    for (const JointSide& side : now.sides) {
      const double arm = length(side.arm());
      if (side.end < 0 || arm == 0 || joint_.kind == JointKind::slider) continue;
      const Vec3d first = narrow::perpendicularTo((1 / arm) * side.arm());
      const Vec3d second = cross(first, (1 / arm) * side.arm());
      const double inertia = 1 / std::fmax(dot(first, side.inverseInertia * first),
                                           dot(second, side.inverseInertia * second));
      const bool swingsWhole = hangsFromWorld && joint_.kind != JointKind::distance;
      softest =
          std::fmax(softest, arm / (inertia + (swingsWhole ? arm * arm / side.inverseMass : 0)));
    }
    system_.status().limitStep(std::sqrt(softest * length(impulse) * system_.dt) / mostVibration);
  }

  // Sums the percussions into the joint's state and its entry in the ledger.
  [[nodiscard]] LOCKSTEP_HD JointState enterLoads() const {
    const JointEquations now = equationsAt(0.5);
    const JacobianRow<double>& axial = now.equations[JointEquations::axial].row;
    JacobianRow<double> load{};
    double drive = 0;
    double stop = 0;
    forEachPoint([&](int point, int limit) {
      const Vec3<Real>* const p =
          system_.problem.percussion + system_.blockOf(system_.joints.contactOfPoint[point]);
      if (limit != 0) {
        load = load.plus(-limit * p[0].x, axial);
        stop -= limit * now.axialScale * p[0].x;
        return;
      }
      for (int i = 0; i < 6; ++i)
        load = load.plus(dot(p[i / 3], unitVector<Real>(i % 3)), now.equations[i].row);
      if (joint_.kind != JointKind::fixed) drive = now.axialScale * p[1].x;
    });
    checkVibration(now, load.linear);

    Ledger entry;
    Vec3d forced[2]{};
    const bool isExternal = now.sides[0].end < 0 || now.sides[1].end < 0;
    for (int which = 0; which < 2; ++which) {
      const JointSide& side = now.sides[which];
      Twist<double> mean = side.velocity;
      if (side.end >= 0) {
        const Twist<Real> change = system_.delassus.velocity[side.end].twist();
        mean +=
            {0.5 * change.linear.template as<double>(), 0.5 * change.angular.template as<double>()};
        const Vec3<Real> spin = change.angular - system_.delassus.freeVelocity[side.end].angular;
        forced[which] = rotated(spin.template as<double>(), inverse(side.frame.axes));
        const Twist<double> taken = load.load(which);
        const Vec3d center = turningPointOf(system_, side.end);
        if (isExternal)
          entry.addImpulse(taken.linear, addCross(taken.angular, center, taken.linear));
        // Across a periodic side, the two forces are not in line.
        const Vec3d periods = system_.periodic.periodsIn(center - side.position);
        if (!isExternal) entry.addImpulse({}, cross(periods, taken.linear));
      } else {
        entry.work -= load.share(which, mean);
      }
      const double byMotor = drive * now.coordinateRow.share(which, mean);
      entry.work += byMotor;
      entry.dissipation -= load.share(which, mean) - byMotor;
    }
    system_.joints.entries[index_] = entry;

    // As for a contact's force: see RigidSystem::forceSpan.
    const double weight = holds_ ? std::pow(system_.dt / system_.forceSpan(), 2) : 1;
    const auto blend = [&](auto impulse, auto earlier) {
      return (weight / system_.dt) * impulse + (1 - weight) * earlier;
    };
    return {blend(load.linear, last_.force),
            blend(load.first - cross(now.sides[0].arm(), load.linear), last_.torque),
            blend(drive, last_.drive),
            blend(stop, last_.stop),
            0,
            {},
            {blend(forced[0], last_.forcedSpin[0]), blend(forced[1], last_.forcedSpin[1])}};
  }

  const RigidSystem<Real>& system_;
  int index_;
  const JointDefinition& joint_;
  const JointState& last_;
  bool holds_;
};

// One Gauss-Seidel update of a joint's two blocks in position correction.
template <class Real, class Pair>
LOCKSTEP_HD void relaxJoint(const JointTable<Real>& joints, int point, Pair& moves) {
  for (int half = 0; half < 2; ++half) {
    const JointBlock<Real>& block = joints.blocks[2 * point + half];
    JointCorrection<Real>& correction = joints.corrections[2 * point + half];
    const Vec3<Real> push = prox(
        addScaled(correction.push, correction.step, correction.wanted - moves.slip(block.jacobian)),
        Law<Real>{0, block.bounds});
    moves.push(block.jacobian, push - correction.push);
    correction.push = push;
  }
}

// The error that the moves so far leave in a joint's point, as a fraction of its size.
template <class Real>
LOCKSTEP_HD double jointErrorLeft(const RigidSystem<Real>& system, int point) {
  const Contact<Real> contact = system.delassus.contacts[system.joints.contactOfPoint[point]];
  const BodyPair<Real, true> moves(contact, system.moves, nullptr);
  double worst = 0;
  for (int half = 0; half < 2; ++half) {
    const JointBlock<Real>& block = system.joints.blocks[2 * point + half];
    const JointCorrection<Real>& correction = system.joints.corrections[2 * point + half];
    const Vec3<Real> left =
        prox(correction.wanted - moves.slip(block.jacobian), Law<Real>{0, block.bounds});
    worst = std::fmax(worst, double{length(left) / correction.size});
  }
  return worst;
}

}  // namespace lockstep
