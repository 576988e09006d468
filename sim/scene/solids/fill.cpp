// Random sequential addition: each grain takes the first random place that is free. The largest go
// first, since the small ones still find room afterwards.
#include "sim/scene/solids/fill.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numbers>

#include "sim/core/errors.hpp"
#include "sim/scene/random.hpp"
#include "sim/scene/solids/free_place.hpp"

namespace lockstep {
namespace {

constexpr int triesPerGrain = 20000;
constexpr std::string_view cureForCrowding = "give fewer or smaller ones, or a larger region";

// A quick check of the volume, since a count that is far too large would take long to fail.
void requireVolumeFor(const FillRecipe& recipe) {
  const double most = std::floor(Shape<double>::box(recipe.region.halfExtents).volume() /
                                 Shape<double>::sphere(recipe.grains.smallestRadius).volume());
  if (recipe.count <= most || std::isnan(most)) return;
  throw InputError(fmt::format("at most {:.0f} of the {} grains have room; {}", most, recipe.count,
                               cureForCrowding));
}

std::vector<Shape<double>> drawGrains(const FillRecipe& recipe, Random& random) {
  std::vector<Shape<double>> grains;
  grains.reserve(recipe.count);
  for (int i = 0; i < recipe.count; ++i) {
    grains.push_back(recipe.grains.grain(
        i, random.uniform(recipe.grains.smallestRadius, recipe.grains.largestRadius)));
  }
  std::stable_sort(grains.begin(), grains.end(),
                   [](const auto& a, const auto& b) { return a.outerRadius() > b.outerRadius(); });
  return grains;
}

// Sorts the grains by cell. Neighbours in space become neighbours in memory, which speeds up steps.
void renumberByCell(World& world, int first, const BallGrid& grid) {
  const std::vector<Body> bodies(world.bodies.begin() + first, world.bodies.end());
  const std::vector<RigidBody> rigidBodies(world.rigidBodies.begin() + first,
                                           world.rigidBodies.end());
  std::vector<std::pair<int, int>> order;
  order.reserve(bodies.size());
  for (const Body& body : bodies) order.emplace_back(grid.cellAt(body.position), order.size());
  std::sort(order.begin(), order.end());
  world.bodies.resize(first);
  world.rigidBodies.resize(first);
  for (const auto& [cell, grain] : order) world.add(bodies[grain], rigidBodies[grain]);
}

// Returns how many grains were placed. It stops at the first that finds no room.
int strew(World& world, const FillRecipe& recipe, std::span<const Wall> walls, std::uint64_t seed) {
  Random random(seed);
  const Region& region = recipe.region;
  const std::vector<Shape<double>> grains = drawGrains(recipe, random);
  const int first = world.count();
  BallGrid grid(region.center, region.worldHalfExtents(), 2 * grains.front().outerRadius(),
                first + recipe.count);
  for (int i = 0; i < first; ++i)
    grid.insert(i, world.bodies[i].position, world.rigidBodies[i].shape.outerRadius());

  for (const Shape<double>& shape : grains) {
    const std::optional<Vec3d> place =
        findFreePlace(shape.outerRadius(), region, grid, walls, triesPerGrain, random,
                      [&](int body, Vec3d point) {
                        const RigidBody& other = world.rigidBodies[body];
                        return clearance(point, other.shape, world.bodies[body].position,
                                         other.orientation, world.compounds, shape.outerRadius());
                      });
    if (!place) return world.count() - first;
    grid.insert(world.count(), *place, shape.outerRadius());
    world.add({.mass = recipe.grains.density * shape.volume(),
               .position = *place,
               .velocity = recipe.velocity + cross(recipe.angularVelocity, *place - region.center)},
              {.shape = shape,
               .angularVelocity = recipe.angularVelocity,
               .orientation = random.orientation(),
               .material = recipe.grains.material});
  }
  renumberByCell(world, first, grid);
  return recipe.count;
}

// A Monte Carlo estimate, plus four standard deviations so that it errs on the large side.
double generousVolumeOf(const Region& region) {
  constexpr int points = 50000;
  Random random(1);
  double within = 0;
  for (int i = 0; i < points; ++i)
    within += region.holds(random.pointIn(region.halfExtents), 0) ? 1 : 0;
  return Shape<double>::box(region.halfExtents).volume() * (within + 4 * std::sqrt(within + 9)) /
         points;
}

// A box with a little more room than the fraction `share` of the region. It stays as thin as the
// region is, since grains pack differently between close walls.
Region partOf(const Region& region, double share, double reach) {
  std::array half{region.halfExtents.x, region.halfExtents.y, region.halfExtents.z};
  std::ranges::sort(half);
  double rest = share * generousVolumeOf(region) / 8;
  for (int axis = 0; axis < 3; ++axis) {
    const double even = std::pow(rest, 1.0 / (3 - axis));
    rest /= std::min(half.at(axis), even);
    // A narrow region may be a round tube, which fills only π/4 of its box, so keep the full
    // length.
    if (axis == 1 && half[1] < even) rest *= 4 / std::numbers::pi;
    if (half.at(axis) >= even) half.at(axis) = even + reach;
  }
  return Region::box({}, {half[0], half[1], half[2]}, {0, 0, 0, 1});
}

// A million grains take minutes to jam, so first try a small sample at a slightly lower density.
void requireRoomForSample(const FillRecipe& recipe, const Compounds& compounds) {
  constexpr int sampleSize = 2000;
  if (recipe.count < 10 * sampleSize) return;
  double reach = 0;
  for (int turn = 0; turn < std::ssize(recipe.grains.shapes); ++turn)
    reach = std::max(reach, recipe.grains.grain(turn, recipe.grains.largestRadius).outerRadius());
  FillRecipe sample = recipe;
  sample.count = sampleSize;
  sample.region = partOf(recipe.region, 1.0 * sampleSize / recipe.count, reach);
  World scratch{.compounds = compounds};
  if (strew(scratch, sample, {}, 1) == sampleSize) return;
  throw InputError(
      fmt::format("{} grains are too dense to find room; {}", recipe.count, cureForCrowding));
}

}  // namespace

void addFill(World& world, const FillRecipe& recipe, std::span<const Wall> walls,
             std::uint64_t seed) {
  if (recipe.count == 0) return;
  requireVolumeFor(recipe);
  requireRoomForSample(recipe, world.compounds);
  std::vector<Wall> near;
  std::ranges::copy_if(walls, std::back_inserter(near), [&](const Wall& wall) {
    const double reach = length(recipe.region.halfExtents);
    return clearance(recipe.region.center, wall, reach) < reach;
  });
  const int placed = strew(world, recipe, near, seed);
  if (placed == recipe.count) return;
  throw InputError(fmt::format("only {} of the {} grains found room; {}", placed, recipe.count,
                               cureForCrowding));
}

}  // namespace lockstep
