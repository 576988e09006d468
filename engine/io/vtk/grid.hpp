// A world as the unstructured grid that both of VTK's formats hold. Its first points are the
// bodies' centres. A sphere is only such a point with a radius, so that a million stay small.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "sim/core/world.hpp"

namespace lockstep {

struct VtkArray {
  std::string name;
  std::size_t width;
  std::variant<std::vector<std::uint8_t>, std::vector<std::int32_t>, std::vector<std::int64_t>,
               std::vector<float>, std::vector<double>>
      values;

  [[nodiscard]] std::size_t rows() const {
    return std::visit([](const auto& each) { return each.size(); }, values) / width;
  }
};

// The arrays have VTKHDF's names.
struct VtkGrid {
  VtkArray points;
  VtkArray connectivity;
  VtkArray offsets;  // from 0, so there is one more than there are cells
  VtkArray types;
  std::vector<VtkArray> pointData;
  std::vector<VtkArray> cellData;
};

// Throws InputError if it would have more corners than 32 bits count.
VtkGrid vtkGridOf(const World& world);

}  // namespace lockstep
