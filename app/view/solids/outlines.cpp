#include "app/view/solids/outlines.hpp"

#include <glm/gtc/constants.hpp>

#include <array>

#include "app/view/camera/coordinates.hpp"
#include "app/view/camera/landmarks.hpp"

namespace lockstep {
namespace {

// Pairs of points on the cube from −1 to 1.
using UnitLines = std::vector<Vec3d>;

void addCubeEdges(UnitLines& lines, int axis) {
  for (const double u : {-1.0, 1.0}) {
    for (const double v : {-1.0, 1.0}) {
      const Vec3d middle =
          u * unitVector<double>((axis + 1) % 3) + v * unitVector<double>((axis + 2) % 3);
      lines.push_back(middle - unitVector<double>(axis));
      lines.push_back(middle + unitVector<double>(axis));
    }
  }
}

// It has gaps, since its pieces are too short to be dashed.
void addCircle(UnitLines& lines, int axis, double height) {
  constexpr int dashes = 40;
  for (int dash = 0; dash < dashes; ++dash) {
    for (const double end : {0.0, 0.56}) {
      const double angle = glm::two_pi<double>() * (dash + end) / dashes;
      lines.push_back(std::cos(angle) * unitVector<double>((axis + 1) % 3) +
                      std::sin(angle) * unitVector<double>((axis + 2) % 3) +
                      height * unitVector<double>(axis));
    }
  }
}

UnitLines linesOf(ZoneKind kind) {
  UnitLines lines;
  switch (kind) {
    case ZoneKind::box:
      for (const int axis : {0, 1, 2}) addCubeEdges(lines, axis);
      break;
    case ZoneKind::ball:
      for (const int axis : {0, 1, 2}) addCircle(lines, axis, 0);
      break;
    case ZoneKind::cylinder:
      for (const double height : {-1.0, 1.0}) addCircle(lines, 2, height);
      break;
    case ZoneKind::halfSpace:
      addCircle(lines, 2, 0);
  }
  return lines;
}

std::vector<glm::vec3> placedIn(const Zone& zone, const UnitLines& lines,
                                const DisplayMapping& mapping) {
  std::vector<glm::vec3> ends;
  for (const Vec3d& end : lines) {
    const Vec3d offset = rotated(componentProduct(end, zone.halfExtents), zone.orientation);
    ends.push_back(displayed(zone.center + offset, mapping));
  }
  return ends;
}

// A plane is marked by a ring, where it comes nearest to the middle of the picture.
render::Outline outlineOf(Zone zone, glm::vec3 color, const DisplayMapping& mapping) {
  if (zone.kind == ZoneKind::halfSpace) {
    const Vec3d middle = zone.toOwnAxes(mapping.origin);
    zone.center += rotated(Vec3d{middle.x, middle.y, 0}, zone.orientation);
    zone.halfExtents = (0.5 / mapping.scale) * Vec3d{1, 1, 0};
  }
  return {placedIn(zone, linesOf(zone.kind), mapping), {color, 0.45F}, zone.kind == ZoneKind::box};
}

}  // namespace

render::Outline periodOutline(const World& world, const DisplayMapping& mapping) {
  render::Outline outline{{}, {0.72F, 0.76F, 0.95F, 0.5F}, true};
  if (!world.periodic.repeats()) return outline;
  const Box3d box = world.periodic.fitted(boundsOf(world));
  const Vec3d period = world.periodic.period;
  const std::array repeats{period.x > 0, period.y > 0, period.z > 0};
  UnitLines lines;
  for (const int axis : {0, 1, 2}) {
    if (repeats.at((axis + 1) % 3) || repeats.at((axis + 2) % 3)) addCubeEdges(lines, axis);
  }
  outline.ends =
      placedIn({.center = box.middle(), .halfExtents = 0.5 * box.sides()}, lines, mapping);
  return outline;
}

std::vector<render::Outline> portalOutlines(const World& world, double time,
                                            const DisplayMapping& mapping) {
  constexpr glm::vec3 green{0.45F, 0.85F, 0.62F};
  constexpr glm::vec3 red{1.0F, 0.52F, 0.46F};
  std::vector<render::Outline> outlines;
  for (const Inlet& inlet : world.inlets) {
    if (time < inlet.until && static_cast<double>(inlet.added) < inlet.count)
      outlines.push_back(outlineOf(inlet.zone, green, mapping));
  }
  for (const Outlet& outlet : world.outlets) {
    if (time < outlet.until) outlines.push_back(outlineOf(outlet.zone, red, mapping));
  }
  return outlines;
}

}  // namespace lockstep
