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
BodyEdit bodyEditOf(const Edit& edit, const SceneData& scene);

}  // namespace lockstep
