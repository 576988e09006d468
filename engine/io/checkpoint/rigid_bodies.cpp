#include "engine/io/checkpoint/rigid_bodies.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/io/checkpoint/machinery.hpp"
#include "engine/io/checkpoint/rows.hpp"

namespace lockstep {
namespace {

struct MaterialRow {
  Surface<double> surface;
  bool colored;
  Vec3d color;
};

struct ProfileRow {
  int wall;
  ProfilePoint<double> point;
};

void describeMotion(RecordFields& fields, const Motion& motion) {
  fields.field("motion_velocity", motion.velocity);
  fields.field("motion_spin", motion.angularVelocity);
  fields.field("motion_pivot", motion.pivot);
  fields.field("motion_start", motion.start, {-DBL_MAX, HUGE_VAL});
  fields.field("motion_duration", motion.duration, {DBL_TRUE_MIN, HUGE_VAL});
  fields.field("motion_frequency", motion.frequency, notNegative);
  fields.field("motion_eased", motion.eased, zeroToOne);
  fields.field("motion_on_cue", motion.onCue, zeroToOne);
}

void describeSurface(RecordFields& fields, const Surface<double>& surface) {
  fields.field("friction", surface.friction, notNegative);
  fields.field("restitution", surface.restitution, zeroToOne);
  fields.optionalField("rolling_friction", surface.rolling, notNegative);
  fields.optionalField("spinning_friction", surface.spinning, notNegative);
}

// Index ranges are checked against what the world holds at that moment, so a table must be read
// after the tables that it refers to.
struct RigidTables {
  const std::string& group;
  const World& world;

  [[nodiscard]] FieldRange material() const { return indexBelow(world.materialCount()); }
  [[nodiscard]] FieldRange rigidBody() const { return indexBelow(world.rigidBodies.size()); }

  [[nodiscard]] RecordTable<MaterialRow> materials() const {
    return {group + "/materials", [](RecordFields& fields, const MaterialRow& row) {
              describeSurface(fields, row.surface);
              fields.field("colored", row.colored, zeroToOne);
              fields.field("color", row.color, zeroToOne);
            }};
  }

  [[nodiscard]] RecordTable<MaterialPair> materialPairs() const {
    return {group + "/material_pairs", [&](RecordFields& fields, const MaterialPair& row) {
              fields.field("first", row.first, material());
              fields.field("second", row.second, material());
              describeSurface(fields, row.surface);
            }};
  }

  [[nodiscard]] RecordTable<RigidBody> rigidBodies() const {
    return {group + "/solids", [&](RecordFields& fields, const RigidBody& row) {
              describeShape(fields, row.shape);
              fields.field("spin", row.angularVelocity);
              fields.field("orientation", row.orientation);
              fields.field("material", row.material, material());
              fields.optionalField("last_pull", row.lastAcceleration);
              fields.optionalField("last_spin_up", row.lastSpinUp);
              fields.optionalField("outlet", row.outlet, FieldRange{noOutlet, INT32_MAX});
            }};
  }

  [[nodiscard]] RecordTable<KinematicBody> kinematicBodies() const {
    return {group + "/fixed_bodies", [&](RecordFields& fields, const KinematicBody& row) {
              fields.field("body", row.body, rigidBody());
              fields.field("home_position", row.homePosition);
              fields.field("home_orientation", row.homeOrientation);
              describeMotion(fields, row.motion);
            }};
  }

  [[nodiscard]] RecordTable<Wall> walls() const {
    return {group + "/walls", [&](RecordFields& fields, const Wall& row) {
              fields.field("kind", row.kind, {0, static_cast<double>(WallKind::mesh)});
              fields.field("point", row.point);
              fields.field("axis", row.axis);
              fields.field("material", row.material, material());
              fields.field("thickness", row.thickness, notNegative);
              fields.optionalField("until", row.until, perhapsInfinite);
              fields.optionalField("orientation", row.orientation);
              fields.optionalField("scale", row.scale, FieldRange{1e-150, 1e150});
              describeMotion(fields, row.motion);
            }};
  }

  [[nodiscard]] RecordTable<ProfileRow> profiles() const {
    return {group + "/profiles", [&](RecordFields& fields, const ProfileRow& row) {
              fields.field("wall", row.wall, indexBelow(world.walls.size()));
              fields.field("radius", row.point.radius, notNegative);
              fields.field("height", row.point.height);
            }};
  }

  [[nodiscard]] RecordTable<CachedContact> contacts() const {
    return {group + "/contacts", [&](RecordFields& fields, const CachedContact& row) {
              fields.field("body", row.body, rigidBody());
              fields.field("partner", row.partner,
                           indexBelow(world.rigidBodies.size() + world.walls.size()));
              fields.field("force", row.force);
              fields.field("lever", row.leverArm);
              fields.field("normal", row.normal);
              fields.field("gap", row.gap);
              fields.field("state", row.state, {0, static_cast<double>(ContactState::sliding)});
              fields.field("color", row.color, {0, UINT8_MAX});
              fields.optionalField("torque", row.torque);
            }};
  }
};

// Returns whether each body is kinematic.
std::vector<bool> checkRigidBodies(const World& world) {
  std::vector<bool> fixed(world.rigidBodies.size());
  int previous = -1;
  for (const KinematicBody& each : world.kinematicBodies) {
    requireOfRow(each.body > previous, "fixed body", each.body, "is out of order");
    requireOfRow(isUnitLength(each.homeOrientation), "fixed body", each.body,
                 "has an orientation that is not of unit length");
    fixed[previous = each.body] = true;
  }
  for (std::size_t i = 0; i < world.rigidBodies.size(); ++i) {
    const Shape<double>& shape = world.rigidBodies[i].shape;
    const bool isPointMass = world.bodies[i].component != Component::solid && !fixed[i];
    if (isPointMass && shape.halfExtents == Vec3d{} && shape.outerRadius() == 0) continue;
    requireOfRow(isSolidShape(shape, world), "solid", i,
                 "is not a sphere, a capsule, a box or a compound");
    requireOfRow(isUnitLength(world.rigidBodies[i].orientation), "solid", i,
                 "has an orientation that is not of unit length");
    requireOfRow(fixed[i] || world.bodies[i].mass > 0, "solid", i, "has no mass");
  }
  return fixed;
}

void checkWalls(const World& world) {
  for (std::size_t i = 0; i < world.walls.size(); ++i) {
    const Wall& wall = world.walls[i];
    requireOfRow(isUnitLength(extend(wall.axis)), "wall", i,
                 "has an axis that is not of unit length");
    requireOfRow(wall.kind != WallKind::vessel || wall.profile.size() >= 2, "wall", i,
                 "is a vessel without a profile");
    requireOfRow(
        (wall.kind == WallKind::mesh) == (wall.mesh != nullptr) && isUnitLength(wall.orientation),
        "wall", i, "is a mesh without its triangles or its orientation");
  }
}

void checkContacts(const World& world, const std::vector<bool>& fixed) {
  // A colour of 64 or more means that the contact is uncoloured.
  constexpr int colors = 64;
  // Only the points of one patch share a colour. They have one partner, or all are on walls.
  struct Taken {
    std::uint64_t byAll = 0;
    std::uint64_t byLastPartner = 0;
    int lastPartner = -1;
  };
  std::vector<Taken> colorsTaken(world.rigidBodies.size());
  std::pair previous{0, 0};
  for (std::size_t i = 0; i < world.contacts.size(); ++i) {
    const CachedContact& contact = world.contacts[i];
    const std::pair ends{contact.body, contact.partner};
    requireOfRow(contact.body < contact.partner && ends >= previous, "contact", i,
                 "is out of order");
    previous = ends;
    for (const auto& [body, other] : {ends, std::pair{contact.partner, contact.body}}) {
      if (body >= world.count() || fixed[body] || contact.color >= colors) continue;
      Taken& taken = colorsTaken[body];
      const int partner = std::min(other, world.count());
      if (std::exchange(taken.lastPartner, partner) != partner) taken.byLastPartner = 0;
      const std::uint64_t bit = std::uint64_t{1} << contact.color;
      requireOfRow((taken.byAll & ~taken.byLastPartner & bit) == 0, "contact", i,
                   "has the colour of another on the same body");
      taken.byAll |= bit;
      taken.byLastPartner |= bit;
    }
  }
}

}  // namespace

void addRigidState(Hdf5Writer& file, const std::string& group, const World& world) {
  std::vector<MaterialRow> materials;
  materials.reserve(world.materials.size());
  for (const auto& [surface, color] : world.materials)
    materials.push_back({surface, color.has_value(), color.value_or(Vec3d{})});
  std::vector<ProfileRow> profiles;
  for (int wall = 0; wall < std::ssize(world.walls); ++wall) {
    for (const ProfilePoint<double>& point : world.walls[wall].profile)
      profiles.push_back({wall, point});
  }

  const RigidTables tables{group, world};
  tables.materials().addCopy(file, std::move(materials));
  tables.materialPairs().add(file, world.materialPairs);
  tables.rigidBodies().add(file, world.rigidBodies);
  tables.kinematicBodies().add(file, world.kinematicBodies);
  tables.walls().add(file, world.walls);
  addNamesOf(file, group + "/walls", world.walls);
  tables.profiles().addCopy(file, std::move(profiles));
  tables.contacts().add(file, world.contacts);
  addGeometry(file, group, world);
  addMachinery(file, group, world);
}

void readRigidState(const Hdf5Reader& file, const std::string& group, World& world) {
  const RigidTables tables{group, world};
  for (const auto& [surface, colored, color] : tables.materials().read(file))
    world.materials.push_back({surface, colored ? std::optional(color) : std::nullopt});
  world.materialPairs = tables.materialPairs().read(file);
  world.rigidBodies = tables.rigidBodies().read(file);
  if (world.isRigid() && world.rigidBodies.size() != world.bodies.size()) {
    throw InputError(
        fmt::format("it has {} solids for {} bodies", world.rigidBodies.size(), world.count()));
  }
  world.kinematicBodies = tables.kinematicBodies().read(file);
  world.walls = tables.walls().read(file);
  readNamesOf(file, group + "/walls", world.walls);
  for (const auto& [wall, point] : tables.profiles().read(file))
    world.walls[wall].profile.push_back(point);
  world.contacts = tables.contacts().read(file);
  readGeometry(file, group, world);

  checkWalls(world);
  checkContacts(world, checkRigidBodies(world));
  readMachinery(file, group, world);
}

}  // namespace lockstep
