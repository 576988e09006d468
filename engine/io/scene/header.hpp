// What a scene file says apart from its bodies: its options, and any input that it starts from.
#pragma once

#include "engine/io/input_file.hpp"
#include "engine/io/toml/tree.hpp"

namespace lockstep {

struct SceneHeader {
  std::string base;  // as written, or empty if the file has bodies of its own
  Layer options;
};

// Checks the version too. Throws an InputError that gives the line.
SceneHeader readSceneHeader(const TomlValue& root);

// A whole file, for a scene with a base.
std::string formatSceneHeader(const SceneHeader& header);

// Whether formatSceneHeader would lose a comment of this text.
bool hasOwnComments(std::string_view text);

}  // namespace lockstep
