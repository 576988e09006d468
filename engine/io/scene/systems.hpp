// The tables of a scene file that make point masses. See docs/scenes.md.
#pragma once

#include "engine/io/scene/scene_file.hpp"
#include "engine/io/toml/section.hpp"

namespace lockstep {

// Fails at the table that takes a scene beyond it.
void requireAtMostMaxBodies(const TomlValue& table, std::int64_t bodies);

// Adds each [[system]] and [[body]] in the file's order, with the files' numbers converted to the
// scene's units. Where the scene's options say nothing of units or of the softening law, it takes
// those of the first file that does. It also resolves the quantities of all other tables.
void readSystems(TomlValue& root, const Section& scene, const std::filesystem::path& folder,
                 const ReadHints& hints, SceneFile& file);

}  // namespace lockstep
