// Finds one body's contact points, with a neighbour or with the walls.
#pragma once

#include "sim/collision/gap_acceleration.hpp"
#include "sim/collision/narrow_phase.hpp"
#include "sim/collision/sweep.hpp"
#include "sim/step/rigid/motion_limits.hpp"

namespace lockstep {

// A world of spheres gets a kernel without the other shapes' code, which would take most of its
// registers.
template <class Real, bool onlySpheres>
class ContactFinder {
 public:
  // A contact point, described from this finder's body whether or not it has the lower index.
  struct Found {
    int partnerEnd;
    int partner;
    ManifoldPoint<Real> point;
    ContactKinematics<Real> encounter;
  };

  LOCKSTEP_TASK ContactFinder(const RigidSystem<Real>& system, int slot)
      : system_(system),
        slot_(slot),
        body_(system.grid.bodyOfSlot[slot]),
        fixed_(system.isFixed(body_)),
        own_(system.movers[slot]),
        fall_(fallOf(system, body_)) {}

  [[nodiscard]] LOCKSTEP_TASK int body() const { return body_; }
  [[nodiscard]] LOCKSTEP_TASK int end() const { return fixed_ ? ~slot_ : slot_; }

  // A quick test, which most neighbours of a box fail. If the two could touch but move too far in
  // one step, it asks for a shorter step.
  [[nodiscard]] LOCKSTEP_TASK bool mayTouch(int slot) const {
    const Sweep<Real> sweep = sweepPast(slot);
    const Real reach = sweep.margin + Real(closedGap) * sweep.size;
    Real gap = nearestPass(sweep.motion) - outerRadiusAt(slot_) - outerRadiusAt(slot);
    if constexpr (!onlySpheres) {
      if (gap <= reach && !sweep.simple) {
        const PosedShape<Real> other{-sweep.motion.offset, system_.orientations[slot],
                                     shapeAt(slot)};
        gap = std::fmax(gap, leastGap(ownAt({}, 0), other) - sweep.travel);
      }
    }
    return isHasty(sweep) ? mayPass(sweep, gap) : gap <= reach;
  }

  template <class Take>
  LOCKSTEP_TASK void withNeighbour(int slot, Take take) const {
    const MidpointState<Real> other = system_.movers[slot];
    const int partner = system_.grid.bodyOfSlot[slot];
    const Sweep<Real> sweep = sweepPast(slot);
    const RelativeMotion<Real>& motion = sweep.motion;
    const auto found = Taking<Take>{take, system_.isFixed(partner) ? ~slot : slot, partner, sweep};

    if constexpr (onlySpheres) {
      sweep.run(
          [&](Real time, Real /*margin*/) {
            ManifoldPoint<Real> point = pointBetweenSpheres<Real>(
                motion.offsetAt(time), own_.innerRadius, {}, other.innerRadius);
            // Recompute the gap in double. The solver divides it by dt to get a velocity, so its
            // rounding error would make a resting pile jitter.
            const Vec3d d = addScaled(own_.position - other.position, double{time},
                                      own_.velocity - other.velocity);
            const double radii = double{own_.innerRadius} + other.innerRadius;
            point.gap = static_cast<Real>(dot(d, d) - radii * radii) /
                        (point.gap + static_cast<Real>(2 * radii));
            return OnePoint{1, {point}};
          },
          Straight{}, found);
    } else {
      // As they were last posed, which is for the time at which the curving is asked.
      PosedShape<Real> a;
      PosedShape<Real> b{{}, {}, system_.state.shape[partner]};
      sweep.run(
          [&](Real time, Real margin) {
            a = ownAt({}, time);
            b = {-motion.offsetAt(time), orientationAt(slot, other.angularVelocity, time), b.shape};
            return collide<Real>(a, b, margin);
          },
          [&](const ManifoldPoint<Real>& point, Real time) {
            GapAcceleration<Real> curving = curvingAt(motion, point, time, b.shape.radius, false);
            curving.addAxes(a.shape, a.orientation, true);
            curving.addAxes(b.shape, b.orientation, false);
            return curving.inward();
          },
          found);
    }
  }

  template <class Take>
  LOCKSTEP_TASK void withWalls(Take take) const {
    if (own_.innerRadius == 0) return;
    const WallTree& tree = system_.wallTree;
    for (int place = 0; place < system_.wallCount && !fixed_; ++place) {
      int index = place;
      if (!onlySpheres && tree.levels > 0) {
        place = tree.next(place, body_, own_.position, reachForWalls());
        if (place == tree.count) return;
        index = tree.order[place];
      }
      const WallState<Real>& wall = system_.walls[index];
      const int partner = system_.state.count + index;
      if (wall.kind == WallKind::plane) {
        withPlane(wall, partner, take);
      } else if (wall.kind == WallKind::rope) {
        if (wall.body == body_) withRope(wall, partner, take);
      } else if constexpr (!onlySpheres) {
        withVessel(wall, partner, take);
      }
    }
  }

 private:
  using OnePoint = Manifold<Real, 1>;

  // Zero curving, for gaps that can only accelerate open, which is safe to ignore.
  struct Straight {
    LOCKSTEP_HD Real operator()(const ManifoldPoint<Real>& /*point*/, Real /*time*/) const {
      return 0;
    }
  };

  [[nodiscard]] LOCKSTEP_TASK Real ownMargin() const {
    return marginOf(system_, own_.innerRadius, fall_);
  }

  [[nodiscard]] LOCKSTEP_TASK Shape<Real> shapeAt(int slot) const {
    return system_.state.shape[system_.grid.bodyOfSlot[slot]];
  }

  [[nodiscard]] LOCKSTEP_TASK Real outerRadiusAt(int slot) const {
    return onlySpheres ? system_.movers[slot].innerRadius : shapeAt(slot).outerRadius();
  }

  [[nodiscard]] LOCKSTEP_TASK Sweep<Real> sweepPast(int slot) const {
    const MidpointState<Real> other = system_.movers[slot];
    const RelativeMotion<Real> motion{(own_.position - other.position).template as<Real>(),
                                      (own_.velocity - other.velocity).template as<Real>(),
                                      own_.angularVelocity, other.angularVelocity};
    Sweep<Real> sweep = sweepOf(motion, length(motion.velocity));
    sweep.size = std::fmin(own_.innerRadius, other.innerRadius);
    sweep.margin += marginOf(system_, other.innerRadius, fall_);
    if constexpr (!onlySpheres) {
      const Shape<Real> shape = shapeAt(slot);
      sweep.travel += length(other.angularVelocity) * length(shape.halfExtents) * sweep.dt;
      sweep.simple = sweep.simple && shape.kind() == ShapeKind::sphere;
    }
    return sweep;
  }

  // Three times the distance that the body can reach in a step, to allow for a vessel that tilts.
  [[nodiscard]] LOCKSTEP_TASK double reachForWalls() const {
    const double outer = system_.state.shape[body_].outerRadius();
    const double speed = length(own_.velocity) + length(own_.angularVelocity) * outer;
    return 3 * ((1 + closedGap) * outer + speed * system_.dt + ownMargin());
  }

  // A body cannot tunnel through a half-space, so its speed does not limit the step here.
  template <class Take>
  LOCKSTEP_TASK void withPlane(const WallState<Real>& wall, int partner, Take take) const {
    const double height = dot(own_.position - wall.point, wall.axis);
    const RelativeMotion<Real> motion =
        motionFrom(wall, addScaled(own_.position, -height, wall.axis));
    const Vec3<Real> normal = wall.axis.template as<Real>();
    const Sweep<Real> sweep = sweepOf(motion, std::abs(dot(motion.velocity, normal)));
    const auto found = Taking<Take>{take, ~partner, partner, sweep};
    const Real outer = onlySpheres ? own_.innerRadius : system_.state.shape[body_].outerRadius();
    if (height - outer > sweep.travel + sweep.margin + Real(closedGap) * sweep.size) return;
    const auto heightAt = [&](Real time) {
      return multiplyAdd(time, dot(motion.velocity, normal), static_cast<Real>(height));
    };
    const auto curvingOf = [&](const ManifoldPoint<Real>& point, Real time) {
      if (motion.partnerAngularVelocity == Vec3<Real>{}) return Real(0);
      GapAcceleration<Real> curving = curvingAt(motion, point, time, 0, false);
      curving.addDirection(narrow::perpendicularTo(normal), false);
      curving.addDirection(cross(normal, narrow::perpendicularTo(normal)), false);
      return curving.inward();
    };
    sweep.run(
        [&](Real time, Real margin) {
          if constexpr (onlySpheres) {
            return OnePoint{1, {{-outer * normal, normal, heightAt(time) - outer}}};
          } else {
            return collideWithPlane<Real>(ownAt(heightAt(time) * normal, time), {}, normal, margin);
          }
        },
        curvingOf, found);
  }

  // In double, since a rope may be far longer than its body is thick.
  template <class Take>
  LOCKSTEP_TASK void withRope(const WallState<Real>& wall, int partner, Take take) const {
    RelativeMotion<Real> motion = motionFrom(wall, wall.point);
    motion.angularVelocity = motion.partnerAngularVelocity = {};
    Sweep<Real> sweep = sweepOf(motion, length(motion.velocity));
    const double swing = sweep.travel / (mostSwing * std::fmax(wall.length, sweep.size));
    const Vec3d offset = own_.position - wall.point;
    if (wall.length - length(offset) > sweep.travel + sweep.margin + closedGap * sweep.size ||
        !system_.status().limitStep(swing))
      return;
    sweep.run(
        [&](Real time, Real /*margin*/) {
          const Vec3d d = addScaled(offset, double{time}, motion.velocity.template as<double>());
          const double distance = length(d);
          return OnePoint{distance > 0 ? 1 : 0,
                          {{{},
                            ((-1 / distance) * d).template as<Real>(),
                            static_cast<Real>(wall.length - distance)}}};
        },
        [&](const ManifoldPoint<Real>& point, Real /*time*/) {
          const Vec3<Real> around = cross(point.normal, motion.velocity);
          return bending(
              point, dot(around, around) / std::fmax(static_cast<Real>(wall.length), sweep.size));
        },
        Taking<Take>{take, ~partner, partner, sweep});
  }

  template <class Take>
  LOCKSTEP_TASK void withVessel(const WallState<Real>& wall, int partner, Take take) const {
    const RelativeMotion<Real> motion = motionFrom(wall, wall.point);
    const Vec3<Real> axis = wall.axis.template as<Real>();
    // Rotation about the vessel's own axis matters for friction, but does not move its surface.
    RelativeMotion<Real> past = motion;
    past.partnerAngularVelocity =
        addScaled(motion.partnerAngularVelocity, -dot(motion.partnerAngularVelocity, axis), axis);
    Sweep<Real> sweep = sweepOf(motion, length(past.velocityAt({}, 0)));
    const Shape<Real> shape = system_.state.shape[body_];
    sweep.travel += length(past.partnerAngularVelocity) * shape.outerRadius() * sweep.dt;
    sweep.simple = false;
    const Real reach = shape.outerRadius() + wall.thickness / 2 + sweep.travel + sweep.margin +
                       Real(closedGap) * sweep.size;
    const auto vesselAt = [&](Real time) {
      const Vec3<Real> then =
          time == 0 ? axis : rotated(axis, rotationBy(time * past.partnerAngularVelocity));
      return Vessel<Real>{{}, then, wall.profile, wall.corners, wall.thickness};
    };
    for (int segment = 0; segment + 1 < wall.corners; ++segment) {
      if (!narrow::isNearSegment(motion.offset, reach, vesselAt(0), segment) || !mayPass(sweep, 0))
        continue;
      sweep.run(
          [&](Real time, Real margin) {
            return collideWithVessel(ownAt(motion.offsetAt(time), time), vesselAt(time), segment,
                                     margin);
          },
          [&](const ManifoldPoint<Real>& point, Real time) {
            // The gap's curving is that against the tangent plane, plus the centripetal
            // acceleration of going round the axis.
            const Vec3<Real> core = coreLeverArmOf(point);
            const Vec3<Real> forward = cross(axis, motion.offsetAt(time) + core);
            const Real radius = std::fmax(length(forward), sweep.size);
            const Real speed = dot(past.velocityAt(core, time), forward) / radius;
            const Real inward = dot(point.normal, cross(axis, forward)) / radius;
            GapAcceleration<Real> flat = curvingAt(past, point, time, 0);
            const Vec3<Real> along = radius > sweep.size ? (1 / radius) * forward
                                                         : narrow::perpendicularTo(point.normal);
            flat.addDirection(along, false);
            flat.addDirection(cross(point.normal, along), false);
            return flat.inward() + bending(point, clampToPositive(inward) * speed * speed / radius);
          },
          Taking<Take>{take, ~partner, partner, sweep});
    }
  }

  [[nodiscard]] LOCKSTEP_TASK Real bending(const ManifoldPoint<Real>& point, Real curving) const {
    const Real dt = system_.timeStep();
    if (point.gap <= Real(closedGap) * own_.innerRadius)
      system_.status().limitStep(
          std::sqrt(curving * dt * dt / (Real(2 * mostBend) * own_.innerRadius)));
    return curving;
  }

  [[nodiscard]] LOCKSTEP_TASK Real ownRadius() const {
    return onlySpheres ? own_.innerRadius : system_.state.shape[body_].radius;
  }

  [[nodiscard]] LOCKSTEP_TASK Vec3<Real> coreLeverArmOf(const ManifoldPoint<Real>& point) const {
    return addScaled(point.leverArm, ownRadius(), point.normal);
  }

  // The gap's acceleration at a contact with a partner whose core lies `radius` under its surface.
  [[nodiscard]] LOCKSTEP_TASK GapAcceleration<Real> curvingAt(const RelativeMotion<Real>& motion,
                                                              const ManifoldPoint<Real>& point,
                                                              Real time, Real radius,
                                                              bool withOwnAxes = true) const {
    const Real distance = ownRadius() + radius + point.gap;
    const Vec3<Real> core = coreLeverArmOf(point);
    GapAcceleration<Real> curving(point.normal, distance, motion.velocity,
                                  {core, motion.angularVelocity},
                                  {addScaled(core + motion.offsetAt(time), -distance, point.normal),
                                   motion.partnerAngularVelocity});
    if (!onlySpheres && withOwnAxes)
      curving.addAxes(system_.state.shape[body_], orientationAt(slot_, own_.angularVelocity, time),
                      true);
    return curving;
  }

  [[nodiscard]] LOCKSTEP_TASK RelativeMotion<Real> motionFrom(const WallState<Real>& wall,
                                                              Vec3d point) const {
    return {(own_.position - point).template as<Real>(),
            (own_.velocity - wall.displacement.velocityAt(point)).template as<Real>(),
            own_.angularVelocity, wall.displacement.angularVelocity.template as<Real>()};
  }

  // A Sweep with this body's size, margin and rotation. The caller adds the partner's.
  [[nodiscard]] LOCKSTEP_TASK Sweep<Real> sweepOf(const RelativeMotion<Real>& motion,
                                                  Real speed) const {
    const Real corners = onlySpheres ? 0 : length(system_.state.shape[body_].halfExtents);
    if (corners > 0) speed += length(motion.angularVelocity) * corners;
    return {motion,      system_.timeStep(), own_.innerRadius, speed * system_.timeStep(),
            ownMargin(), corners == 0};
  }

  // The least distance between the centres, from the step's start to the next midpoint.
  [[nodiscard]] LOCKSTEP_TASK Real nearestPass(const RelativeMotion<Real>& motion) const {
    const Real dt = system_.timeStep();
    const Real closing = -dot(motion.offset, motion.velocity);
    const Real time = closing != 0 ? closing / dot(motion.velocity, motion.velocity) : 0;
    return length(motion.offsetAt(std::fmin(std::fmax(time, -dt / 2), dt)));
  }

  static LOCKSTEP_TASK bool isHasty(const Sweep<Real>& sweep) {
    return sweep.travel > Real(mostTravel / 8) * sweep.size;
  }

  // Whether to run the narrow phase on a pair that comes no nearer than `gap`. If the pair could
  // touch but moves too far in one step, it asks for a shorter step and returns false.
  [[nodiscard]] LOCKSTEP_TASK bool mayPass(const Sweep<Real>& sweep, Real gap) const {
    return gap <= sweep.margin + Real(closedGap) * sweep.size &&
           system_.status().limitStep(sweep.travel / (Real(mostTravel) * sweep.size));
  }

  [[nodiscard]] LOCKSTEP_TASK Quaternion<Real> orientationAt(int slot, Vec3<Real> angularVelocity,
                                                             Real time) const {
    return time == 0 ? system_.orientations[slot]
                     : turned(system_.orientations[slot], angularVelocity, time);
  }

  [[nodiscard]] LOCKSTEP_TASK PosedShape<Real> ownAt(Vec3<Real> center, Real time) const {
    return {center, orientationAt(slot_, own_.angularVelocity, time), system_.state.shape[body_]};
  }

  // The callback for Sweep::run, which turns each point into a Found.
  template <class Take>
  struct Taking {
    Take& take;
    int partnerEnd;
    int partner;
    const Sweep<Real>& sweep;

    LOCKSTEP_TASK void operator()(const ManifoldPoint<Real>& point, Real time, Real curving) const {
      take(Found{partnerEnd,
                 partner,
                 point,
                 {point.leverArm + sweep.motion.offsetAt(time), sweep.size,
                  sweep.motion.velocityAt(point.leverArm, time), curving}});
    }
  };

  const RigidSystem<Real>& system_;
  int slot_;
  int body_;
  bool fixed_;
  MidpointState<Real> own_;
  Real fall_;
};

}  // namespace lockstep
