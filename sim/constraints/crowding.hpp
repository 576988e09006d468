// How crowded a body is: the number among which its mass must be split, for Jacobi's iteration to
// be stable. The count of its contacts would do, but contacts on different sides of a body hardly
// compete. The exact factor is the largest eigenvalue of the 6 × 6 matrix
//
//   A = M⁻¹ Σ W D⁻¹ Wᵀ        over its contacts, where D is the body's share of G's diagonal.
#pragma once

#include "sim/constraints/body_pair.hpp"

namespace lockstep {

template <class Real>
class Crowding {
 public:
  // One direction of one contact: its column of W, and M⁻¹ times that.
  LOCKSTEP_HD void add(const Twist<Real>& load, const Twist<Real>& response, Real diagonal) {
    for (int i = 0; i < size; ++i) {
      const Real row = part(response, i) / diagonal;
      for (int j = 0; j < size; ++j) a_[i][j] = multiplyAdd(row, part(load, j), a_[i][j]);
    }
  }

  // (tr A⁸)^(1/8), which is never below the eigenvalue, and at most 25% above it.
  [[nodiscard]] LOCKSTEP_HD Real bound() const {
    const Crowding fourth = squared().squared();
    double trace = 0;
    for (int i = 0; i < size; ++i) {
      for (int j = 0; j < size; ++j) trace += double{fourth.a_[i][j]} * fourth.a_[j][i];
    }
    return static_cast<Real>(std::sqrt(std::sqrt(std::sqrt(trace))));
  }

 private:
  static constexpr int size = 6;

  static LOCKSTEP_HD Real part(const Twist<Real>& twist, int i) {
    const Vec3<Real> v = i < 3 ? twist.linear : twist.angular;
    return i % 3 == 0 ? v.x : i % 3 == 1 ? v.y : v.z;
  }

  [[nodiscard]] LOCKSTEP_HD Crowding squared() const {
    Crowding result;
    for (int i = 0; i < size; ++i) {
      for (int j = 0; j < size; ++j) {
        for (int k = 0; k < size; ++k)
          result.a_[i][j] = multiplyAdd(a_[i][k], a_[k][j], result.a_[i][j]);
      }
    }
    return result;
  }

  Real a_[size][size]{};
};

}  // namespace lockstep
