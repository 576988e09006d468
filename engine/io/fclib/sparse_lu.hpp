#pragma once

#include <memory>
#include <span>
#include <vector>

#include "engine/io/fclib/matrix.hpp"

namespace lockstep {

// A sparse LU factorisation of a square matrix, which need not be symmetric. Eigen is slow to
// compile, so it is hidden behind this interface.
class SparseLu {
 public:
  SparseLu(int size, std::span<const MatrixEntry> entries);
  ~SparseLu();

  // True if the matrix is singular, or so close to it that solutions would be noise.
  [[nodiscard]] bool isSingular() const { return singular_; }
  // Replaces b by A⁻¹ b.
  void solve(std::vector<double>& b) const;

 private:
  struct Factors;

  std::unique_ptr<Factors> factors_;  // none for a 1 × 1 matrix
  double scalar_ = 0;
  bool singular_ = true;
};

}  // namespace lockstep
