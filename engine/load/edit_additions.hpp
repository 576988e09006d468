// The edit `add`, which takes the tables of a scene file.
#pragma once

#include "engine/io/toml/section.hpp"
#include "engine/load/edit_reader.hpp"

namespace lockstep {

inline const Keys addableTables{"sphere", "box", "capsule", "plane", "body", "system"};

WorldEdit readAdditions(TomlValue tables, const EditedRun& run);

}  // namespace lockstep
