// Finds the contact points that need the general narrow phase, one convex part at a time: those of
// a compound with anything, and those of anything with a mesh. They have kernels of their own, so
// that scenes without them do not pay for their registers.
#pragma once

#include "sim/collision/convex/convex_vessel.hpp"
#include "sim/collision/convex/mesh_contact.hpp"
#include "sim/step/rigid/swept_body.hpp"

namespace lockstep {

template <class Real>
class PartFinder {
 public:
  LOCKSTEP_TASK PartFinder(const RigidSystem<Real>& system, int slot)
      : system_(system), own_(system, slot), shape_(own_.shape()) {}

  [[nodiscard]] LOCKSTEP_TASK const SweptBody<Real, false>& own() const { return own_; }

  // Whether withNeighbour has anything to do. For two single parts, it finds their deepest point.
  [[nodiscard]] LOCKSTEP_TASK bool isNear(int slot, NearPair<Real>& pair) const {
    const Shape<Real> other = own_.shapeAt(slot);
    if (!shape_.isCompound() && !other.isCompound()) return false;
    const CompoundTables<Real>& tables = system_.compounds;
    const int part = tables.firstPartOf(shape_);
    const int theirs = tables.firstPartOf(other);
    pair.isSimple = tables.endPartOf(shape_) == part + 1 && tables.endPartOf(other) == theirs + 1;
    if (!pair.isSimple) return true;
    const Sweep<Real> sweep = own_.sweepPast(slot);
    pair.deepest = narrow::deepestPoint(
        partAt(part, {}, 0), partnerAt(slot, theirs, sweep.motion, 0), sweep.size, reachOf(sweep));
    if (pair.deepest.gap > reachOf(sweep)) return false;
    pair.isQuick = !sweep.looksLikeImpact(pair.deepest);
    return true;
  }

  template <class Take>
  LOCKSTEP_TASK void withNeighbour(int slot, const NearPair<Real>& pair, Take take) const {
    const Shape<Real> other = own_.shapeAt(slot);
    const CompoundTables<Real>& tables = system_.compounds;
    const Sweep<Real> sweep = own_.sweepPast(slot);
    const RelativeMotion<Real>& motion = sweep.motion;
    const auto areNear = [&](Vec4<Real> a, Vec4<Real> b) {
      return length(motion.offset + a.xyz() - b.xyz()) - a.w - b.w <= reachOf(sweep);
    };
    forEachPart([&](int part) {
      const Vec4<Real> ball = tables.ballAround(shape_, part, own_.orientationAt(0));
      if (!areNear(ball, {0, 0, 0, other.outerRadius()})) return;
      for (int theirs = tables.firstPartOf(other); theirs < tables.endPartOf(other); ++theirs) {
        if (!areNear(ball, tables.ballAround(other, theirs, system_.orientations[slot]))) continue;
        const auto fill = [&](Real time, PointSet<Real>& points) {
          const Convex<Real> a = partAt(part, {}, time);
          const Convex<Real> b = partnerAt(slot, theirs, motion, time);
          const FeaturePoint<Real> deepest =
              pair.isSimple && time == 0 ? pair.deepest
                                         : narrow::deepestPoint(a, b, sweep.size, reachOf(sweep));
          if (deepest.gap > reachOf(sweep)) return false;
          narrow::convexAgainstConvex(a, b, deepest, points);
          return true;
        };
        run(sweep, fill, tables.radiusOf(shape_, part), tables.radiusOf(other, theirs),
            own_.takingFrom(slot, sweep, take));
      }
    });
  }

  // With planes and vessels.
  template <class Take>
  LOCKSTEP_TASK void withWalls(Take take) const {
    if (!shape_.isCompound()) return;
    PointSet<Real> points;
    own_.forEachWall([&](const WallState<Real>& wall, int partner) {
      forEachPart([&](int part) {
        const auto onPlane = [&](Real height, Vec3<Real> normal, Real time, Real margin) {
          narrow::convexAgainstPlane(partAt(part, height * normal, time), normal,
                                     cleared(points, shape_.inner, margin));
          return Points{points.count, points.points};
        };
        const auto onVessel = [&](Vec3<Real> center, const Vessel<Real>& vessel, int segment,
                                  Real time, Real margin) {
          narrow::convexAgainstVessel(partAt(part, center, time), vessel, segment,
                                      cleared(points, shape_.inner, margin));
          return Points{points.count, points.points};
        };
        const Real radius = system_.compounds.radiusOf(shape_, part);
        if (wall.kind == WallKind::plane) own_.sweepPlane(wall, partner, radius, onPlane, take);
        if (wall.kind == WallKind::vessel) own_.sweepVessel(wall, partner, radius, onVessel, take);
      });
    });
  }

  template <class Take>
  LOCKSTEP_TASK void withMeshes(Take take) const {
    own_.forEachWall([&](const WallState<Real>& wall, int partner) {
      if (wall.kind == WallKind::mesh) withMesh(wall, partner, take);
    });
  }

 private:
  // A PointSet as a Sweep takes it.
  struct Points {
    int count;
    const FeaturePoint<Real>* points;
  };

  static LOCKSTEP_TASK PointSet<Real>& cleared(PointSet<Real>& points, Real size, Real margin) {
    points.size = size;
    points.margin = margin;
    points.count = 0;
    return points;
  }

  template <class Visit>
  LOCKSTEP_TASK void forEachPart(Visit visit) const {
    const int end = system_.compounds.endPartOf(shape_);
    for (int part = system_.compounds.firstPartOf(shape_); part < end; ++part) visit(part);
  }

  [[nodiscard]] LOCKSTEP_TASK Convex<Real> partAt(int part, Vec3<Real> center, Real time) const {
    return system_.compounds.convexOf(shape_, part, center, own_.orientationAt(time));
  }

  [[nodiscard]] LOCKSTEP_TASK Convex<Real> partnerAt(int slot, int part,
                                                     const RelativeMotion<Real>& motion,
                                                     Real time) const {
    return system_.compounds.convexOf(
        own_.shapeAt(slot), part, -motion.offsetAt(time),
        own_.orientationAt(slot, motion.partnerAngularVelocity, time));
  }

  static LOCKSTEP_TASK Real reachOf(const Sweep<Real>& sweep) {
    return Real(closedGap) * sweep.size + (sweep.margin + sweep.travel);
  }

  // fill(time, points) is the narrow phase. It returns false if the shapes are out of reach, and
  // they then stay so for the whole step.
  template <class Fill, class Take>
  static LOCKSTEP_TASK void run(const Sweep<Real>& sweep, Fill fill, Real radius,
                                Real partnerRadius, const Take& take) {
    PointSet<Real> points;
    bool outOfReach = false;
    sweep.run(
        [&](Real time, Real margin) {
          cleared(points, sweep.size, margin);
          if (!outOfReach) outOfReach = !fill(time, points) && time == 0;
          return Points{points.count, points.points};
        },
        [&](const FeaturePoint<Real>& point, Real time) {
          GapAcceleration<Real> curving =
              SweptBody<Real, false>::curvingAt(sweep.motion, point, time, radius, partnerRadius);
          for (int i = 0; i < 2 && !(point.along[i] == Vec3<Real>{}); ++i)
            curving.addDirection(normalized(point.along[i]), i < point.directionsOfA);
          return curving.inward();
        },
        take);
  }

  template <class Take>
  LOCKSTEP_TASK void withMesh(const WallState<Real>& wall, int partner, Take& take) const {
    const MidpointState<Real>& own = own_.state();
    const Displacement& moved = wall.displacement;
    const auto meshAt = [&](double time) {
      const Quaternion<double> turn = rotationBy(time * moved.angularVelocity);
      const Quaternion<double> orientation = composed(wall.orientation, turn);
      const Vec3d offset =
          addScaled(own.position - moved.pivot, time, own.velocity - moved.velocity) -
          rotated(wall.point - moved.pivot, turn);
      return MeshAround{wall.mesh, wall.reach,
                        (1 / wall.reach) * rotated(offset, inverse(orientation)), orientation};
    };
    // From the pivot, which is the point of the wall that does not accelerate.
    const RelativeMotion<Real> motion = own_.motionFrom(wall, moved.pivot);
    Sweep<Real> sweep = own_.sweepOf(motion, length(motion.velocityAt({}, 0)));
    sweep.travel += length(motion.partnerAngularVelocity) * shape_.outerRadius() * sweep.dt;
    const double reach = shape_.outerRadius() + reachOf(sweep);
    if (!wall.mesh.comesWithin(reach / wall.reach, meshAt(0).center) || !own_.mayPass(sweep, 0))
      return;

    const Shape<double> shape = shape_.template as<double>();
    forEachPart([&](int part) {
      const auto fill = [&](Real time, PointSet<Real>& points) {
        const MeshAround mesh = meshAt(time);
        const Quaternion<double> orientation = composed(
            normalized(own_.orientationAt(time).template as<double>()), inverse(mesh.orientation));
        const Convex<double> convex = system_.exactCompounds.convexOf(shape, part, {}, orientation);
        if (convex.vertexCount == 1) {
          narrow::ballAgainstMesh(convex.middle, convex.radius, mesh, points);
        } else {
          narrow::convexAgainstMesh(convex, mesh, points);
        }
        return points.count > 0;
      };
      run(sweep, fill, system_.compounds.radiusOf(shape_, part), 0,
          Taking<Real, Take>{take, ~partner, partner, sweep});
    });
  }

  const RigidSystem<Real>& system_;
  SweptBody<Real, false> own_;
  Shape<Real> shape_;
};

}  // namespace lockstep
