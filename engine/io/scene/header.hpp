// What a scene file says apart from its bodies: its options, and any input that it starts from.
#pragma once

#include "engine/io/input_file.hpp"
#include "engine/io/toml/tree.hpp"

namespace lockstep {

struct SceneHeader {
  std::string base;  // as written, or empty if the file has bodies of its own
  Layer options;
};

// Also checks the version. Throws an InputError that gives the line.
SceneHeader readSceneHeader(const TomlValue& root);

// The complete text of a scene file that has a base.
std::string formatSceneHeader(const SceneHeader& header);

// Whether the text has comments that rewriting it with formatSceneHeader would lose.
bool hasOwnComments(std::string_view text);

}  // namespace lockstep
