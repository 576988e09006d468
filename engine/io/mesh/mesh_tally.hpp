// What the checks of the three mesh formats share. Errors are InputErrors.
#pragma once

#include <string>
#include <string_view>

#include "sim/device/box.hpp"

namespace lockstep {

// Sees each vertex and face of a file.
struct MeshTally {
  Vec3d origin{};
  Box3d bounds{};
  std::size_t vertices = 0;
  std::size_t triangles = 0;

  // Returns it as assimp is to see it.
  Vec3<float> addVertex(Vec3d vertex);
  void addFace(std::size_t corners);
};

// Each returns the clean copy.
std::string checkStl(std::string_view bytes, MeshTally& tally);
std::string checkObj(std::string_view bytes, MeshTally& tally);
std::string checkPly(std::string_view bytes, MeshTally& tally);

}  // namespace lockstep
