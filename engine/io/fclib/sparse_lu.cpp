#include "engine/io/fclib/sparse_lu.hpp"

#include <Eigen/SparseLU>
#include <cmath>

namespace lockstep {
namespace {

// Rounding usually gives a singular matrix a tiny pivot instead of a zero, and Eigen accepts that.
// Such factors fail to recover a known x from A x.
bool recoversKnownSolution(const SparseLu& lu, int size, std::span<const MatrixEntry> entries) {
  const auto known = [](int k) { return 2 + std::sin(k + 1.0); };
  std::vector<double> x(size);
  for (const MatrixEntry& entry : entries) x[entry.row] += entry.value * known(entry.column);
  lu.solve(x);
  for (int k = 0; k < size; ++k) {
    const bool close = std::abs(x[k] - known(k)) < 1e-3;
    if (!close) return false;
  }
  return true;
}

}  // namespace

struct SparseLu::Factors : Eigen::SparseLU<Eigen::SparseMatrix<double>> {};

SparseLu::SparseLu(int size, std::span<const MatrixEntry> entries) {
  // Skip Eigen for 1 × 1 matrices, because a diagonal mass matrix can yield a million of them.
  if (size == 1) {
    for (const MatrixEntry& entry : entries) scalar_ += entry.value;
    singular_ = scalar_ == 0;
    return;
  }
  std::vector<Eigen::Triplet<double>> triplets;
  triplets.reserve(entries.size());
  for (const MatrixEntry& entry : entries)
    triplets.emplace_back(entry.row, entry.column, entry.value);
  Eigen::SparseMatrix<double> matrix(size, size);
  matrix.setFromTriplets(triplets.begin(), triplets.end());
  factors_ = std::make_unique<Factors>();
  factors_->compute(matrix);
  singular_ = factors_->info() != Eigen::Success || !recoversKnownSolution(*this, size, entries);
}

SparseLu::~SparseLu() = default;

void SparseLu::solve(std::vector<double>& b) const {
  if (!factors_) {
    b[0] /= scalar_;
    return;
  }
  Eigen::Map<Eigen::VectorXd> values(b.data(), static_cast<Eigen::Index>(b.size()));
  const Eigen::VectorXd solution = factors_->solve(values);
  values = solution;
}

}  // namespace lockstep
