// One body on its straight path through a step, and its sweeps past neighbours and walls. The
// finders supply the narrow phase for its shape.
#pragma once

#include "sim/collision/gap_acceleration.hpp"
#include "sim/collision/narrow_phase.hpp"
#include "sim/collision/sweep.hpp"
#include "sim/step/rigid/motion_limits.hpp"

namespace lockstep {

// A contact point, described from the finder's body whether or not that has the lower index.
template <class Real>
struct Found {
  int partnerEnd;
  int partner;
  ManifoldPoint<Real> point;
  ContactKinematics<Real> encounter;
};

// The callback for Sweep::run, which turns each point into a Found.
template <class Real, class Take>
struct Taking {
  Take& take;
  int partnerEnd;
  int partner;
  const Sweep<Real>& sweep;

  LOCKSTEP_TASK void operator()(const ManifoldPoint<Real>& point, Real time, Real curving) const {
    take(Found<Real>{partnerEnd,
                     partner,
                     point,
                     {point.leverArm + sweep.motion.offsetAt(time), sweep.size,
                      sweep.motion.velocityAt(point.leverArm, time), curving}});
  }
};

// A world of spheres gets a kernel without the other shapes' code, which would take most of its
// registers.
template <class Real, bool onlySpheres>
class SweptBody {
 public:
  LOCKSTEP_TASK SweptBody(const RigidSystem<Real>& system, int slot)
      : system_(system),
        slot_(slot),
        body_(system.grid.bodyOfSlot[slot]),
        fixed_(system.isFixed(body_)),
        own_(system.movers[slot]),
        fall_(fallOf(system, body_)) {}

  [[nodiscard]] LOCKSTEP_TASK int body() const { return body_; }
  [[nodiscard]] LOCKSTEP_TASK int end() const { return fixed_ ? ~slot_ : slot_; }
  [[nodiscard]] LOCKSTEP_TASK const MidpointState<Real>& state() const { return own_; }
  [[nodiscard]] LOCKSTEP_TASK Shape<Real> shape() const { return system_.state.shape[body_]; }

  [[nodiscard]] LOCKSTEP_TASK Shape<Real> shapeAt(int slot) const {
    return system_.state.shape[system_.grid.bodyOfSlot[slot]];
  }

  [[nodiscard]] LOCKSTEP_TASK Quaternion<Real> orientationAt(Real time) const {
    return orientationAt(slot_, own_.angularVelocity, time);
  }
  [[nodiscard]] LOCKSTEP_TASK Quaternion<Real> orientationAt(int slot, Vec3<Real> angularVelocity,
                                                             Real time) const {
    return time == 0 ? system_.orientations[slot]
                     : turned(system_.orientations[slot], angularVelocity, time);
  }

  // A quick test, which most neighbours of a box fail. If the two could touch but move too far in
  // one step, it asks for a shorter step.
  [[nodiscard]] LOCKSTEP_TASK bool mayTouch(int slot) const {
    const Sweep<Real> sweep = sweepPast(slot);
    const Real reach = sweep.margin + Real(closedGap) * sweep.size;
    Real gap = nearestPass(sweep.motion) - outerRadiusAt(slot_) - outerRadiusAt(slot);
    if constexpr (!onlySpheres) {
      if (system_.joints.keepApart(body_, system_.grid.bodyOfSlot[slot],
                                   system_.handover->motionTime))
        return false;
      if (gap <= reach && !sweep.simple) {
        const PosedShape<Real> own{{}, orientationAt(0), system_.compounds.boxAround(shape())};
        const PosedShape<Real> other{-sweep.motion.offset, system_.orientations[slot],
                                     system_.compounds.boxAround(shapeAt(slot))};
        gap = std::fmax(gap, leastGap(own, other) - sweep.travel);
      }
    }
    return isHasty(sweep) ? mayPass(sweep, gap) : gap <= reach;
  }

  // Whether to run the narrow phase on a pair that comes no nearer than `gap`. If the pair could
  // touch but moves too far in one step, it asks for a shorter step and returns false.
  [[nodiscard]] LOCKSTEP_TASK bool mayPass(const Sweep<Real>& sweep, Real gap) const {
    return gap <= sweep.margin + Real(closedGap) * sweep.size &&
           system_.status().limitStep(sweep.travel / (Real(mostTravel) * sweep.size));
  }

  [[nodiscard]] LOCKSTEP_TASK Vec3d offsetFrom(const MidpointState<Real>& other) const {
    return system_.periodic.shortest(own_.position - other.position);
  }

  [[nodiscard]] LOCKSTEP_TASK Sweep<Real> sweepPast(int slot) const {
    const MidpointState<Real> other = system_.movers[slot];
    const RelativeMotion<Real> motion{offsetFrom(other).template as<Real>(),
                                      (own_.velocity - other.velocity).template as<Real>(),
                                      own_.angularVelocity, other.angularVelocity};
    Sweep<Real> sweep = sweepOf(motion, length(motion.velocity));
    sweep.size = std::fmin(own_.innerRadius, other.innerRadius);
    sweep.margin += marginOf(system_, other.innerRadius, fall_, agitationOf(system_, slot));
    if constexpr (!onlySpheres) {
      const Real core = shapeAt(slot).coreRadius();
      sweep.travel += length(other.angularVelocity) * core * sweep.dt;
      sweep.simple = sweep.simple && core == 0;
    }
    return sweep;
  }

  template <class Take>
  [[nodiscard]] LOCKSTEP_TASK Taking<Real, Take> takingFrom(int slot, const Sweep<Real>& sweep,
                                                            Take& take) const {
    const int partner = system_.grid.bodyOfSlot[slot];
    return {take, system_.isFixed(partner) ? ~slot : slot, partner, sweep};
  }

  // Calls visit(wall, partner) for the walls that it may touch.
  template <class Visit>
  LOCKSTEP_TASK void forEachWall(Visit visit) const {
    if (own_.innerRadius == 0) return;
    const WallTree& tree = system_.wallTree;
    for (int place = 0; place < system_.wallCount && !fixed_; ++place) {
      int index = place;
      if (!onlySpheres && tree.levels > 0) {
        place = tree.next(place, own_.position, reachForWalls());
        if (place == tree.count) return;
        index = tree.order[place];
      }
      visit(system_.walls[index], system_.state.count + index);
    }
  }

  // manifoldAt(height, normal, time, margin) is the narrow phase, for a surface that lies `radius`
  // over its core. A body cannot tunnel through a half-space, so its speed does not limit the step.
  template <class ManifoldAt, class Take>
  LOCKSTEP_TASK void sweepPlane(const WallState<Real>& wall, int partner, Real radius,
                                ManifoldAt manifoldAt, Take take) const {
    const double height = dot(own_.position - wall.point, wall.axis);
    const RelativeMotion<Real> motion =
        motionFrom(wall, addScaled(own_.position, -height, wall.axis));
    const Vec3<Real> normal = wall.axis.template as<Real>();
    const Sweep<Real> sweep = sweepOf(motion, std::abs(dot(motion.velocity, normal)));
    if (height - outerRadiusAt(slot_) > sweep.travel + sweep.margin + Real(closedGap) * sweep.size)
      return;
    sweep.run(
        [&](Real time, Real margin) {
          return manifoldAt(
              multiplyAdd(time, dot(motion.velocity, normal), static_cast<Real>(height)), normal,
              time, margin);
        },
        [&](const ManifoldPoint<Real>& point, Real time) {
          if (sweep.simple && motion.partnerAngularVelocity == Vec3<Real>{}) return Real(0);
          GapAcceleration<Real> curving = curvingAt(motion, point, time, radius, 0);
          curving.addDirection(narrow::perpendicularTo(normal), false);
          curving.addDirection(cross(normal, narrow::perpendicularTo(normal)), false);
          return curving.inward();
        },
        Taking<Real, Take>{take, ~partner, partner, sweep});
  }

  // Likewise with manifoldAt(center, vessel, segment, time, margin).
  template <class ManifoldAt, class Take>
  LOCKSTEP_TASK void sweepVessel(const WallState<Real>& wall, int partner, Real radius,
                                 ManifoldAt manifoldAt, Take take) const {
    const RelativeMotion<Real> motion = motionFrom(wall, wall.point);
    const Vec3<Real> axis = wall.axis.template as<Real>();
    // Rotation about the vessel's own axis matters for friction, but does not move its surface.
    RelativeMotion<Real> past = motion;
    past.partnerAngularVelocity =
        addScaled(motion.partnerAngularVelocity, -dot(motion.partnerAngularVelocity, axis), axis);
    Sweep<Real> sweep = sweepOf(motion, length(past.velocityAt({}, 0)));
    const Real outer = shape().outerRadius();
    sweep.travel += length(past.partnerAngularVelocity) * outer * sweep.dt;
    sweep.simple = false;
    const Real reach =
        outer + wall.thickness / 2 + sweep.travel + sweep.margin + Real(closedGap) * sweep.size;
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
            return manifoldAt(motion.offsetAt(time), vesselAt(time), segment, time, margin);
          },
          [&](const ManifoldPoint<Real>& point, Real time) {
            // The gap's curving is that against the tangent plane, plus the centripetal
            // acceleration of going round the axis.
            const Vec3<Real> core = addScaled(point.leverArm, radius, point.normal);
            const Vec3<Real> forward = cross(axis, motion.offsetAt(time) + core);
            const Real ring = std::fmax(length(forward), sweep.size);
            const Real speed = dot(past.velocityAt(core, time), forward) / ring;
            const Real inward = dot(point.normal, cross(axis, forward)) / ring;
            GapAcceleration<Real> flat = curvingAt(past, point, time, radius, 0);
            if (!shape().isCompound()) flat.addAxes(shape(), orientationAt(time), true);
            const Vec3<Real> along =
                ring > sweep.size ? (1 / ring) * forward : narrow::perpendicularTo(point.normal);
            flat.addDirection(along, false);
            flat.addDirection(cross(point.normal, along), false);
            return flat.inward() + bending(point, clampToPositive(inward) * speed * speed / ring);
          },
          Taking<Real, Take>{take, ~partner, partner, sweep});
    }
  }

  // The gap's acceleration at a contact where the two cores lie these radii under the surfaces.
  static LOCKSTEP_TASK GapAcceleration<Real> curvingAt(const RelativeMotion<Real>& motion,
                                                       const ManifoldPoint<Real>& point, Real time,
                                                       Real radius, Real partnerRadius) {
    const Real distance = radius + partnerRadius + point.gap;
    const Vec3<Real> core = addScaled(point.leverArm, radius, point.normal);
    return {point.normal,
            distance,
            motion.velocity,
            {core, motion.angularVelocity},
            {addScaled(core + motion.offsetAt(time), -distance, point.normal),
             motion.partnerAngularVelocity}};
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
    const Real core = onlySpheres ? 0 : shape().coreRadius();
    if (core > 0) speed += length(motion.angularVelocity) * core;
    return {motion,      system_.timeStep(), own_.innerRadius, speed * system_.timeStep(),
            ownMargin(), core == 0};
  }

 private:
  [[nodiscard]] LOCKSTEP_TASK Real ownMargin() const {
    return marginOf(system_, own_.innerRadius, fall_, agitationOf(system_, slot_));
  }

  [[nodiscard]] LOCKSTEP_TASK Real outerRadiusAt(int slot) const {
    return onlySpheres ? system_.movers[slot].innerRadius : shapeAt(slot).outerRadius();
  }

  // Three times the distance that the body can reach in a step, to allow for a vessel that tilts.
  [[nodiscard]] LOCKSTEP_TASK double reachForWalls() const {
    const double outer = shape().outerRadius();
    const double speed = length(own_.velocity) + length(own_.angularVelocity) * outer;
    return 3 * ((1 + closedGap) * outer + speed * system_.dt + ownMargin());
  }

  [[nodiscard]] LOCKSTEP_TASK Real bending(const ManifoldPoint<Real>& point, Real curving) const {
    const Real dt = system_.timeStep();
    if (point.gap <= Real(closedGap) * own_.innerRadius)
      system_.status().limitStep(
          std::sqrt(curving * dt * dt / (Real(2 * mostBend) * own_.innerRadius)));
    return curving;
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

  const RigidSystem<Real>& system_;
  int slot_;
  int body_;
  bool fixed_;
  MidpointState<Real> own_;
  Real fall_;
};

}  // namespace lockstep
