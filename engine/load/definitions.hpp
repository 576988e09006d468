// Checks the public definitions of bodies and walls, and turns them into the engine's own. Each
// function throws an InputError that says what is wrong with which.
#pragma once

#include "engine/io/scene/scene_file.hpp"
#include "lockstep/edit.hpp"
#include "sim/core/scene_data.hpp"

namespace lockstep {

// Adds what the scene has beside its tables.
void addDefinitions(const Scene& scene, SceneFile& file);

// The new bodies have no ids yet.
WorldEdit worldEditOf(const Edit& edit, const SceneData& scene);

// A body's place in the list. The second throws InputError if it has none.
std::optional<int> findId(const std::vector<std::int64_t>& ids, std::int64_t id);
int placeOfId(const std::vector<std::int64_t>& ids, std::int64_t id);

}  // namespace lockstep
