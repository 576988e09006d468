#include "engine/io/visual/surfaces.hpp"

#include <numeric>

#include "sim/collision/geometry.hpp"
#include "sim/scene/shapes/meshes.hpp"

namespace lockstep {
namespace {

constexpr std::array vectorComponents{&Vec3d::x, &Vec3d::y, &Vec3d::z};

// Two poles, with rings of vertices between them.
Polygons roundPolygonsOf(const ConvexPart& part) {
  constexpr int segments = 12;
  constexpr int ringsInCap = 3;
  const Vec3d bottom = part.vertices.front();
  const Vec3d top = part.vertices.back();
  const bool isSphere = bottom == top;
  const Vec3d axis = isSphere ? Vec3d{0, 0, 1} : normalized(top - bottom);
  const Vec3d first = narrow::perpendicularTo(axis);
  const Vec3d second = cross(axis, first);

  Polygons result;
  const auto addRing = [&](Vec3d center, int latitude) {
    const double rise = std::numbers::pi / 2 * latitude / ringsInCap;
    for (int i = 0; i < segments; ++i) {
      const double turn = 2 * std::numbers::pi * i / segments;
      const Vec3d outward = std::cos(turn) * first + std::sin(turn) * second;
      result.vertices.push_back(center +
                                part.radius * (std::cos(rise) * outward + std::sin(rise) * axis));
    }
  };
  for (int latitude = 1 - ringsInCap; latitude <= 0; ++latitude) addRing(bottom, latitude);
  for (int latitude = isSphere ? 1 : 0; latitude < ringsInCap; ++latitude) addRing(top, latitude);
  const auto pole = static_cast<int>(result.vertices.size());
  result.vertices.push_back(bottom - part.radius * axis);
  result.vertices.push_back(top + part.radius * axis);

  const int lastRing = pole - segments;
  for (int i = 0; i < segments; ++i) {
    const int next = (i + 1) % segments;
    result.addFace(std::array{pole, next, i});
    for (int ring = 0; ring < lastRing; ring += segments)
      result.addFace(
          std::array{ring + i, ring + next, ring + segments + next, ring + segments + i});
    result.addFace(std::array{lastRing + i, lastRing + next, pole + 1});
  }
  return result;
}

struct KeptHalfSpace {
  Vec3d point;
  Vec3d inward;
};

// Sutherland and Hodgman's clipping.
std::vector<Vec3d> clippedOutline(const std::vector<Vec3d>& outline, const KeptHalfSpace& kept,
                                  double tolerance) {
  const auto heightOf = [&](Vec3d v) { return dot(v - kept.point, kept.inward); };
  std::vector<Vec3d> result;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Vec3d from = outline[i];
    const Vec3d to = outline[(i + 1) % outline.size()];
    const double before = heightOf(from);
    const double after = heightOf(to);
    if (before >= -tolerance) result.push_back(from);
    if (std::min(before, after) < -tolerance && std::max(before, after) > tolerance)
      result.push_back(from + before / (before - after) * (to - from));
  }
  return result;
}

Polygons planePolygonOf(const Wall& plane, const std::vector<KeptHalfSpace>& limits,
                        const Box3d& bodies) {
  const Vec3d middle = bodies.middle();
  double reach = 0;
  for (const auto& [point, inward] : limits)
    reach = std::max(reach, std::abs(dot(middle - point, inward)));
  reach += length(bodies.high - middle);
  const Vec3d center = middle - dot(middle - plane.point, plane.axis) * plane.axis;
  const Vec3d first = reach * narrow::perpendicularTo(plane.axis);
  const Vec3d second = cross(plane.axis, first);
  Polygons result{{center - first - second, center + first - second, center + first + second,
                   center - first + second}};
  for (const KeptHalfSpace& limit : limits)
    result.vertices = clippedOutline(result.vertices, limit, 1e-9 * (reach + length(center)));
  if (result.vertices.size() < 3) return {};
  std::vector<int> face(result.vertices.size());
  std::iota(face.begin(), face.end(), 0);
  result.addFace(face);
  return result;
}

template <class Place>
Polygons placedTriangles(std::span<const Vec3d> vertices, std::span<const Triangle> triangles,
                         Place place) {
  Polygons result;
  for (const Vec3d& vertex : vertices) result.vertices.push_back(place(vertex));
  for (const Triangle& each : triangles) result.addFace(std::array{each.x, each.y, each.z});
  return result;
}

}  // namespace

std::size_t shapeNumberOf(const Shape<double>& shape, const Compounds& compounds) {
  const auto numberOf = [](std::string_view name) {
    return static_cast<std::size_t>(std::ranges::find(shapeNames, name) - shapeNames.begin());
  };
  if (shape.isPoint()) return numberOf("point");
  if (!shape.isCompound()) return static_cast<std::size_t>(shape.kind());
  const std::vector<ConvexPart>& parts = compounds[shape.compound]->parts;
  return numberOf(parts.size() == 1 && !parts.front().faces.empty() ? "hull" : "compound");
}

std::vector<ConvexPart> placedPartsOf(const World& world, int body) {
  const RigidBody& solid = world.rigidBodies[body];
  const Vec3d position = world.bodies[body].position;
  if (!solid.shape.isCompound()) return {partOf(solid.shape, position, solid.orientation)};
  std::vector<ConvexPart> parts = world.compounds[solid.shape.compound]->parts;
  for (ConvexPart& part : parts) {
    part.radius *= solid.shape.outer;
    for (Vec3d& vertex : part.vertices)
      vertex = position + rotated(solid.shape.outer * vertex, solid.orientation);
  }
  return parts;
}

Polygons polygonsOf(const ConvexPart& part) {
  if (part.faces.empty()) return roundPolygonsOf(part);
  Polygons result{part.vertices};
  for (const std::vector<int>& face : part.faces) result.addFace(face);
  return result;
}

Box3d boundingBoxOf(const World& world) {
  Box3d box = world.bodies.empty() ? Box3d::around({}, 0) : Box3d{};
  for (int i = 0; i < world.count(); ++i)
    box.add(world.bodies[i].position,
            world.isRigid() ? world.rigidBodies[i].shape.outerRadius() : 0);
  const double size = length(box.sides());
  box = world.periodic.fitted(box);
  for (const auto axis : vectorComponents) {
    if (box.low.*axis == box.high.*axis) {
      box.low.*axis -= size > 0 ? size / 2 : 1;
      box.high.*axis += size > 0 ? size / 2 : 1;
    }
  }
  return box;
}

std::vector<Polygons> wallSurfacesOf(const World& world) {
  const Box3d bodies = boundingBoxOf(world);
  std::vector<KeptHalfSpace> limits;
  for (int axis = 0; axis < 3; ++axis) {
    if (world.periodic.period.*vectorComponents.at(axis) == 0) continue;
    limits.push_back({bodies.low, unitVector<double>(axis)});
    limits.push_back({bodies.high, -unitVector<double>(axis)});
  }
  std::vector<Wall> walls = world.walls;
  for (Wall& wall : walls) {
    moveHome(wall, wall.motion.at(world.motionTime));
    if (world.motionTime >= wall.until) wall.kind = WallKind::anchor;
    if (wall.kind == WallKind::plane) limits.push_back({wall.point, wall.axis});
  }

  std::vector<Polygons> surfaces;
  for (const Wall& wall : walls) {
    Polygons& surface = surfaces.emplace_back();
    if (wall.kind == WallKind::plane) {
      surface = planePolygonOf(wall, limits, bodies);
    } else if (wall.kind == WallKind::mesh) {
      surface = placedTriangles(wall.mesh->vertices(), wall.mesh->triangles(), [&](Vec3d v) {
        return wall.point + rotated(wall.scale * v, wall.orientation);
      });
    } else if (wall.kind == WallKind::vessel) {
      constexpr int segments = 64;
      const TriangleSoup soup = revolvedSurface(wall.profile, segments);
      const Vec3d first = narrow::perpendicularTo(wall.axis);
      surface = placedTriangles(soup.vertices, soup.triangles, [&](Vec3d v) {
        return wall.point + v.x * first + v.y * cross(wall.axis, first) + v.z * wall.axis;
      });
    }
  }
  return surfaces;
}

}  // namespace lockstep
