#include "tests/support/overlap.hpp"

#include <algorithm>

#include "sim/scene/solids/region.hpp"

namespace lockstep::test {
namespace {

// The centre, and for a capsule or a box a lattice of points that takes in its corners.
std::vector<Vec3d> corePoints(const World& world, int body) {
  const RigidBody& rigidBody = world.rigidBodies[body];
  if (rigidBody.shape.kind() == ShapeKind::sphere) return {world.bodies[body].position};
  std::vector<Vec3d> points;
  for (int i = 0; i < 27; ++i) {
    const Vec3d own = Vec3<int>{i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1}.as<double>();
    points.push_back(
        world.bodies[body].position +
        rotated(componentProduct(own, rigidBody.shape.halfExtents), rigidBody.orientation));
  }
  return points;
}

}  // namespace

// A point within a box has no depth of its own, so boxes are probed in a slightly smaller copy.
bool anyBodiesOverlap(const World& world) {
  for (int i = 0; i < world.count(); ++i) {
    const Shape<double>& shape = world.rigidBodies[i].shape;
    const double slack = 1e-6 * shape.innerRadius();
    const std::vector<Vec3d> points = corePoints(world, i);
    for (const Wall& wall : world.walls) {
      for (const Vec3d point : points) {
        if (clearance(point, wall, shape.radius) < shape.radius - slack) return true;
      }
    }
    for (int j = 0; j < world.count(); ++j) {
      RigidBody other = world.rigidBodies[j];
      const Vec3d center = world.bodies[j].position;
      const double reach = shape.outerRadius() + other.shape.outerRadius();
      if (i == j || length(center - world.bodies[i].position) > reach) continue;
      other.shape.halfExtents = (1 - 1e-5) * other.shape.halfExtents;
      for (const Vec3d point : points) {
        if (clearance(point, other.shape, center, other.orientation, world.compounds, HUGE_VAL) <=
            std::max(0.0, shape.radius - slack))
          return true;
      }
    }
  }
  return false;
}

}  // namespace lockstep::test
