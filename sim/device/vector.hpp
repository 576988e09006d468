// Small vectors and matrices for host and device.
#pragma once

#include "sim/device/portable.hpp"

namespace lockstep {

template <class Real>
struct Vec3 {
  Real x, y, z;

  template <class To>
  LOCKSTEP_HD Vec3<To> as() const {
    return {static_cast<To>(x), static_cast<To>(y), static_cast<To>(z)};
  }
  LOCKSTEP_HD Vec3& operator+=(Vec3 other) { return *this = *this + other; }
  LOCKSTEP_HD Vec3& operator-=(Vec3 other) { return *this = *this - other; }

  friend LOCKSTEP_HD Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend LOCKSTEP_HD Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend LOCKSTEP_HD Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }
  friend LOCKSTEP_HD Vec3 operator*(Real s, Vec3 a) { return {s * a.x, s * a.y, s * a.z}; }
  friend LOCKSTEP_HD bool operator==(Vec3 a, Vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
  }
};

// Aligned so that a GPU thread moves it in 16-byte accesses.
template <class Real>
struct alignas(16) Vec4 {
  Real x, y, z, w;

  LOCKSTEP_HD Vec3<Real> xyz() const { return {x, y, z}; }
  template <class To>
  LOCKSTEP_HD Vec4<To> as() const {
    return {static_cast<To>(x), static_cast<To>(y), static_cast<To>(z), static_cast<To>(w)};
  }
  friend LOCKSTEP_HD bool operator==(Vec4 a, Vec4 b) { return a.xyz() == b.xyz() && a.w == b.w; }
};

using Vec3d = Vec3<double>;
using Vec4f = Vec4<float>;

template <class Real>
LOCKSTEP_HD Vec4<Real> extend(Vec3<Real> v, Real w = 0) {
  return {v.x, v.y, v.z, w};
}

template <class Real>
LOCKSTEP_HD Real dot(Vec3<Real> a, Vec3<Real> b) {
  return multiplyAdd(a.x, b.x, multiplyAdd(a.y, b.y, a.z * b.z));
}

template <class Real>
LOCKSTEP_HD Vec3<Real> cross(Vec3<Real> a, Vec3<Real> b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// base + a × b, in six fused operations.
template <class Real>
LOCKSTEP_HD Vec3<Real> addCross(Vec3<Real> base, Vec3<Real> a, Vec3<Real> b) {
  return {multiplyAdd(a.y, b.z, multiplyAdd(-a.z, b.y, base.x)),
          multiplyAdd(a.z, b.x, multiplyAdd(-a.x, b.z, base.y)),
          multiplyAdd(a.x, b.y, multiplyAdd(-a.y, b.x, base.z))};
}

template <class Real>
LOCKSTEP_HD Real length(Vec3<Real> v) {
  return std::sqrt(dot(v, v));
}

template <class Real>
LOCKSTEP_HD Vec3<Real> normalized(Vec3<Real> v) {
  return (1 / length(v)) * v;
}

// base + scale * v
template <class Real>
LOCKSTEP_HD Vec3<Real> addScaled(Vec3<Real> base, Real scale, Vec3<Real> v) {
  return {multiplyAdd(scale, v.x, base.x), multiplyAdd(scale, v.y, base.y),
          multiplyAdd(scale, v.z, base.z)};
}

template <class Real>
LOCKSTEP_HD bool isFinite(Vec3<Real> v) {
  return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z);
}

template <class Real>
LOCKSTEP_HD Vec3<Real> unitVector(int axis) {
  return {Real(axis == 0), Real(axis == 1), Real(axis == 2)};
}

template <class Real>
LOCKSTEP_HD Vec3<Real> componentProduct(Vec3<Real> a, Vec3<Real> b) {
  return {a.x * b.x, a.y * b.y, a.z * b.z};
}

// Row-major: x, y and z are the rows.
template <class Real>
struct Mat3 {
  Vec3<Real> x, y, z;

  template <class To>
  LOCKSTEP_HD Mat3<To> as() const {
    return {x.template as<To>(), y.template as<To>(), z.template as<To>()};
  }
  friend LOCKSTEP_HD Vec3<Real> operator*(const Mat3& m, Vec3<Real> v) {
    return {dot(m.x, v), dot(m.y, v), dot(m.z, v)};
  }
};

}  // namespace lockstep
