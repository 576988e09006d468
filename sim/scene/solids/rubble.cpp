// Scatters overlapping spheres evenly through the unit ball, pushes them apart for a fixed number
// of sweeps, and shrinks those that still overlap.
#include "sim/scene/solids/rubble.hpp"

#include <algorithm>
#include <numeric>

#include "sim/core/errors.hpp"
#include "sim/scene/random.hpp"
#include "sim/scene/shapes/meshes.hpp"
#include "sim/scene/shares.hpp"
#include "sim/scene/solids/ball_grid.hpp"
#include "sim/scene/solids/region.hpp"

namespace lockstep {
namespace {

struct Boulder {
  Vec3d center;
  double radius;
};
using BoulderPairs = std::vector<std::pair<int, int>>;

// A jittered lattice, with one sphere in each of the innermost cells. The start must be uniform,
// since the sweeps even out the density only locally.
std::vector<Boulder> strewBoulders(int count, double sizeRatio, Random& random) {
  constexpr double solidFraction = 0.58;
  const double spacing = std::cbrt(Shape<double>::sphere(1).volume() / count);
  const int reach = static_cast<int>(1 / spacing) + 2;
  std::vector<Vec3<int>> cells;
  for (int z = -reach; z <= reach; ++z) {
    for (int y = -reach; y <= reach; ++y) {
      for (int x = -reach; x <= reach; ++x) cells.push_back({x, y, z});
    }
  }
  std::stable_sort(cells.begin(), cells.end(),
                   [](Vec3<int> a, Vec3<int> b) { return dot(a, a) < dot(b, b); });

  std::vector<Boulder> boulders;
  double filled = 0;
  for (int i = 0; i < count; ++i) {
    const Vec3d within{random.uniform(-0.5, 0.5), random.uniform(-0.5, 0.5),
                       random.uniform(-0.5, 0.5)};
    boulders.push_back({spacing * (cells[i].as<double>() + within), random.uniform(1, sizeRatio)});
    filled += std::pow(boulders.back().radius, 3);
  }
  const double scale = std::cbrt(solidFraction / filled);
  for (Boulder& boulder : boulders) boulder.radius *= scale;
  std::stable_sort(boulders.begin(), boulders.end(),
                   [](const Boulder& a, const Boulder& b) { return a.center.z < b.center.z; });
  return boulders;
}

// The pairs that would overlap if their radii were `growth` times as large.
BoulderPairs closeBoulders(const std::vector<Boulder>& boulders, double growth) {
  const int count = static_cast<int>(boulders.size());
  BallGrid grid({}, {2, 2, 2}, 2 / std::cbrt(count), 4 * count);
  BoulderPairs pairs;
  std::vector<int> lastMetBy(count, -1);
  for (int i = 0; i < count; ++i) {
    const auto [center, radius] = boulders[i];
    grid.anyNear(center, growth * radius, [&, a = boulders[i]](int j) {
      const Vec3d apart = a.center - boulders[j].center;
      const double reach = growth * (a.radius + boulders[j].radius);
      if (std::exchange(lastMetBy[j], i) != i && dot(apart, apart) < reach * reach)
        pairs.emplace_back(i, j);
      return false;
    });
    grid.insert(i, center, growth * radius);
  }
  return pairs;
}

void pushApart(std::vector<Boulder>& boulders, const BoulderPairs& pairs) {
  constexpr double overshoot = 1.3;  // as in successive over-relaxation
  for (const auto& [i, j] : pairs) {
    const Vec3d apart = boulders[i].center - boulders[j].center;
    const double reach = boulders[i].radius + boulders[j].radius;
    if (dot(apart, apart) >= reach * reach) continue;
    const Vec3d push = (overshoot / 2 * (reach / length(apart) - 1)) * apart;
    boulders[i].center += push;
    boulders[j].center -= push;
  }
  // Only the centres are confined, or the outer spheres would line up in a smooth shell.
  for (Boulder& boulder : boulders) {
    if (length(boulder.center) > 1) boulder.center = normalized(boulder.center);
  }
}

void trimOverlaps(std::vector<Boulder>& boulders) {
  for (const auto& [i, j] : closeBoulders(boulders, 1)) {
    const double distance = length(boulders[i].center - boulders[j].center);
    const double share = std::min(1.0, distance / (boulders[i].radius + boulders[j].radius));
    boulders[i].radius *= share;
    boulders[j].radius *= share;
  }
}

std::vector<Boulder> packBall(int count, double sizeRatio, Random& random) {
  std::vector<Boulder> boulders = strewBoulders(count, sizeRatio, random);
  for (const int sweeps : {1, 2, 4, 8, 12, 16}) {
    const BoulderPairs pairs = closeBoulders(boulders, 1.25);
    for (int sweep = 0; sweep < sweeps; ++sweep) pushApart(boulders, pairs);
  }
  trimOverlaps(boulders);
  return boulders;
}

// Packs a ball around the mesh, and keeps the boulders that lie deepest in the mesh. The recipe
// gets that ball's centre and radius.
std::vector<Boulder> packMesh(RubbleRecipe& recipe, const Wall& mesh, Random& random) {
  recipe.center = Region::inside(mesh).center;
  const Vec3d center = inMeshUnits(recipe.center, mesh);
  double reach = 0;
  for (const Vec3d& vertex : mesh.mesh->vertices())
    reach = std::max(reach, length(vertex - center));
  const double volume = volumeOf(*mesh.mesh).value_or(0);
  const double spacing = std::cbrt(volume / recipe.count);
  reach += spacing;
  recipe.radius = mesh.scale * reach;
  const double inBall = Shape<double>::sphere(reach).volume() / volume * recipe.count;
  if (!(inBall <= std::max(1e6, 20.0 * recipe.count) && inBall <= maxBodies))
    throw InputError("the mesh is too thin to pack with so much rubble; use a [[fill]]");
  requireHostRoom(static_cast<std::int64_t>(inBall), 400);

  const std::vector<Boulder> all = packBall(static_cast<int>(inBall), recipe.sizeRatio, random);
  std::vector<std::pair<double, int>> heights;  // over the surface, as far as that can matter
  for (const Boulder& boulder : all) {
    const Vec3d point = inMeshUnits(recipe.center + recipe.radius * boulder.center, mesh);
    const double distance = mesh.mesh->distanceTo(point, spacing);
    heights.emplace_back(mesh.mesh->encloses(point) ? -distance : distance, heights.size());
  }
  std::ranges::nth_element(heights, heights.begin() + recipe.count);
  heights.resize(recipe.count);
  std::ranges::sort(heights, {}, &std::pair<double, int>::second);
  std::vector<Boulder> kept;
  kept.reserve(heights.size());
  for (const auto& [height, index] : heights) kept.push_back(all[index]);
  return kept;
}

}  // namespace

void addRubble(World& world, RubbleRecipe recipe, std::uint64_t seed) {
  if (recipe.count == 0) return;
  Random random(seed);
  const std::vector<Boulder> boulders = recipe.mesh
                                            ? packMesh(recipe, *recipe.mesh, random)
                                            : packBall(recipe.count, recipe.sizeRatio, random);
  const auto shapeOf = [&](const Boulder& boulder) {
    return Shape<double>::sphere(recipe.radius * boulder.radius);
  };
  double volume = 0;
  Vec3d moment{};
  for (const Boulder& boulder : boulders) {
    volume += shapeOf(boulder).volume();
    moment += shapeOf(boulder).volume() * boulder.center;
  }
  // A ball is centred on its mass, and a mesh stays where it is.
  if (recipe.mesh) recipe.center += (recipe.radius / volume) * moment;
  const double density = recipe.mass ? *recipe.mass / volume : recipe.density;
  for (const Boulder& boulder : boulders) {
    const Vec3d offset = recipe.radius * (boulder.center - (1 / volume) * moment);
    world.add({.mass = density * shapeOf(boulder).volume(),
               .position = recipe.center + offset,
               .velocity = recipe.velocity + cross(recipe.angularVelocity, offset)},
              {.shape = shapeOf(boulder),
               .angularVelocity = recipe.angularVelocity,
               .orientation = random.orientation(),
               .material = recipe.material});
  }
}

}  // namespace lockstep
