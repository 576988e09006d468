// Places walls and kinematic bodies according to their prescribed motions.
#pragma once

#include "sim/step/rigid/motion_limits.hpp"

namespace lockstep {

LOCKSTEP_HD RigidBodyState stateAt(const KinematicBody& fixed, double time) {
  const Displacement displacement = fixed.motion.at(time);
  const Vec3d position = displacement.place(fixed.homePosition);
  return {position, displacement.velocityAt(position), displacement.angularVelocity, noOutlet,
          composed(fixed.homeOrientation, displacement.rotation)};
}

template <class Real>
LOCKSTEP_HD void placeAt(const RigidSystem<Real>& system, const KinematicBody& fixed, double time) {
  RigidBodyState state = stateAt(fixed, time);
  state.position = system.periodic.wrapped(state.position);
  system.atEnd()[fixed.body] = state;
}

// A step treats a prescribed motion as having the constant velocity of its midpoint. This limits
// the step so that the error stays small at `home` and within `reach` of it.
template <class Real>
LOCKSTEP_HD void checkSteadiness(const RigidSystem<Real>& system, const Motion& motion, Vec3d home,
                                 double reach) {
  if (motion.velocity == Vec3d{} && motion.angularVelocity == Vec3d{}) return;
  const double start = system.handover->motionTime;
  // An oscillation or a brief motion must be resolved in time even if its amplitude is small,
  // because it sets the contacts' velocities.
  if (start + system.dt > motion.start && start < motion.start + motion.duration) {
    const double cycles = system.dt * std::fmax(motion.frequency, 1 / motion.duration);
    system.status().limitStep(2 * std::numbers::pi * cycles / mostSwing);
  }
  const Displacement middle = motion.at(start + system.dt / 2);
  const Vec3d place = middle.place(home);
  for (int side = -1; side <= 1; side += 2) {
    const Displacement end = motion.at(start + (1 + side) * system.dt / 2);
    const double half = side * system.dt / 2;
    const Quaternion<double> steady = turned(middle.rotation, middle.angularVelocity, half);
    const double miss = length(end.place(home) - addScaled(place, half, middle.velocityAt(place))) +
                        2 * reach * length(composed(inverse(steady), end.rotation).xyz());
    system.status().limitStep(std::sqrt(miss / (freeSwerve * system.thinnest)));
  }
}

// Until the step ends, a kinematic body's end state holds its state at the midpoint.
template <class Real>
LOCKSTEP_HD void placeKinematicBody(const RigidSystem<Real>& system, int index) {
  const KinematicBody& fixed = system.kinematicBodies[index];
  placeAt(system, fixed, system.handover->motionTime + system.dt / 2);
  checkSteadiness(system, fixed.motion, fixed.homePosition,
                  system.state.shape[fixed.body].outerRadius());
}

// The part of a wall's rotation that moves its surface. That about a drum's own axis does not.
template <class Real>
LOCKSTEP_HD Vec3d tiltingOf(const WallState<Real>& wall) {
  const Vec3d turning = wall.displacement.angularVelocity;
  return wall.kind == WallKind::mesh ? turning : cross(turning, wall.axis);
}

template <class Real>
LOCKSTEP_HD void placeWall(const RigidSystem<Real>& system, int index) {
  WallState<Real>& wall = system.walls[index];
  const double time = system.handover->motionTime + system.dt / 2;
  wall.kind = time < wall.until ? wall.homeKind : WallKind::anchor;
  wall.displacement = wall.motion.at(time);
  wall.point = wall.displacement.place(wall.homePoint);
  wall.axis = rotated(wall.homeAxis, wall.displacement.rotation);
  wall.orientation = composed(wall.homeOrientation, wall.displacement.rotation);
  if (time >= wall.until) return;
  checkSteadiness(system, wall.motion, wall.homePoint, std::fmax(wall.reach, system.thickest));
  if (wall.kind != WallKind::anchor)
    system.status().limitStep(length(tiltingOf(wall)) * system.dt / mostSwing);
}

// Conservative bounds: they include every body that the finders' own tests of the wall accept.
template <class Real>
LOCKSTEP_HD WallBounds boundsOf(const RigidSystem<Real>& system, const WallState<Real>& wall) {
  if (wall.kind == WallKind::anchor) return {};
  const Vec3d point = wall.point - system.wallTree.origin;
  const Vec3d shift = system.dt * wall.displacement.velocityAt(wall.point);
  const Vec3d tilt = system.dt * tiltingOf(wall);
  WallBounds bounds;
  if (wall.kind != WallKind::plane) {
    // Tilting adds a relative motion that grows with a body's distance from the vessel's point.
    const double reach = wall.reach + wall.thickness / 2 + length(shift);
    bounds.vessels =
        Box3d::around(point, length(tilt) < 0.5 ? reach / (1 - length(tilt)) : HUGE_VAL);
    return bounds;
  }
  for (int side = -1; side <= 1; side += 2) {
    const Vec3d normal = addScaled(wall.axis, 1.0 * side, tilt);
    bounds.add({.normals = Box3d::around(normal, 0),
                .largestOffset = dot(normal, point) + side * dot(wall.axis, shift)});
  }
  return bounds;
}

template <class Real, class Executor>
void boundWalls(Executor& executor, RigidSystem<Real> system) {
  for (int level = 1; level <= system.wallTree.levels; ++level) {
    executor.forEach(system.wallTree.sizeOf(level), [=] LOCKSTEP_TASK(int node) {
      if (system.halted()) return;
      const WallTree& tree = system.wallTree;
      const int first = node * WallTree::branches;
      WallBounds bounds;
      for (int i = first; i < first + WallTree::branches && i < tree.sizeOf(level - 1); ++i) {
        bounds.add(level > 1 ? tree.nodes[tree.startOf(level - 1) + i]
                             : boundsOf(system, system.walls[tree.order[i]]));
      }
      tree.nodes[tree.startOf(level) + node] = bounds;
    });
  }
}

}  // namespace lockstep
