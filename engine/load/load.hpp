// The way from an input's name and the user's options to a RunSpec.
#pragma once

#include "engine/load/built_in_scenes.hpp"
#include "engine/load/run_spec.hpp"

namespace lockstep {

// `input` is a built-in scene's name or a file's path. The user's options win over its own. Throws
// InputError.
RunSpec loadScene(const std::string& input, const Layer& given, Platforms& platforms);

RunSpec loadScene(const Scene& scene, const Layer& given, Platforms& platforms);

// Only reads a file and makes its bodies: no option is chosen, and no back end is asked.
RunSpec readScene(const std::string& path, const Layer& user = {});

}  // namespace lockstep
