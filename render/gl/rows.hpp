#pragma once

#include <glm/glm.hpp>

#include <algorithm>

namespace lockstep::render {

// Folds a long 1D dispatch into rows, since one dimension is guaranteed only 65,535 work groups.
// placeInRows in shaders/gl/common.glsl recovers the index.
inline glm::ivec2 inRows(int count) {
  constexpr int row = 1 << 20;
  return {std::min(count, row), (count + row - 1) / row};
}

}  // namespace lockstep::render
