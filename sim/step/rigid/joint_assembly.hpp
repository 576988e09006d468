// A joint's part in a step before the solve.
#pragma once

#include "sim/step/rigid/joint_step.hpp"

namespace lockstep {

template <class Real>
class JointAssembly : JointStep<Real> {
  using Base = JointStep<Real>;
  using Base::forEachPoint, Base::roomTo, Base::size, Base::poseAt, Base::misfitOf, Base::linearize,
      Base::solverEnds, Base::motorBounds, Base::motorSpeed, Base::sagOf, Base::writeRows;
  using Base::system_, Base::index_, Base::joint_, Base::last_, Base::holds_;

 public:
  using Base::Base;

  // To the stages for contacts, each point is one that rests, or is as far from that as its limit.
  LOCKSTEP_HD void list() const {
    const JointEquations pose = poseAt(0.5);
    for (int i = 0; i < 2; ++i) system_.joints.atMidpoint[index_].sides[i] = pose.sides[i];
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
    JointEquations& stored = system_.joints.atMidpoint[index_];
    JointEquations now{{stored.sides[0], stored.sides[1]}};
    linearize(now);
    stored = now;
    checkSwing(now);
    const double duration = system_.warmStartSpan();
    // In a loop of joints, redundant ones can load each other to no effect, and a warm start would
    // pile that up with each turn. So it fades by the share that the turn outdates anyway.
    const double kept = duration * (1 - std::fmin(now.swingIn(system_.dt), mostSwing));
    const JacobianRow<double> lastLoad = now.rowOf(kept * last_.force, kept * last_.torque);
    const double toAxial = duration / now.axialScale;
    forEachPoint([&](int point, int limit) {
      const int k = system_.joints.contactOfPoint[point];
      writeRows(now, point, limit, holds_ ? motorBounds(now) : Base::unmotored());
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

 private:
  // A speed that no body gains in one step.
  [[nodiscard]] LOCKSTEP_HD Real unreachable() const {
    return static_cast<Real>(4 * size() / system_.dt);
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
};

}  // namespace lockstep
