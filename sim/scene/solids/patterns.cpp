#include "sim/scene/solids/patterns.hpp"

#include <fmt/core.h>

#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

void addCopy(World& world, const PatternRecipe& recipe, Vec3d position,
             Quaternion<double> turn = {0, 0, 0, 1}) {
  Body body = recipe.body;
  RigidBody rigidBody = recipe.rigidBody;
  body.position = position;
  body.velocity = rotated(body.velocity, turn);
  rigidBody.angularVelocity = rotated(rigidBody.angularVelocity, turn);
  rigidBody.orientation = composed(rigidBody.orientation, turn);
  if (recipe.motion) {
    Motion motion = *recipe.motion;
    if (recipe.ownPivots) motion.pivot = position;
    world.kinematicBodies.push_back({world.count(), position, rigidBody.orientation, motion});
    body.velocity = motion.at(0).velocityAt(position);
    rigidBody.angularVelocity = motion.at(0).angularVelocity;
  }
  world.add(body, rigidBody);
}

void addCopies(World& world, const PatternRecipe& recipe, const LinePattern& line) {
  for (int i = 0; i < line.count; ++i) addCopy(world, recipe, recipe.body.position + i * line.step);
}

void addCopies(World& world, const PatternRecipe& recipe, const ArcPattern& arc) {
  const Vec3d offset = recipe.body.position - arc.center;
  const double height = dot(offset, arc.axis);
  const Vec3d outward = offset - height * arc.axis;
  double angle = 0;
  for (int i = 0; i < arc.count; ++i) {
    const double turns = std::abs(angle) / (2 * std::numbers::pi);
    const double radius = length(outward) + turns * arc.widening;
    if (radius <= 0)
      throw InputError(fmt::format("the arc reaches its axis after {} of {} bodies", i, arc.count));
    const Quaternion<double> turn = rotationBy(angle * arc.axis);
    addCopy(world, recipe,
            arc.center + radius * rotated(normalized(outward), turn) +
                (height + turns * arc.rise) * arc.axis,
            turn);
    angle += arc.spacing / radius;
  }
}

void addCopies(World& world, const PatternRecipe& recipe, const PyramidPattern& pyramid) {
  const Vec3d pitch = 2.0 * recipe.rigidBody.shape.halfExtents + Vec3d{pyramid.gap, pyramid.gap, 0};
  for (int level = 0; level < pyramid.levels; ++level) {
    const int columns = pyramid.levels - level;
    const int rows = pyramid.square ? columns : 1;
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < columns; ++column) {
        const Vec3d slot{column - (columns - 1) / 2.0, row - (rows - 1) / 2.0, 1.0 * level};
        const Vec3d offset = rotated(componentProduct(slot, pitch), recipe.rigidBody.orientation);
        addCopy(world, recipe, recipe.body.position + offset);
      }
    }
  }
}

}  // namespace

std::int64_t PatternRecipe::count() const {
  if (const auto* line = std::get_if<LinePattern>(&pattern)) return line->count;
  if (const auto* arc = std::get_if<ArcPattern>(&pattern)) return arc->count;
  const auto& pyramid = std::get<PyramidPattern>(pattern);
  const std::int64_t n = pyramid.levels;
  return pyramid.square ? n * (n + 1) * (2 * n + 1) / 6 : n * (n + 1) / 2;
}

void addPattern(World& world, const PatternRecipe& recipe) {
  if (!recipe.name.empty()) world.names[world.count()] = recipe.name;
  std::visit([&](const auto& pattern) { addCopies(world, recipe, pattern); }, recipe.pattern);
}

}  // namespace lockstep
