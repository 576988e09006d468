#include "sim/scene/solids/jamming.hpp"

#include "sim/scene/solids/ball_grid.hpp"

namespace lockstep {

double scaleToUnjam(std::span<const NewBody> solids, const PeriodicBox& box) {
  constexpr double loosestJam = 0.55;
  // A run leaves overlaps of up to 1% of a radius, so its own packings have them.
  constexpr double tolerated = 0.995;
  const double room = box.period.x * box.period.y * box.period.z;
  double volume = 0;
  double largest = 0;
  for (const NewBody& solid : solids) {
    volume += solid.rigidBody.shape.volume();
    largest = std::max(largest, solid.rigidBody.shape.outerRadius());
  }
  if (room == 0 || volume < loosestJam * room) return 1;

  const int count = static_cast<int>(solids.size());
  BallGrid grid(addScaled(box.low, 0.5, box.period),
                0.5 * box.period + Vec3d{largest, largest, largest}, std::cbrt(room / count),
                count);
  double scale = 1;
  for (int i = 0; i < count && scale > 0; ++i) {
    const Shape<double>& shape = solids[i].rigidBody.shape;
    if (shape.kind() != ShapeKind::sphere) continue;
    const Vec3d center = box.wrapped(solids[i].body.position);
    box.forEachImage(center, shape.radius + largest, [&](Vec3d shift) {
      grid.anyNear(center + shift, scale * shape.radius, [&](int other) {
        const double distance = length(box.shortest(center - solids[other].body.position));
        scale = std::min(scale, distance / (shape.radius + solids[other].rigidBody.shape.radius));
        return false;
      });
    });
    grid.insert(i, center, scale * shape.radius);
  }
  return scale < tolerated ? scale : 1;
}

}  // namespace lockstep
