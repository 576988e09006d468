// assimp trusts a file's counts, stops at damage without a word, and reads floats. So it is given
// only a checked copy of the geometry.
#pragma once

#include <string>
#include <string_view>

#include "sim/device/vector.hpp"

namespace lockstep {

struct CheckedMesh {
  std::string bytes;          // in the file's own format, with nothing but vertices and faces
  std::size_t triangles = 0;  // that its faces make
  // What has been taken off the vertices. It is 0 unless the mesh lies far from the file's origin.
  Vec3d origin{};
};

// `format` is "stl", "obj" or "ply". Throws InputError with the cause if the file is broken.
CheckedMesh checkMesh(std::string_view bytes, std::string_view format);

}  // namespace lockstep
