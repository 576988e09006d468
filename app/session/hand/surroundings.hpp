// What the window's Edit page shows of a world of solids, beside its bodies.
#pragma once

#include "sim/core/world.hpp"

namespace lockstep {

struct Surroundings {
  static constexpr std::size_t mostListed = 200;

  struct ListedWall {
    int index;
    WallKind kind;
    std::string name;
    Vec3d point;
    Vec3d axis;
    int material;
  };

  Vec3d field;
  std::vector<Surface<double>> materials;
  std::vector<ListedWall> walls;  // without ropes' anchors, and those that an edit has removed

  explicit Surroundings(const World& world) : field(world.field) {
    for (int i = 0; i < world.materialCount() && materials.size() < mostListed; ++i)
      materials.push_back(world.material(i).surface);
    for (int i = 0; i < std::ssize(world.walls) && walls.size() < mostListed; ++i) {
      const Wall& wall = world.walls[i];
      if (wall.kind != WallKind::anchor && wall.until > 0)
        walls.push_back({i, wall.kind, wall.name, wall.point, wall.axis, wall.material});
    }
  }

  [[nodiscard]] const ListedWall* wall(std::optional<int> index) const {
    const auto found = std::ranges::find(walls, index.value_or(-1), &ListedWall::index);
    return found != walls.end() ? &*found : nullptr;
  }
};

}  // namespace lockstep
