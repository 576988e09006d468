#pragma once

#include "sim/constraints/jacobian.hpp"

namespace lockstep {

// A symmetric 3 × 3 matrix, padded so that a GPU thread loads it in 16-byte accesses.
template <class Real>
struct InertiaTensor {
  Vec4<Real> diagonal;
  Vec4<Real> offDiagonal;  // yz, zx and xy

  static LOCKSTEP_HD InertiaTensor isotropic(Real value) { return {{value, value, value}, {}}; }

  friend LOCKSTEP_HD Vec3<Real> operator*(const InertiaTensor& tensor, Vec3<Real> v) {
    const auto& [d, o] = tensor;
    return Mat3<Real>{{d.x, o.z, o.y}, {o.z, d.y, o.x}, {o.y, o.x, d.z}} * v;
  }

  template <class To>
  [[nodiscard]] LOCKSTEP_HD InertiaTensor<To> as() const {
    return {diagonal.template as<To>(), offDiagonal.template as<To>()};
  }
};

// A body's velocity and its block of M⁻¹, in registers. Where all bodies are spheres, `isotropic`
// saves a GPU the registers and instructions for tensors.
template <class Real, bool isotropic>
class MovingBody {
 public:
  LOCKSTEP_HD MovingBody(int body, const BodyVelocity<Real>* at, const InertiaTensor<Real>* tensors)
      : state_(at[body]) {
    if constexpr (!isotropic)
      tensor_ = tensors != nullptr ? tensors[body]
                                   : InertiaTensor<Real>::isotropic(state_.inverseInertia);
  }

  // Anything that cannot be moved.
  MovingBody() = default;

  [[nodiscard]] LOCKSTEP_HD const BodyVelocity<Real>& state() const { return state_; }

  // The change of velocity that an impulse and its moment cause: M⁻¹ times `load`.
  [[nodiscard]] LOCKSTEP_HD Twist<Real> response(const Twist<Real>& load) const {
    return {state_.inverseMass * load.linear,
            isotropic ? state_.inverseInertia * load.angular : tensor_ * load.angular};
  }

  LOCKSTEP_HD void take(const Twist<Real>& load) {
    state_.linear = addScaled(state_.linear, state_.inverseMass, load.linear);
    turn(load.angular);
  }

  LOCKSTEP_HD void turn(Vec3<Real> moment) {
    state_.angular = isotropic ? addScaled(state_.angular, state_.inverseInertia, moment)
                               : state_.angular + tensor_ * moment;
  }

 private:
  BodyVelocity<Real> state_{};
  InertiaTensor<Real> tensor_{};
};

// The two bodies of a contact, or of all the contacts in a patch. Vectors are in world axes.
template <class Real, bool isotropic>
class BodyPair {
 public:
  using Body = MovingBody<Real, isotropic>;

  LOCKSTEP_HD BodyPair(const Contact<Real>& contact, const BodyVelocity<Real>* at,
                       const InertiaTensor<Real>* tensors) {
    // With no branch, so that a GPU waits for both bodies at once.
    const int first = contact.sides[0].body;
    const int second = contact.sides[1].body;
    bodies_[0] = {first, at, tensors};
    bodies_[1] = {second != noBody ? second : first, at, tensors};
    if (second == noBody) bodies_[1] = {};
  }

  [[nodiscard]] LOCKSTEP_HD Vec3<Real> relativeVelocity(const Contact<Real>& contact) const {
    return contact.share(0, bodies_[0].state().twist()) +
           contact.share(1, bodies_[1].state().twist());
  }

  // The change of the relative velocity that an impulse would cause through one body, or both.
  [[nodiscard]] LOCKSTEP_HD Vec3<Real> give(const Contact<Real>& contact, int side,
                                            Vec3<Real> impulse) const {
    return contact.share(side, bodies_[side].response(contact.load(side, impulse)));
  }
  [[nodiscard]] LOCKSTEP_HD Vec3<Real> give(const Contact<Real>& contact,
                                            Vec3<Real> impulse) const {
    return give(contact, 0, impulse) + give(contact, 1, impulse);
  }

  LOCKSTEP_HD void push(const Contact<Real>& contact, Vec3<Real> impulse) {
    bodies_[0].take(contact.load(0, impulse));
    bodies_[1].take(contact.load(1, impulse));
    pushed_ = true;
  }

  [[nodiscard]] LOCKSTEP_HD Vec3<Real> relativeSpin() const {
    return bodies_[0].state().angular - bodies_[1].state().angular;
  }

  LOCKSTEP_HD void turn(Vec3<Real> moment) {
    bodies_[0].turn(moment);
    bodies_[1].turn(-moment);
    pushed_ = true;
  }

  // The same for any block, in its own axes.
  [[nodiscard]] LOCKSTEP_HD Vec3<Real> slip(const Jacobian<Real>& jacobian) const {
    return jacobian.share(0, bodies_[0].state().twist()) +
           jacobian.share(1, bodies_[1].state().twist());
  }

  LOCKSTEP_HD void push(const Jacobian<Real>& jacobian, Vec3<Real> percussion) {
    bodies_[0].take(jacobian.load(0, percussion));
    bodies_[1].take(jacobian.load(1, percussion));
    pushed_ = true;
  }

  // It writes nothing unless they were pushed.
  LOCKSTEP_HD void store(const Contact<Real>& contact, BodyVelocity<Real>* at) const {
    if (!pushed_) return;
    contact.forEachSide([&](int side) { at[contact.sides[side].body] = bodies_[side].state(); });
  }

 private:
  Body bodies_[2];
  bool pushed_ = false;
};

}  // namespace lockstep
