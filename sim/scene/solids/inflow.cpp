#include "sim/scene/solids/inflow.hpp"

#include <algorithm>
#include <bit>

#include "sim/scene/random.hpp"
#include "sim/scene/solids/free_place.hpp"
#include "sim/scene/solids/region.hpp"

namespace lockstep {
namespace {

// The walls that are there at a time, where they then are.
std::vector<Wall> wallsAt(const World& world, double time) {
  std::vector<Wall> walls;
  for (const Wall& wall : world.walls) {
    if (time >= wall.until) continue;
    moveHome(walls.emplace_back(wall), wall.motion.at(time));
  }
  return walls;
}

}  // namespace

std::int64_t grainsDue(const Inlet& inlet, double time) {
  if (time < inlet.start) return 0;
  // The clock is a sum of steps, whose rounding must not decide about a grain.
  constexpr double rounding = 1e-6;
  const double byRate = std::floor(inlet.rate * (time - inlet.start) + rounding) + 1;
  const double inAll = std::ceil(inlet.rate * (inlet.until - inlet.start) - rounding);
  return static_cast<std::int64_t>(std::min({byRate, inAll, inlet.count, 0x1p60}));
}

double refillTimeOf(const Inlet& inlet) {
  constexpr double share = 0.03;
  return share * inlet.zone.volume() /
         (inlet.rate * Shape<double>::sphere(inlet.grains.largestRadius).volume());
}

std::vector<NewBody> newGrains(Inlet& inlet, double time, const World& world,
                               std::vector<PlacedSolid> near) {
  constexpr int mostAttempts = 300;
  const std::int64_t due = grainsDue(inlet, time);
  const Region region{inlet.zone};
  const std::vector<Wall> walls = wallsAt(world, time);
  const GrainMix& mix = inlet.grains;
  const double fitting = region.volume() / Shape<double>::sphere(mix.smallestRadius).volume();
  const double expected = std::min({static_cast<double>(due - inlet.added), fitting, 1e8});
  BallGrid grid(region.center, region.worldHalfExtents(), 2 * mix.largestRadius,
                static_cast<int>(expected) + static_cast<int>(near.size()));
  for (int i = 0; i < std::ssize(near); ++i)
    grid.insert(i, near[i].position, near[i].shape.outerRadius());

  const auto seed = static_cast<std::uint64_t>(inlet.seed);
  Random random(seed ^ std::bit_cast<std::uint64_t>(time));
  std::vector<NewBody> grains;
  for (; inlet.added < due; ++inlet.added) {
    // A grain keeps its size while it waits, or crowding would favour the small ones.
    const Shape<double> shape =
        mix.grain(inlet.added, Random(seed + seedStride * static_cast<std::uint64_t>(inlet.added))
                                   .uniform(mix.smallestRadius, mix.largestRadius));
    const double radius = shape.outerRadius();
    const std::optional<Vec3d> found =
        findFreePlace(radius, region, grid, walls, mostAttempts, random, [&](int i, Vec3d point) {
          return clearance(point, near[i].shape, near[i].position, near[i].orientation,
                           world.compounds, radius);
        });
    if (!found) break;
    const Quaternion<double> orientation = random.orientation();
    grid.insert(static_cast<int>(near.size()), *found, radius);
    near.push_back({.position = *found, .orientation = orientation, .shape = shape});
    grains.push_back({{.mass = mix.density * shape.volume(),
                       .position = *found,
                       .velocity = inlet.velocity,
                       .component = Component::solid},
                      {.shape = shape, .orientation = orientation, .material = mix.material}});
  }
  return grains;
}

}  // namespace lockstep
