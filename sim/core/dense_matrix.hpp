#pragma once

#include <cstdint>

#include "sim/device/vector.hpp"

namespace lockstep {

// A square matrix by rows, whose unknowns come in triples, as a contact's do. Rows are padded with
// zeros to whole groups of four triples, so that each starts on a 16-byte boundary.
template <class Real>
struct DenseMatrix {
  static constexpr int columnsPerSum = 128;

  Real* entries;
  int triples;
  int stride;

  static LOCKSTEP_HD int strideFor(int triples) { return 3 * roundUp(triples, 4); }
  static std::size_t entriesFor(int triples) {
    const std::size_t rows = 3 * static_cast<std::size_t>(triples);
    return (rows + rows / columnsPerSum + 1) * strideFor(triples);
  }
  static double bytesFor(int triples) { return 1.0 * sizeof(Real) * entriesFor(triples); }

  LOCKSTEP_HD DenseMatrix(Real* storage, int tripleCount)
      : entries(storage), triples(tripleCount), stride(strideFor(tripleCount)) {}

  [[nodiscard]] LOCKSTEP_HD Real* row(int index) const {
    return entries + static_cast<std::int64_t>(index) * stride;
  }

  // Room after the last row, for a product's sums over each stretch of columnsPerSum columns.
  [[nodiscard]] LOCKSTEP_HD Real* partialSums(int stretch) const {
    return row(3 * triples + stretch);
  }

  // The three entries of `column` in a triple's rows.
  [[nodiscard]] LOCKSTEP_HD Vec3<Real> at(int triple, int column) const {
    return {row(3 * triple)[column], row(3 * triple + 1)[column], row(3 * triple + 2)[column]};
  }
};

// y = A x + c
template <class Real>
struct AffineMap {
  DenseMatrix<Real> matrix;
  Vec3<Real>* x;
  const Vec3<Real>* c;
  Vec3<Real>* y;

  // One triple of y, by the host.
  [[nodiscard]] Vec3<Real> evaluate(int triple) const {
    const Real* firstRow = matrix.row(3 * triple);
    const Real* secondRow = matrix.row(3 * triple + 1);
    const Real* thirdRow = matrix.row(3 * triple + 2);
    const auto* values = reinterpret_cast<const Real*>(x);
    const int columns = 3 * matrix.triples;
    Real first = 0;
    Real second = 0;
    Real third = 0;
#ifdef _OPENMP
#pragma omp simd reduction(+ : first, second, third)
#endif
    for (int column = 0; column < columns; ++column) {
      first += firstRow[column] * values[column];
      second += secondRow[column] * values[column];
      third += thirdRow[column] * values[column];
    }
    return c[triple] + Vec3<Real>{first, second, third};
  }
};

}  // namespace lockstep
