// One contact, and its Jacobian: the block of the matrix W that couples it to its two bodies.
#pragma once

#include "sim/device/inverse_root.hpp"
#include "sim/device/vector.hpp"

namespace lockstep {

// A linear and an angular part: a percussion (an impulse) and its moment, or a velocity.
template <class Real>
struct Twist {
  Vec3<Real> linear;
  Vec3<Real> angular;

  LOCKSTEP_HD Twist& operator+=(const Twist& other) {
    linear += other.linear;
    angular += other.angular;
    return *this;
  }
};

// A body's velocity with its block of M⁻¹. In single precision that is 32 bytes, one sector of a
// GPU's memory, so loading the masses costs no extra traffic.
template <class Real>
struct alignas(16) BodyVelocity {
  Vec3<Real> linear;
  Real inverseMass;
  Vec3<Real> angular;
  Real inverseInertia;  // used only where no body has an InertiaTensor

  [[nodiscard]] LOCKSTEP_HD Twist<Real> twist() const { return {linear, angular}; }

  template <class To>
  [[nodiscard]] BodyVelocity<To> as() const {
    return {linear.template as<To>(), static_cast<To>(inverseMass), angular.template as<To>(),
            static_cast<To>(inverseInertia)};
  }
};

inline constexpr int noBody = -1;

template <class Real>
struct alignas(16) Contact {
  struct Side {
    Vec3<Real> leverArm;  // from the body's centre to the contact point
    int body;             // on the second side, noBody stands for anything that cannot be moved
  };

  Vec3<Real> normal;  // from the second side to the first
  Real friction;
  Side sides[2];

  // Calls visit(side) for each side that can move. Constant indices keep a contact in registers.
  template <class Visit>
  LOCKSTEP_HD void forEachSide(Visit visit) const {
    visit(0);
    if (sides[1].body != noBody) visit(1);
  }

  // The contact frame: the normal and two tangents, which are cheaper to recompute than to load.
  [[nodiscard]] LOCKSTEP_HD Mat3<Real> frame() const {
    const Real sign = normal.z < 0 ? -1 : 1;
    const Real scale = -reciprocal(sign + normal.z);
    const Real mixed = scale * normal.x * normal.y;
    return {
        normal,
        {multiplyAdd(sign * scale * normal.x, normal.x, Real(1)), sign * mixed, -sign * normal.x},
        {mixed, multiplyAdd(scale * normal.y, normal.y, sign), -normal.y}};
  }

  [[nodiscard]] LOCKSTEP_HD Vec3<Real> toWorld(Vec3<Real> p) const {
    const Mat3<Real> axes = frame();
    return addScaled(addScaled(p.x * axes.x, p.y, axes.y), p.z, axes.z);
  }

  [[nodiscard]] LOCKSTEP_HD Vec3<Real> leverArm(int side) const {
    return side == 0 ? sides[0].leverArm : sides[1].leverArm;
  }

  // W P for one side: the impulse and moment on that body when `push` acts on the first side. All
  // are in world axes.
  [[nodiscard]] LOCKSTEP_HD Twist<Real> load(int side, Vec3<Real> push) const {
    if (side != 0) push = -push;
    return {push, addCross({}, leverArm(side), push)};
  }

  // Wᵀ u for one side: that body's contribution to the relative velocity, in world axes.
  [[nodiscard]] LOCKSTEP_HD Vec3<Real> share(int side, const Twist<Real>& twist) const {
    const Vec3<Real> point = addCross(twist.linear, twist.angular, leverArm(side));
    return side == 0 ? point : -point;
  }

  [[nodiscard]] LOCKSTEP_HD Vec3<Real> relativeVelocity(const BodyVelocity<Real>* bodies) const {
    Vec3<Real> sum{};
    forEachSide([&](int side) {
      const BodyVelocity<Real> body = bodies[sides[side].body];
      sum += share(side, body.twist());
    });
    return sum;
  }

  template <class To>
  [[nodiscard]] Contact<To> as() const {
    return {normal.template as<To>(),
            static_cast<To>(friction),
            {{sides[0].leverArm.template as<To>(), sides[0].body},
             {sides[1].leverArm.template as<To>(), sides[1].body}}};
  }
};

// An entry in a body's list of its contacts.
struct Incidence {
  int contact;
  int side;
};

}  // namespace lockstep
