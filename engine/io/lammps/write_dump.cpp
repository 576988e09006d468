// A LAMMPS text dump, with the column names that OVITO knows. That format holds only particles, so
// the force chains go beside it as a "dump local", and the other surfaces as STL.
#include <fmt/compile.h>

#include <bit>

#include "engine/io/file/files.hpp"
#include "engine/io/snapshot_formats.hpp"
#include "engine/io/visual/force_chains.hpp"
#include "engine/io/visual/surfaces.hpp"

namespace lockstep {
namespace {

class DumpText {
 public:
  // Readers skip the rest of the line that announces the atoms, so the run mark goes there.
  DumpText(std::ostream& out, const Snapshot& snapshot, std::string_view items, std::size_t count,
           std::string_view columns)
      : out_(out) {
    const World& world = snapshot.world;
    Box3d box = boundingBoxOf(world);
    Vec3d period = world.periodic.period;
    if (const double side = snapshot.unmodelled.periodicBox; side > 0)
      box = {{}, period = {side, side, side}};
    const auto sides = [](double size) { return size > 0 ? "pp" : "ff"; };
    out << fmt::format("ITEM: TIME\n{}\nITEM: TIMESTEP\n{}\nITEM: NUMBER OF {}{}\n{}\n", world.time,
                       snapshot.progress.steps, items,
                       items == "ATOMS" ? " # " + textOf(snapshot.mark) : "", count)
        << fmt::format("ITEM: BOX BOUNDS {} {} {}\n{} {}\n{} {}\n{} {}\nITEM: {} {}\n",
                       sides(period.x), sides(period.y), sides(period.z), box.low.x, box.high.x,
                       box.low.y, box.high.y, box.low.z, box.high.z, items, columns);
  }

  void put(auto... values) {
    (fmt::format_to(fmt::appender(text_), FMT_COMPILE("{} "), values), ...);
  }
  void putSingle(Vec3d vector) {
    const Vec3<float> v = vector.as<float>();
    put(v.x, v.y, v.z);
  }
  void endRow() {
    text_[text_.size() - 1] = '\n';
    if (text_.size() >= writeBufferBytes) finish();
  }
  void finish() { drain(text_, out_); }

 private:
  std::ostream& out_;
  fmt::memory_buffer text_;
};

// OVITO draws a ball for every particle. For each compound, this is one that hides inside it, or a
// small one if its centre is outside.
std::vector<double> hiddenRadiiOf(const Compounds& compounds) {
  std::vector<double> radii;
  for (const auto& compound : compounds) {
    double& radius = radii.emplace_back(0.01);
    for (const ConvexPart& part : compound->parts)
      radius = std::max(radius, -0.9 * part.clearance({}));
  }
  return radii;
}

// OVITO takes a capsule as its radius and the length of its cylinder.
Vec3d asphericalShapeOf(const Shape<double>& shape) {
  if (shape.kind() == ShapeKind::box) return shape.halfExtents;
  if (shape.kind() != ShapeKind::capsule) return {};
  return {shape.radius, shape.radius, 2 * shape.halfExtents.z};
}

// LAMMPS's types are materials, from 1. OVITO also sets shapes by type, so each shape has its own.
std::size_t dumpTypeOf(const World& world, int body) {
  if (!world.isRigid()) return typeOf(world.bodies[body]) + 1;
  const RigidBody& solid = world.rigidBodies[body];
  return shapeNumberOf(solid.shape, world.compounds) * world.materialCount() + solid.material + 1;
}

void writeDumpAtoms(std::ostream& out, const Snapshot& snapshot) {
  const World& world = snapshot.world;
  const bool withShapes = std::ranges::any_of(world.rigidBodies, [](const RigidBody& each) {
    return each.shape.kind() != ShapeKind::sphere;
  });
  std::string columns = "id type x y z vx vy vz mass";
  if (world.isOfSolids())
    columns += " radius omegax omegay omegaz quatw quati quatj quatk material";
  if (withShapes) columns += " element AsphericalShape.X AsphericalShape.Y AsphericalShape.Z";
  const std::vector<double> hiddenRadii = hiddenRadiiOf(world.compounds);

  DumpText text(out, snapshot, "ATOMS", world.bodies.size(), columns);
  for (int i = 0; i < world.count() && out; ++i) {
    const Body& body = world.bodies[i];
    text.put(body.id, dumpTypeOf(world, i), body.position.x, body.position.y, body.position.z);
    text.putSingle(body.velocity);
    text.put(body.mass);
    if (world.isRigid()) {
      const RigidBody& solid = world.rigidBodies[i];
      const Shape<double>& shape = solid.shape;
      text.put(shape.isCompound() ? shape.outer * hiddenRadii[shape.compound] : shape.radius);
      text.putSingle(solid.angularVelocity);
      text.put(static_cast<float>(solid.orientation.w));
      text.putSingle(solid.orientation.xyz());
      text.put(solid.material);
      if (withShapes) {
        const std::string_view name = shapeNames.at(shapeNumberOf(shape, world.compounds));
        text.put(solid.material == 0 ? std::string(name)
                                     : fmt::format("{}_{}", name, solid.material));
        text.putSingle(asphericalShapeOf(shape));
      }
    }
    text.endRow();
  }
  text.finish();
}

// A bond's cross-section grows with its force, until it is as wide as the smaller body.
void writeDumpBonds(std::ostream& out, const Snapshot& snapshot) {
  const World& world = snapshot.world;
  const auto forEachBond = [&](auto visit) {
    forEachChainLink(world, [&](const CachedContact& link, double force) {
      if (link.partner < world.count()) visit(link.body, link.partner, force);
    });
  };
  std::size_t count = 0;
  double sum = 0;
  forEachBond([&](int /*body*/, int /*partner*/, double force) {
    ++count;
    sum += force;
  });
  DumpText text(out, snapshot, "ENTRIES", count,
                "ParticleIdentifiers.1 ParticleIdentifiers.2 normal_force Width");
  forEachBond([&](int body, int partner, double force) {
    const double radius = std::min(world.rigidBodies[body].shape.innerRadius(),
                                   world.rigidBodies[partner].shape.innerRadius());
    const double overMean = force * static_cast<double>(count) / sum;
    text.put(world.bodies[body].id, world.bodies[partner].id, force,
             static_cast<float>(radius * std::min(0.4 * std::sqrt(overMean), 2.0)));
    text.endRow();
  });
  text.finish();
}

// Binary STL: a title, a count, and for each triangle its normal and corners.
void writeDumpSurfaces(std::ostream& out, const World& world) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::size_t titleBytes = 80;
  std::string bytes = fmt::format("{:{}}", "Lockstep: walls, hulls and compounds", titleBytes + 4);
  std::uint32_t count = 0;
  const auto addTriangle = [&](Vec3d a, Vec3d b, Vec3d c) {
    const Vec3d area = cross(b - a, c - a);
    for (const Vec3d& v : {area == Vec3d{} ? area : normalized(area), a, b, c}) {
      const auto single = std::bit_cast<std::array<char, 12>>(v.as<float>());
      bytes.append(single.data(), single.size());
    }
    bytes.append(2, '\0');
    ++count;
    if (bytes.size() >= writeBufferBytes) drain(bytes, out);
  };
  const auto addSurface = [&](const Polygons& surface) {
    const std::vector<Vec3d>& at = surface.vertices;
    surface.forEachFace([&](std::span<const int> face) {
      for (std::size_t i = 2; i < face.size(); ++i)
        addTriangle(at[face[0]], at[face[i - 1]], at[face[i]]);
    });
  };
  for (const Polygons& surface : wallSurfacesOf(world)) addSurface(surface);
  for (int body = 0; body < world.count(); ++body) {
    if (!world.rigidBodies[body].shape.isCompound()) continue;
    for (const ConvexPart& part : placedPartsOf(world, body)) addSurface(polygonsOf(part));
  }
  // OVITO refuses a file with no triangles, and so its whole series.
  if (count == 0) addTriangle({}, {}, {});
  drain(bytes, out);
  const auto counted = std::bit_cast<std::array<char, sizeof count>>(count);
  out.seekp(titleBytes).write(counted.data(), counted.size());
}

}  // namespace

std::vector<std::filesystem::path> filesOfDump(const std::filesystem::path& path) {
  return {path, path.string() + ".bonds", path.string() + ".stl"};
}

std::vector<std::string> writeDump(const std::filesystem::path& path, const Snapshot& snapshot) {
  const std::vector<std::filesystem::path> files = filesOfDump(path);
  PartialFile atoms(path);
  atoms.write([&](std::ostream& out) { writeDumpAtoms(out, snapshot); });
  if (snapshot.world.isOfSolids()) {
    PartialFile bonds(files[1]);
    bonds.write([&](std::ostream& out) { writeDumpBonds(out, snapshot); });
    replaceFile(files[2], [&](std::ostream& out) { writeDumpSurfaces(out, snapshot.world); });
    bonds.commit();
  } else {
    // They would pass for this dump's.
    std::filesystem::remove(files[1]);
    std::filesystem::remove(files[2]);
  }
  atoms.commit();
  return {};
}

}  // namespace lockstep
