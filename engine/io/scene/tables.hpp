// Readers for the tables of a scene file that make bodies and walls. See docs/scenes.md.
#pragma once

#include "engine/io/scene/materials.hpp"
#include "sim/scene/solids/recipe.hpp"

namespace lockstep {

// What one table may refer to in others.
struct SceneContext {
  SceneMaterials materials;
  std::map<std::string, int> namedBodies{};  // the index of the part that makes each
  std::vector<Wall> vessels{};
};

// engine/io/scene/bodies.cpp
PatternRecipe readRigidBody(const TomlValue& table, ShapeKind kind, SceneContext& context);
PatternRecipe readPyramid(const TomlValue& table, SceneContext& context);

// engine/io/scene/grains.cpp
PileRecipe readPile(const TomlValue& table, SceneContext& context);
FillRecipe readFill(const TomlValue& table, SceneContext& context);
RubbleRecipe readRubble(const TomlValue& table, SceneContext& context);

// engine/io/scene/walls.cpp
Wall readPlane(const TomlValue& table, SceneContext& context);
Wall readVessel(const TomlValue& table, SceneContext& context);
RopeRecipe readRope(const TomlValue& table, SceneContext& context);
// Reads the `motion` key of an object at `home`. Without one, the object is at rest.
Motion readMotion(const Section& owner, Vec3d home);

}  // namespace lockstep
