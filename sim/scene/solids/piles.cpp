#include "sim/scene/solids/piles.hpp"

#include <algorithm>
#include <numeric>

#include "sim/core/host_executor.hpp"
#include "sim/core/parallel.hpp"
#include "sim/scene/random.hpp"
#include "sim/scene/solids/deposition.hpp"

namespace lockstep {
namespace {

double widthOf(const PileRecipe& recipe) {
  constexpr double solidFraction = 0.58;
  const double low = recipe.smallestRadius;
  const double high = recipe.largestRadius;
  const double meanVolume = std::numbers::pi / 3 * (low + high) * (low * low + high * high);
  const double volume = recipe.count * meanVolume / solidFraction;
  return std::max({std::cbrt(volume / recipe.aspect),
                   std::sqrt(volume / (recipe.deepest * (low + high))), 4 * high});
}

// In rows along x, so that neighbours are close in memory during the simulation.
std::vector<int> spatialOrder(const std::vector<Ball>& balls, double cell) {
  const auto count = static_cast<int>(balls.size());
  std::vector<std::uint64_t> keys = tabulate(count, [&](int i) {
    const auto along = [&](double coordinate) {
      return static_cast<std::uint64_t>(coordinate / cell + 1e6);
    };
    return along(balls[i].z) / 8 << 39U | along(balls[i].y) / 8 << 21U | along(balls[i].x);
  });
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::vector<std::uint64_t> spareKeys(count);
  std::vector<int> spareOrder(count);
  HostExecutor().sortInPlace(keys.data(), order.data(), spareKeys.data(), spareOrder.data(), count,
                             64);
  return order;
}

}  // namespace

void addPile(World& world, const PileRecipe& recipe, std::uint64_t seed, ProgressCallback tell) {
  const double width = widthOf(recipe);
  const std::vector<Ball> balls =
      deposit({recipe.count, recipe.smallestRadius, recipe.largestRadius, width}, seed, tell);
  const std::vector<int> order = spatialOrder(balls, 2 * recipe.largestRadius);
  const int earlier = world.count();
  world.bodies.resize(earlier + recipe.count);
  world.rigidBodies.resize(world.bodies.size());
  forEachStretch(recipe.count, [&](int first, int end) {
    Random random(seed + 1 + first);
    for (int i = first; i < end; ++i) {
      const Ball& ball = balls[order[i]];
      const auto shape = Shape<double>::sphere(ball.w);
      Body& body = world.bodies[earlier + i];
      body = {.mass = recipe.density * shape.volume(), .position = ball.xyz()};
      body.id = earlier + i;
      body.component = Component::solid;
      // Drawn one by one, since compilers evaluate a call's arguments in different orders.
      const double scalarPart = random.normal();
      world.rigidBodies[earlier + i] = {
          .shape = shape,
          .orientation = normalized(extend(random.normalVector(), scalarPart)),
          .material = recipe.material};
    }
  });

  world.walls.push_back({.material = recipe.wallMaterial, .name = "floor"});
  for (const auto& [inward, name] : {std::pair{Vec3d{1, 0, 0}, "left"},
                                     {Vec3d{-1, 0, 0}, "right"},
                                     {Vec3d{0, 1, 0}, "front"},
                                     {Vec3d{0, -1, 0}, "back"}}) {
    world.walls.push_back({.point = (-recipe.binWidth * width / 2) * inward,
                           .axis = inward,
                           .material = recipe.wallMaterial,
                           .name = name});
  }
}

}  // namespace lockstep
