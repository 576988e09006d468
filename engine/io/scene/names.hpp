#pragma once

#include <map>
#include <string>

#include "engine/io/toml/tree.hpp"
#include "sim/scene/solids/recipe.hpp"

namespace lockstep {

// The names of one kind of thing in a scene, such as its bodies.
struct PartNames {
  std::string kind;
  std::map<std::string, int> parts{};  // the index of the part that makes each

  // Takes a name or a number. Throws an InputError that lists the names.
  [[nodiscard]] Reference find(const TomlValue& value) const;
};

}  // namespace lockstep
