// The Jacobian of any block of three rows: the part of Wᵀ that couples it to its two bodies.
#pragma once

#include "sim/constraints/contact.hpp"
#include "sim/constraints/law.hpp"

namespace lockstep {

// Its ξ is linear · (v₀ − v₁) + first · ω₀ − second · ω₁.
template <class Real>
struct JacobianRow {
  Vec3<Real> linear;
  Vec3<Real> first;
  Vec3<Real> second;

  // The impulse and moment on one side, for a unit percussion.
  [[nodiscard]] LOCKSTEP_HD Twist<Real> load(int side) const {
    return side == 0 ? Twist<Real>{linear, first} : Twist<Real>{-linear, -second};
  }

  [[nodiscard]] LOCKSTEP_HD Real share(int side, const Twist<Real>& twist) const {
    const Twist<Real> unit = load(side);
    return dot(unit.linear, twist.linear) + dot(unit.angular, twist.angular);
  }

  [[nodiscard]] LOCKSTEP_HD JacobianRow scaled(Real factor) const {
    return {factor * linear, factor * first, factor * second};
  }
  [[nodiscard]] LOCKSTEP_HD JacobianRow plus(Real factor, const JacobianRow& other) const {
    return {addScaled(linear, factor, other.linear), addScaled(first, factor, other.first),
            addScaled(second, factor, other.second)};
  }

  template <class To>
  [[nodiscard]] LOCKSTEP_HD JacobianRow<To> as() const {
    return {linear.template as<To>(), first.template as<To>(), second.template as<To>()};
  }
};

template <class Real>
struct Jacobian {
  JacobianRow<Real> x, y, z;

  // W P for one side.
  [[nodiscard]] LOCKSTEP_HD Twist<Real> load(int side, Vec3<Real> p) const {
    return x.scaled(p.x).plus(p.y, y).plus(p.z, z).load(side);
  }

  // Wᵀ u for one side.
  [[nodiscard]] LOCKSTEP_HD Vec3<Real> share(int side, const Twist<Real>& twist) const {
    return {x.share(side, twist), y.share(side, twist), z.share(side, twist)};
  }
};

// Three of a joint's equations.
template <class Real>
struct alignas(16) JointBlock {
  Jacobian<Real> jacobian;
  Bounds<Real> bounds;

  template <class To>
  [[nodiscard]] JointBlock<To> as() const {
    return {
        {jacobian.x.template as<To>(), jacobian.y.template as<To>(), jacobian.z.template as<To>()},
        bounds.template as<To>()};
  }
};

inline constexpr int noJoint = -1;

// What a contact has beside its force: a torque, with the same axes. Its ξ is `arm` times the
// relative angular velocity, so that it is in the units of the other blocks.
template <class Real>
struct alignas(16) Couple {
  Real arm;
  Real spinning;  // the coefficients, divided by the arm
  Real rolling;
  // If this is set, the contact only names two bodies, and both its blocks are the JointBlocks from
  // twice this on.
  int joint;

  [[nodiscard]] LOCKSTEP_HD bool resists() const { return spinning > 0 || rolling > 0; }
  [[nodiscard]] LOCKSTEP_HD Bounds<Real> bounds(int bearer) const {
    return {-spinning, spinning, rolling, bearer};
  }

  template <class To>
  [[nodiscard]] Couple<To> as() const {
    return {static_cast<To>(arm), static_cast<To>(spinning), static_cast<To>(rolling), joint};
  }
};

}  // namespace lockstep
