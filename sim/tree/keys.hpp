// Keys that put bodies in order along a space-filling curve, from 20 bits of each coordinate.
#pragma once

#include "sim/device/force_problem.hpp"

namespace lockstep::tree {

inline constexpr int bitsPerAxis = 20;
inline constexpr int familyBits = 3;

// The grid is fitted to a sample of the bodies with its outliers trimmed. A box around all bodies
// would put a whole cluster in one grid cell once a single body had escaped.
template <class Real>
struct KeyGrid {
  static constexpr int mostSamples = 256;
  static constexpr int margin = 18;  // the grid's width over the sample's

  Real low[3];
  Real high[3];

  static LOCKSTEP_HD int samplesOf(int bodies) { return lesser(bodies, int{mostSamples}); }

  // One thread for each axis and sample finds that sample's rank. The 1st and 99th percentiles
  // become the bounds.
  LOCKSTEP_HD void fit(const ForceProblem<Real>& problem, int axis, int sample) {
    const int samples = samplesOf(problem.count);
    const int stride = problem.count / samples;
    const auto coordinate = [&](int k) {
      const Vec4<Real> body = problem.bodies[k * stride];
      const Real value = axis == 0 ? body.x : axis == 1 ? body.y : body.z;
      return std::isnan(value) ? 0 : value;
    };
    const Real own = coordinate(sample);
    int rank = 0;
    for (int k = 0; k < samples; ++k) {
      const Real other = coordinate(k);
      rank += other < own || (other == own && k < sample) ? 1 : 0;
    }
    if (rank == samples / 100) low[axis] = own;
    if (rank == samples - 1 - samples / 100) high[axis] = own;
  }

  // The body's family, and then its coordinates' bits, interleaved.
  [[nodiscard]] LOCKSTEP_HD std::uint64_t mortonKey(Vec3<Real> position,
                                                    std::uint64_t family) const {
    return family << 3 * bitsPerAxis | interleaved(cellOf(position));
  }

  // Hilbert's curve never jumps as Morton's does, so any stretch of it is compact. Each octant
  // holds a turned and mirrored copy of the whole curve. That is undone level by level, which
  // leaves the key in Gray code (Skilling 2004).
  [[nodiscard]] LOCKSTEP_HD std::uint64_t hilbertKey(Vec3<Real> position) const {
    Cell cell = cellOf(position);
    for (std::uint32_t level = 1U << (bitsPerAxis - 1); level > 1; level /= 2) {
      const std::uint32_t finer = level - 1;
      const auto undo = [&](std::uint32_t& coordinate) {
        if ((coordinate & level) != 0) {
          cell.z ^= finer;
        } else {
          const std::uint32_t differing = (cell.z ^ coordinate) & finer;
          cell.z ^= differing;
          coordinate ^= differing;
        }
      };
      undo(cell.z);
      undo(cell.y);
      undo(cell.x);
    }
    std::uint64_t key = interleaved(cell);
    for (unsigned shift = 1; shift < 64; shift *= 2) key ^= key >> shift;
    return key;
  }

 private:
  using Cell = Vec3<std::uint32_t>;

  // Bodies outside the grid are clamped to its faces.
  [[nodiscard]] LOCKSTEP_HD Cell cellOf(Vec3<Real> position) const {
    constexpr Real cells = 1 << bitsPerAxis;
    const Real width = greater(high[0] - low[0], greater(high[1] - low[1], high[2] - low[2]));
    const Real scale = cells * inverseOrZero(margin * width);
    const auto along = [&](int axis, Real value) -> std::uint32_t {
      const Real cell = (value - (low[axis] + high[axis]) / 2) * scale + cells / 2;
      return cell > 0 ? static_cast<std::uint32_t>(lesser(cell, cells - 1)) : 0;
    };
    return {along(0, position.x), along(1, position.y), along(2, position.z)};
  }

  static LOCKSTEP_HD std::uint64_t interleaved(Cell cell) {
    return spread(cell.x) | spread(cell.y) << 1U | spread(cell.z) << 2U;
  }

  // Inserts two zeros after each bit, for interleaving.
  static LOCKSTEP_HD std::uint64_t spread(std::uint64_t v) {
    v = (v | v << 32U) & 0x001f00000000ffffU;
    v = (v | v << 16U) & 0x001f0000ff0000ffU;
    v = (v | v << 8U) & 0x100f00f00f00f00fU;
    v = (v | v << 4U) & 0x10c30c30c30c30c3U;
    return (v | v << 2U) & 0x1249249249249249U;
  }
};

// The length of the common prefix of two sorted keys. Equal keys are extended with the bits of
// their indices, so that any number of bodies at one point still form a balanced subtree.
LOCKSTEP_HD int commonPrefixLength(const std::uint64_t* keys, int a, int b) {
  const std::uint64_t difference = keys[a] ^ keys[b];
  return difference != 0 ? countLeadingZeros(difference) : 32 + countLeadingZeros(a ^ b);
}

}  // namespace lockstep::tree
