// Finds the contact points of a sphere, a capsule or a box with another, or with planes and
// vessels. part_finder.hpp has the other cases.
#pragma once

#include "sim/step/rigid/swept_body.hpp"

namespace lockstep {

template <class Real, bool onlySpheres>
class ContactFinder {
 public:
  LOCKSTEP_TASK ContactFinder(const RigidSystem<Real>& system, int slot)
      : system_(system), own_(system, slot) {}

  [[nodiscard]] LOCKSTEP_TASK const SweptBody<Real, onlySpheres>& own() const { return own_; }

  template <class Take>
  LOCKSTEP_TASK void withNeighbour(int slot, Take take) const {
    if (!onlySpheres && (own_.shape().isCompound() || own_.shapeAt(slot).isCompound())) return;
    const MidpointState<Real>& own = own_.state();
    const MidpointState<Real> other = system_.movers[slot];
    const Sweep<Real> sweep = own_.sweepPast(slot);
    const RelativeMotion<Real>& motion = sweep.motion;
    const auto found = own_.takingFrom(slot, sweep, take);

    if constexpr (onlySpheres) {
      sweep.run(
          [&](Real time, Real /*margin*/) {
            ManifoldPoint<Real> point = pointBetweenSpheres<Real>(
                motion.offsetAt(time), own.innerRadius, {}, other.innerRadius);
            // Recompute the gap in double. The solver divides it by dt to get a velocity, so its
            // rounding error would make a resting pile jitter.
            const Vec3d d =
                addScaled(own_.offsetFrom(other), double{time}, own.velocity - other.velocity);
            const double radii = double{own.innerRadius} + other.innerRadius;
            point.gap = static_cast<Real>(dot(d, d) - radii * radii) /
                        (point.gap + static_cast<Real>(2 * radii));
            return OnePoint{1, {point}};
          },
          // The gap can only accelerate open, which is safe to ignore.
          [](const ManifoldPoint<Real>& /*point*/, Real /*time*/) { return Real(0); }, found);
    } else {
      // As they were last posed, which is for the time at which the curving is asked.
      PosedShape<Real> a;
      PosedShape<Real> b{{}, {}, own_.shapeAt(slot)};
      sweep.run(
          [&](Real time, Real margin) {
            a = ownAt({}, time);
            b = {-motion.offsetAt(time), own_.orientationAt(slot, other.angularVelocity, time),
                 b.shape};
            return collide<Real>(a, b, margin);
          },
          [&](const ManifoldPoint<Real>& point, Real time) {
            GapAcceleration<Real> curving =
                own_.curvingAt(motion, point, time, a.shape.radius, b.shape.radius);
            curving.addAxes(a.shape, a.orientation, true);
            curving.addAxes(b.shape, b.orientation, false);
            return curving.inward();
          },
          found);
    }
  }

  template <class Take>
  LOCKSTEP_TASK void withWalls(Take take) const {
    if (!onlySpheres && own_.shape().isCompound()) return;
    const Real radius = onlySpheres ? own_.state().innerRadius : own_.shape().radius;
    const auto onPlane = [&](Real height, Vec3<Real> normal, Real time, Real margin) {
      if constexpr (onlySpheres) {
        return OnePoint{1, {{-radius * normal, normal, height - radius}}};
      } else {
        return collideWithPlane<Real>(ownAt(height * normal, time), {}, normal, margin);
      }
    };
    own_.forEachWall([&](const WallState<Real>& wall, int partner) {
      if (wall.kind == WallKind::plane) own_.sweepPlane(wall, partner, radius, onPlane, take);
      if constexpr (!onlySpheres) {
        const auto onVessel = [&](Vec3<Real> center, const Vessel<Real>& vessel, int segment,
                                  Real time, Real margin) {
          return collideWithVessel(ownAt(center, time), vessel, segment, margin);
        };
        if (wall.kind == WallKind::vessel) own_.sweepVessel(wall, partner, radius, onVessel, take);
      }
    });
  }

 private:
  using OnePoint = Manifold<Real, 1>;

  [[nodiscard]] LOCKSTEP_TASK PosedShape<Real> ownAt(Vec3<Real> center, Real time) const {
    return {center, own_.orientationAt(time), own_.shape()};
  }

  const RigidSystem<Real>& system_;
  SweptBody<Real, onlySpheres> own_;
};

}  // namespace lockstep
