// A scene of solids before its bodies are made, so that it can be resized, or rejected as too
// large.
#pragma once

#include <string>
#include <variant>

#include "sim/core/world_edit.hpp"
#include "sim/scene/solids/fill.hpp"
#include "sim/scene/solids/joint_recipe.hpp"
#include "sim/scene/solids/patterns.hpp"
#include "sim/scene/solids/piles.hpp"
#include "sim/scene/solids/rubble.hpp"

namespace lockstep {

struct GaugeRecipe {
  Gauge gauge;
  Reference target;
};

struct ScenePart {
  std::variant<PatternRecipe, PileRecipe, FillRecipe, RubbleRecipe, Wall, RopeRecipe, JointRecipe,
               Inlet, Outlet, GaugeRecipe, std::vector<NewBody>>
      what;
  std::string origin;  // such as "line 3", for messages

  [[nodiscard]] std::int64_t bodyCount() const;
};

struct SceneRecipe {
  World setting;                 // the field, the materials, the compounds and the periodic sides
  std::vector<ScenePart> parts;  // bodies and walls are numbered in this order

  [[nodiscard]] std::int64_t bodyCount() const;
  // How many of them come from piles, fills and rubble.
  [[nodiscard]] std::int64_t randomCount() const;
};

// Scales the random parts' counts in proportion, so that the scene has `bodies` in all. Returns the
// factor, at most 1, by which the grains shrank. Throws InputError if that is impossible.
double resizeRecipe(SceneRecipe& recipe, int bodies);

// Throws InputError for bad input, or if the host has too little memory.
World makeWorld(const SceneRecipe& recipe, std::uint64_t seed, ProgressCallback tell = nullptr);

}  // namespace lockstep
