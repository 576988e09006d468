// Rotations, as unit quaternions and as matrices.
#pragma once

#include "sim/device/vector.hpp"

namespace lockstep {

// (x, y, z) is the vector part and w the scalar part.
template <class Real>
using Quaternion = Vec4<Real>;

template <class Real>
LOCKSTEP_HD Quaternion<Real> normalized(Quaternion<Real> q) {
  const Real scale = 1 / std::sqrt(dot(q.xyz(), q.xyz()) + q.w * q.w);
  return extend(scale * q.xyz(), scale * q.w);
}

template <class Real>
LOCKSTEP_HD Quaternion<Real> inverse(Quaternion<Real> q) {
  return extend(-q.xyz(), q.w);
}

// The rotation `first`, followed by `second`.
template <class Real>
LOCKSTEP_HD Quaternion<Real> composed(Quaternion<Real> first, Quaternion<Real> second) {
  return extend(second.w * first.xyz() + first.w * second.xyz() + cross(second.xyz(), first.xyz()),
                second.w * first.w - dot(second.xyz(), first.xyz()));
}

template <class Real>
LOCKSTEP_HD Vec3<Real> rotated(Vec3<Real> v, Quaternion<Real> q) {
  return addScaled(v, Real(2), cross(q.xyz(), addScaled(cross(q.xyz(), v), q.w, v)));
}

// The quaternion of a rotation vector: about the axis `turn`, by its length in radians.
template <class Real>
LOCKSTEP_HD Quaternion<Real> rotationBy(Vec3<Real> turn) {
  const Real angle = length(turn);
  if (angle == 0) return {0, 0, 0, 1};
  return extend((std::sin(angle / 2) / angle) * turn, std::cos(angle / 2));
}

// q after rotating for `time` at a constant angular velocity, given in world axes.
template <class Real>
LOCKSTEP_HD Quaternion<Real> turned(Quaternion<Real> q, Vec3<Real> angularVelocity, Real time) {
  return composed(q, rotationBy(time * angularVelocity));
}

}  // namespace lockstep
