// FCLIB numbers its unknowns one by one, and the solvers take blocks of three rows. A contact is
// one block, or two with rolling friction, and each equality constraint has a block to itself after
// those. Rows that are left over are idle: their percussions stay zero.
#pragma once

#include <span>
#include <vector>

#include "sim/device/vector.hpp"

namespace lockstep {

// Row 3 k + axis belongs to block k.
template <class VectorOrBlock>
auto& alongAxis(VectorOrBlock& v, int axis) {
  return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

struct FclibLayout {
  int contacts = 0;
  int dimensions = 3;
  bool rolling = false;
  int equalities = 0;

  // The normal, the tangents, and then an axis of rolling for each tangent.
  [[nodiscard]] int unknownsPerContact() const { return rolling ? 2 * dimensions - 1 : dimensions; }
  [[nodiscard]] int contactUnknowns() const { return contacts * unknownsPerContact(); }
  [[nodiscard]] int unknowns() const { return contactUnknowns() + equalities; }
  [[nodiscard]] int blocksPerContact() const { return rolling ? 2 : 1; }
  [[nodiscard]] int contactBlocks() const { return contacts * blocksPerContact(); }
  [[nodiscard]] int blocks() const { return contactBlocks() + equalities; }

  // The multipliers of the equalities count as unknowns after the contacts'.
  [[nodiscard]] int rowOf(int unknown) const {
    if (unknown >= contactUnknowns()) return 3 * (contactBlocks() + unknown - contactUnknowns());
    const int first = 3 * blocksPerContact() * (unknown / unknownsPerContact());
    const int own = unknown % unknownsPerContact();
    // The second block's first row would be for spinning.
    return first + (own < dimensions ? own : own - dimensions + 4);
  }

  [[nodiscard]] std::vector<Vec3d> inBlocks(std::span<const double> values) const {
    std::vector<Vec3d> vectors(blocks());
    for (int k = 0; k < unknowns(); ++k) alongAxis(vectors[rowOf(k) / 3], rowOf(k) % 3) = values[k];
    return vectors;
  }
  [[nodiscard]] std::vector<double> oneByOne(std::span<const Vec3d> vectors) const {
    std::vector<double> values(unknowns());
    for (int k = 0; k < unknowns(); ++k) values[k] = alongAxis(vectors[rowOf(k) / 3], rowOf(k) % 3);
    return values;
  }
};

}  // namespace lockstep
