// Bodies in regular arrangements: alone, in a line, along an arc, or stacked.
#pragma once

#include <variant>

#include "sim/core/world.hpp"

namespace lockstep {

struct LinePattern {
  int count = 1;
  Vec3d step{};
};

// Each copy is the one before, turned about the axis. With `widening` or `rise` it is a spiral.
struct ArcPattern {
  int count = 1;
  Vec3d center{};
  Vec3d axis{0, 0, 1};
  double spacing = 0;   // along the arc, and negative for clockwise
  double widening = 0;  // of the radius, in one turn
  double rise = 0;      // along the axis, in one turn
};

// Levels of boxes, each one box shorter than the one below. The body's place is that of a box in
// the middle of the lowest level.
struct PyramidPattern {
  int levels = 1;
  bool square = false;  // or else one box thick
  double gap = 0;       // between neighbours in a level
};

// A body, and where its copies go.
struct PatternRecipe {
  Body body{};
  RigidBody rigidBody{};
  std::optional<Motion> motion{};  // set if they are kinematic bodies
  bool ownPivots = true;           // each turns about its own centre, not the motion's pivot
  std::variant<LinePattern, ArcPattern, PyramidPattern> pattern{};
  std::string name{};  // of the first

  [[nodiscard]] std::int64_t count() const;
};

// Throws InputError if an arc reaches its axis.
void addPattern(World& world, const PatternRecipe& recipe);

}  // namespace lockstep
