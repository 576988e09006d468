#pragma once

#include <string>
#include <string_view>

namespace lockstep {

// The bytes of a mesh file, as assimp is to see them. `format` is "stl", "obj" or "ply". Throws
// InputError with the cause if the file is broken.
std::string checkedMeshBytes(const std::string& bytes, std::string_view format);

}  // namespace lockstep
