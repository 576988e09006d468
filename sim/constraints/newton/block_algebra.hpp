// Arithmetic on the 3 × 3 blocks of G and on vectors of percussions.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "sim/constraints/block_problem.hpp"

namespace lockstep::newton {

using Block = Mat3<double>;
using Vector = std::vector<Vec3d>;  // one entry for each contact

inline Block diagonalMatrix(Vec3d d) { return {{d.x, 0, 0}, {0, d.y, 0}, {0, 0, d.z}}; }

inline Block sum(const Block& a, const Block& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }

inline Block difference(const Block& a, const Block& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

inline Block product(const Block& a, const Block& b) {
  const auto row = [&](Vec3d v) { return v.x * b.x + v.y * b.y + v.z * b.z; };
  return {row(a.x), row(a.y), row(a.z)};
}

// Gauss-Jordan with row pivoting. Cramer's rule would lose every digit on the nearly singular
// blocks of redundant contacts. The inverse of a singular block is not finite.
inline Block inverse(const Block& block) {
  Vec3d left[]{block.x, block.y, block.z};
  Vec3d right[]{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  for (int column = 0; column < 3; ++column) {
    const auto entry = [&](int row) { return dot(left[row], unitVector<double>(column)); };
    for (int row = column + 1; row < 3; ++row) {
      if (std::abs(entry(row)) <= std::abs(entry(column))) continue;
      std::swap(left[row], left[column]);
      std::swap(right[row], right[column]);
    }
    const double scale = 1 / entry(column);
    left[column] = scale * left[column];
    right[column] = scale * right[column];
    for (int row = 0; row < 3; ++row) {
      if (row == column) continue;
      right[row] -= entry(row) * right[column];
      left[row] -= entry(row) * left[column];
    }
  }
  return {right[0], right[1], right[2]};
}

inline const Block& diagonalBlock(const BlockProblem& problem, int contact) {
  return problem.blocks[lowerBound(problem.columns.data(), problem.rowStart[contact],
                                   problem.rowStart[contact + 1], contact)];
}

// One contact's part of ξ = G P + c.
inline Vec3d slip(const BlockProblem& problem, const Vector& percussions, int contact) {
  Vec3d xi = problem.constant[contact];
  for (int k = problem.rowStart[contact]; k < problem.rowStart[contact + 1]; ++k) {
    xi += problem.blocks[k] * percussions[problem.columns[k]];
  }
  return xi;
}

// Σ a · D b, for a diagonal D.
inline double weightedDot(const Vector& a, const Vector& weights, const Vector& b) {
  Vec3d sums{};
  for (std::size_t i = 0; i < a.size(); ++i) {
    sums += componentProduct(a[i], componentProduct(weights[i], b[i]));
  }
  return sums.x + sums.y + sums.z;
}

inline void addMultiple(Vector& target, double factor, const Vector& v) {
  for (std::size_t i = 0; i < target.size(); ++i) target[i] += factor * v[i];
}

}  // namespace lockstep::newton
