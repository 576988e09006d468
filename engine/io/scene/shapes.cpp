// The keys that give a hull, a compound or a mesh its geometry.
#include <fmt/format.h>

#include <algorithm>

#include "engine/io/scene/tables.hpp"
#include "sim/scene/shapes/convex_hull.hpp"

namespace lockstep {
namespace {

ConvexPart readHullPart(const Section& section, const SceneContext& context) {
  const std::string_view source = section.oneOf({"points", "file"});
  if (source.empty()) section.lacks("points or a file");
  std::vector<Vec3d> points;
  if (source == "points") {
    points = section.vectors("points");
  } else {
    const std::filesystem::path path = fileNamedBy(section, context);
    points = madeFrom(section, source, [&] { return readMeshVertices(path); });
  }
  const double scale = readScale(section);
  for (Vec3d& point : points) point = scale * point;
  return madeFrom(section, source, [&] { return convexHullOf(points); });
}

// Its keys tell its shape, unless it names one.
std::string shapeOfPart(const TomlValue& table) {
  const auto has = [&](std::string_view key) { return table.find(key) != nullptr; };
  if (const TomlValue* named = table.find("shape")) {
    if (std::ranges::count(Keys{"sphere", "capsule", "box", "hull"}, named->text) == 0)
      named->fail(R"(shape must be "sphere", "capsule", "box" or "hull")");
    return named->text;
  }
  if (has("points") || has("file")) return "hull";
  if (has("half_extents")) return "box";
  return has("half_length") ? "capsule" : "sphere";
}

ConvexPart readPart(const TomlValue& table, const SceneContext& context) {
  const std::string shape = shapeOfPart(table);
  Keys keys{"shape", "position", "orientation", "rotation"};
  const Keys own = shape == "hull"  ? Keys{"points", "file", "scale"}
                   : shape == "box" ? Keys{"half_extents"}
                                    : Keys{"radius", "half_length"};
  keys.insert(keys.end(), own.begin(), own.end());
  const Section part(table, "a part", keys);
  part.require(shape != "sphere" || !part.has("half_length"), "half_length", "go with a capsule");
  if (shape == "box" && !part.has("half_extents")) part.lacks("half_extents");
  if (shape != "hull") {
    const ShapeKind kind = shape == "box"       ? ShapeKind::box
                           : shape == "capsule" ? ShapeKind::capsule
                                                : ShapeKind::sphere;
    return partOf(readRoundedBox(part, kind), part.vector("position", Vec3d{}), part.orientation());
  }
  ConvexPart hull = readHullPart(part, context);
  const Vec3d center = momentsOf(hull).centroid();
  const Vec3d position = part.vector("position", center);
  for (Vec3d& vertex : hull.vertices)
    vertex = position + rotated(vertex - center, part.orientation());
  return hull;
}

std::vector<ConvexPart> readListedParts(const Section& section, const SceneContext& context) {
  const TomlValue& list = section.get("parts");
  section.require(list.type == TomlValue::Type::list && !list.items.empty(), "parts",
                  "be a list of shapes, such as [{ radius = 1, position = [0, 0, 0] }]");
  std::vector<ConvexPart> parts;
  for (const TomlValue& item : list.items) parts.push_back(readPart(item, context));
  return parts;
}

std::vector<ConvexPart> readClump(const Section& section, SceneContext& context) {
  const Packing packing = loadPacking(section, context);
  section.require(packing.hasRadii, "file", "have a column radius or diameter");
  std::vector<ConvexPart> parts;
  for (int i = 0; i < packing.world.count(); ++i) {
    const RigidBody& solid = packing.world.rigidBodies[i];
    section.require(!solid.shape.isCompound(), "file", "hold no hulls or compounds");
    parts.push_back(partOf(solid.shape, packing.world.bodies[i].position, solid.orientation));
  }
  return parts;
}

TriangleSoup readListedTriangles(const Section& section) {
  if (!section.has("triangles")) section.lacks("triangles, to go with its vertices");
  TriangleSoup soup{section.vectors("vertices")};
  const auto count = static_cast<double>(soup.vertices.size());
  for (const Vec3d& corners : section.vectors("triangles")) {
    const auto isIndex = [&](double v) { return v >= 0 && v < count && v == std::floor(v); };
    section.require(isIndex(corners.x) && isIndex(corners.y) && isIndex(corners.z), "triangles",
                    fmt::format("hold the numbers of vertices, from 0 to {}", count - 1));
    soup.triangles.push_back(corners.as<int>());
  }
  return soup;
}

int readSegments(const Section& section) {
  return section.has("segments") ? section.whole("segments", 3, 1 << 16) : 64;
}

Screw readScrew(const Section& mesh) {
  const Section section = mesh.inner("screw", {"radius", "inner_radius", "pitch", "length"});
  const Screw screw{section.positive("radius"), section.notNegative("inner_radius", 0),
                    section.number("pitch"), section.positive("length"), readSegments(mesh)};
  section.require(screw.innerRadius < screw.radius, "inner_radius", "be less than the radius");
  section.require(screw.pitch != 0, "pitch", "not be zero");
  return screw;
}

MeshFile readSurface(const Section& section, SceneContext& context) {
  const std::string_view source = section.oneOf({"file", "vertices", "profile", "screw"});
  if (source.empty()) section.lacks("a file, or vertices and triangles, a profile or a screw");
  section.require(!section.has("triangles") || source == "vertices", "triangles",
                  "go with vertices");
  section.require(!section.has("segments") || source == "profile" || source == "screw", "segments",
                  "go with a profile or a screw");
  if (source == "vertices") {
    const TriangleSoup soup = readListedTriangles(section);
    return {madeFrom(section, source, [&] { return meshFrom(soup); })};
  }
  if (source == "profile") {
    const std::vector<ProfilePoint<double>> profile = readProfile(section);
    const int segments = readSegments(section);
    return {
        madeFrom(section, source, [&] { return meshFrom(revolvedSurface(profile, segments)); })};
  }
  if (source == "screw") {
    const Screw screw = readScrew(section);
    return {madeFrom(section, source, [&] { return meshFrom(screwSurface(screw)); })};
  }
  // Copies of one file share their triangles.
  const std::filesystem::path path = fileNamedBy(section, context);
  MeshFile& known = context.meshFiles[path];
  if (!known.surface.mesh) known = madeFrom(section, source, [&] { return readMeshFile(path); });
  return known;
}

}  // namespace

double readScale(const Section& section) {
  const double scale = section.positive("scale", 1);
  section.require(scale >= 1e-30 && scale <= 1e30, "scale", "be from 1e-30 to 1e30");
  return scale;
}

Shape<double> readRoundedBox(const Section& section, ShapeKind kind) {
  if (kind == ShapeKind::box) return Shape<double>::box(section.extents("half_extents"));
  const double radius = section.positive("radius");
  if (kind == ShapeKind::sphere) return Shape<double>::sphere(radius);
  return Shape<double>::capsule(radius, section.positive("half_length"));
}

AddedCompound readHull(const Section& section, SceneContext& context) {
  const ConvexPart hull = readHullPart(section, context);
  return madeFrom(section, section.oneOf({"points", "file"}),
                  [&] { return addCompound(context.setting.compounds, {hull}); });
}

AddedCompound readCompound(const Section& section, SceneContext& context) {
  const std::string_view source = section.oneOf({"parts", "file"});
  if (source.empty()) section.lacks("parts, or a file of spheres");
  std::vector<ConvexPart> parts =
      source == "parts" ? readListedParts(section, context) : readClump(section, context);
  const double scale = readScale(section);
  for (ConvexPart& part : parts) {
    for (Vec3d& vertex : part.vertices) vertex = scale * vertex;
    part.radius *= scale;
  }
  return madeFrom(section, source,
                  [&] { return addCompound(context.setting.compounds, std::move(parts)); });
}

Wall readPlacedMesh(const Section& section, SceneContext& context) {
  const auto [surface, origin] = readSurface(section, context);
  const double scale = readScale(section);
  Wall wall{
      .point = section.vector("position", Vec3d{}) + rotated(scale * origin, section.orientation()),
      .kind = WallKind::mesh,
      .mesh = surface.mesh,
      .orientation = section.orientation(),
      .scale = surface.scale * scale};
  if (!std::isnormal(wall.scale * wall.scale)) section.lacks("a more moderate size");
  return wall;
}

}  // namespace lockstep
