// The tables of a scene file that make point masses. See docs/scenes.md.
#pragma once

#include "engine/io/scene/scene_file.hpp"
#include "engine/io/toml/section.hpp"

namespace lockstep {

// Throws an error at this table's line if `bodies` exceeds maxBodies.
void requireAtMostMaxBodies(const TomlValue& table, std::int64_t bodies);

// Adds each [[system]] and [[body]] in order, and converts loaded files to the scene's units. If
// the scene's options give no units or softening law, they are taken from the first file that does.
// Also converts the quantities with units in all other tables.
void readSystems(TomlValue& root, const Section& scene, const std::filesystem::path& folder,
                 const ReadHints& hints, SceneFile& file);

}  // namespace lockstep
