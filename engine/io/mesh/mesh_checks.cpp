#include "engine/io/mesh/mesh_checks.hpp"

#include "sim/core/errors.hpp"

namespace lockstep {

std::string checkedMeshBytes(const std::string& bytes, std::string_view /*format*/) {
  if (bytes.empty()) throw InputError("it is empty");
  return bytes;
}

}  // namespace lockstep
