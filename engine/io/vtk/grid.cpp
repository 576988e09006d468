#include "engine/io/vtk/grid.hpp"

#include "engine/io/visual/force_chains.hpp"
#include "engine/io/visual/surfaces.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

// VTK's numbers.
enum class VtkCell : std::uint8_t { vertex = 1, line = 3, triangle = 5, polygon = 7, quad = 9 };
// What a cell shows, for the user to filter by.
enum class GridPart : std::uint8_t { center, shape, wall, chain, rope };

template <class Number>
void appendComponents(std::vector<Number>& array, Vec3d v) {
  for (const double each : {v.x, v.y, v.z}) array.push_back(static_cast<Number>(each));
}

class VtkGridBuilder {
 public:
  explicit VtkGridBuilder(const World& world) : world_(world), ofSolids_(world.isOfSolids()) {
    for (int body = 0; body < world.count(); ++body) {
      const bool isRound = ofSolids_ && shapeOf(body).kind() == ShapeKind::sphere;
      addPointOn(body, world.bodies[body].position, isRound ? shapeOf(body).radius : 0);
      masses_.back() = world.bodies[body].mass;
      addCell(GridPart::center, std::array{body});
    }
    if (!ofSolids_) return;
    for (int body = 0; body < world.count(); ++body) addShape(body);
    addWalls();
    forEachChainLink(world, [&](const CachedContact& link, double force) { addLink(link, force); });
    for (const Joint& joint : world.joints) addRope(joint);
  }

  VtkGrid take() {
    VtkGrid grid{{"Points", 3, std::move(points_)},
                 {"Connectivity", 1, std::move(connectivity_)},
                 {"Offsets", 1, std::move(offsets_)},
                 {"Types", 1, std::move(cellTypes_)}};
    grid.pointData.push_back({"id", 1, std::move(ids_)});
    grid.pointData.push_back({"mass", 1, std::move(masses_)});
    grid.pointData.push_back({"velocity", 3, std::move(velocities_)});
    grid.pointData.push_back({ofSolids_ ? "material" : "type", 1, std::move(kinds_)});
    if (!ofSolids_) return grid;
    grid.pointData.push_back({"radius", 1, std::move(radii_)});
    grid.pointData.push_back({"angular_velocity", 3, std::move(spins_)});
    grid.pointData.push_back({"orientation", 4, std::move(orientations_)});
    grid.cellData.push_back({"part", 1, std::move(parts_)});
    grid.cellData.push_back({"normal_force", 1, std::move(forces_)});
    return grid;
  }

 private:
  [[nodiscard]] const Shape<double>& shapeOf(int body) const {
    return world_.rigidBodies[body].shape;
  }
  [[nodiscard]] int nextPoint() const { return static_cast<int>(ids_.size()); }

  // Only the centres have mass, so that a sum over the points is right.
  int addPoint(Vec3d position, std::int64_t id, Vec3d velocity, int kind) {
    appendComponents(points_, position);
    appendComponents(velocities_, velocity);
    masses_.push_back(0);
    kinds_.push_back(kind);
    ids_.push_back(id);
    return nextPoint() - 1;
  }

  void addSolidData(double radius, Vec3d spin, Quaternion<double> orientation) {
    radii_.push_back(radius);
    appendComponents(spins_, spin);
    orientations_.push_back(static_cast<float>(orientation.w));
    appendComponents(orientations_, orientation.xyz());
  }

  int addPointOn(int index, Vec3d position, double radius = 0) {
    const Body& body = world_.bodies[index];
    if (!ofSolids_) return addPoint(position, body.id, body.velocity, typeOf(body));
    const RigidBody& solid = world_.rigidBodies[index];
    addSolidData(radius, solid.angularVelocity, solid.orientation);
    return addPoint(position, body.id, body.velocity, solid.material);
  }

  void addCell(GridPart part, std::span<const int> corners, int firstPoint = 0, double force = 0) {
    if (connectivity_.size() + corners.size() > INT32_MAX / 2)
      throw InputError("its shapes have too many corners for a VTK file");
    for (const int corner : corners) connectivity_.push_back(firstPoint + corner);
    offsets_.push_back(static_cast<std::int32_t>(connectivity_.size()));
    using enum VtkCell;
    constexpr std::array byCorners{vertex, line, triangle, quad, polygon};
    cellTypes_.push_back(
        static_cast<std::uint8_t>(byCorners.at(std::min(corners.size(), byCorners.size()) - 1)));
    parts_.push_back(static_cast<std::uint8_t>(part));
    forces_.push_back(force);
  }

  void addShape(int body) {
    if (shapeOf(body).kind() == ShapeKind::sphere) return;
    for (const ConvexPart& part : placedPartsOf(world_, body)) {
      if (part.vertices.size() == 1) {
        addCell(GridPart::shape, std::array{addPointOn(body, part.vertices.front(), part.radius)});
        continue;
      }
      const Polygons surface = polygonsOf(part);
      surface.forEachFace([&](auto face) { addCell(GridPart::shape, face, nextPoint()); });
      for (const Vec3d& vertex : surface.vertices) addPointOn(body, vertex);
    }
  }

  void addWalls() {
    int number = 0;
    for (const Polygons& surface : wallSurfacesOf(world_)) {
      const Wall& wall = world_.walls[number];
      const Displacement now = wall.motion.at(world_.motionTime);
      surface.forEachFace([&](auto face) { addCell(GridPart::wall, face, nextPoint()); });
      for (const Vec3d& vertex : surface.vertices) {
        addSolidData(0, now.angularVelocity, composed(wall.orientation, now.rotation));
        addPoint(vertex, number, now.velocityAt(vertex), wall.material);
      }
      ++number;
    }
  }

  // Across periodic sides, each body gets its half of the line.
  void addLink(const CachedContact& link, double force) {
    const auto addLine = [&](int from, int to) {
      addCell(GridPart::chain, std::array{from, to}, 0, force);
    };
    const auto addStub = [&](int body, Vec3d reach) {
      addLine(body, addPointOn(body, world_.bodies[body].position + reach));
    };
    if (link.partner >= world_.count()) return addStub(link.body, link.leverArm);
    const Vec3d apart = world_.bodies[link.partner].position - world_.bodies[link.body].position;
    const Vec3d shortest = world_.periodic.shortest(apart);
    if (shortest == apart) return addLine(link.body, link.partner);
    addStub(link.body, 0.5 * shortest);
    addStub(link.partner, -0.5 * shortest);
  }

  void addRope(const Joint& joint) {
    if (joint.kind != JointKind::distance || joint.until <= world_.motionTime) return;
    const auto [moving, still] = framesOf(joint, world_);
    const Vec3d along = moving.anchor - still.anchor;
    const double push = along == Vec3d{} ? 0 : dot(joint.state.force, normalized(along));
    addCell(GridPart::rope,
            std::array{addPointOn(joint.body, moving.anchor),
                       addPointOn(joint.body, moving.anchor - along)},
            0, push);
  }

  const World& world_;
  bool ofSolids_;

  std::vector<double> points_;
  std::vector<std::int64_t> ids_;
  std::vector<double> masses_;
  std::vector<float> velocities_;
  std::vector<std::int32_t> kinds_;
  std::vector<double> radii_;
  std::vector<float> spins_;
  std::vector<float> orientations_;

  std::vector<std::int32_t> connectivity_;
  std::vector<std::int32_t> offsets_{0};
  std::vector<std::uint8_t> cellTypes_;
  std::vector<std::uint8_t> parts_;
  std::vector<double> forces_;
};

}  // namespace

VtkGrid vtkGridOf(const World& world) { return VtkGridBuilder(world).take(); }

}  // namespace lockstep
