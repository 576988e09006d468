#include "engine/io/checkpoint/machinery.hpp"

#include <algorithm>

#include "engine/io/checkpoint/rows.hpp"

namespace lockstep {
namespace {

constexpr FieldRange positiveRange{DBL_MIN};
constexpr FieldRange anyCount{0, 0x1p53};

struct InletShapeRow {
  int inlet;
  Shape<double> shape;
};

// Version 1 kept a rope in its wall's row.
struct RopeRow {
  int body;
  double length;
};

template <class Enum>
FieldRange upTo(Enum last) {
  return {0, static_cast<double>(last)};
}

void describeZone(RecordFields& fields, const Zone& zone) {
  fields.field("zone_kind", zone.kind, upTo(ZoneKind::halfSpace));
  fields.field("zone_center", zone.center);
  fields.field("zone_orientation", zone.orientation);
  fields.field("zone_half_extents", zone.halfExtents, {0, 1e100});
}

struct MachineryTables {
  const std::string& group;
  const World& world;

  [[nodiscard]] RecordTable<Joint> joints() const {
    return {group + "/joints", [&](RecordFields& fields, const Joint& row) {
              fields.field("kind", row.kind, upTo(JointKind::distance));
              fields.field("body", row.body, indexBelow(world.rigidBodies.size()));
              fields.field("base", row.base, indexBelow(world.rigidBodies.size(), theWorld));
              fields.field("anchor", row.onBody.anchor);
              fields.field("axes", row.onBody.axes);
              fields.field("base_anchor", row.onBase.anchor);
              fields.field("base_axes", row.onBase.axes);
              fields.field("lowest", row.lowest, {-HUGE_VAL, DBL_MAX});
              fields.field("highest", row.highest, {0, HUGE_VAL});
              fields.field("restitution", row.restitution, zeroToOne);
              fields.field("motor_speed", row.motor.speed);
              fields.field("motor_least", row.motor.least, {-HUGE_VAL, DBL_MAX});
              fields.field("motor_most", row.motor.most, {-DBL_MAX, HUGE_VAL});
              fields.field("collides", row.collides, zeroToOne);
              fields.field("wall", row.wall, indexBelow(world.walls.size(), -1));
              fields.field("until", row.until, perhapsInfinite);
              fields.field("force", row.state.force);
              fields.field("torque", row.state.torque);
              fields.field("drive", row.state.drive);
              fields.field("stop", row.state.stop);
              fields.field("coordinate", row.state.coordinate);
              fields.field("offset", row.state.offset);
              fields.optionalField("stalled_steps", row.state.stalledSteps, FieldRange{0, 1e6});
              fields.optionalField("lead", row.state.lead, FieldRange{-DBL_MAX, DBL_MAX});
            }};
  }

  [[nodiscard]] RecordTable<RopeRow> ropes() const {
    return {group + "/walls", [&](RecordFields& fields, const RopeRow& row) {
              fields.field("body", row.body, indexBelow(world.rigidBodies.size(), -1));
              fields.field("length", row.length, notNegative);
            }};
  }

  [[nodiscard]] RecordTable<PeriodicBox> periodic() const {
    return {group + "/periodic", [](RecordFields& fields, const PeriodicBox& row) {
              fields.field("low", row.low);
              fields.field("period", row.period, notNegative);
            }};
  }

  [[nodiscard]] RecordTable<Inlet> inlets() const {
    return {group + "/inlets", [&](RecordFields& fields, const Inlet& row) {
              describeZone(fields, row.zone);
              fields.field("smallest_radius", row.grains.smallestRadius, {1e-30, 1e30});
              fields.field("largest_radius", row.grains.largestRadius, {1e-30, 1e30});
              fields.field("density", row.grains.density, positiveRange);
              fields.field("material", row.grains.material, indexBelow(world.materialCount()));
              fields.field("velocity", row.velocity);
              fields.field("rate", row.rate, positiveRange);
              fields.field("start", row.start);
              fields.field("until", row.until, perhapsInfinite);
              fields.field("count", row.count, {0, HUGE_VAL});
              fields.field("seed", row.seed, anyCount);
              fields.field("added", row.added, anyCount);
            }};
  }

  [[nodiscard]] RecordTable<InletShapeRow> inletShapes() const {
    return {group + "/inlet_shapes", [&](RecordFields& fields, const InletShapeRow& row) {
              fields.field("inlet", row.inlet, indexBelow(world.inlets.size()));
              describeShape(fields, row.shape);
            }};
  }

  [[nodiscard]] RecordTable<Outlet> outlets() const {
    return {group + "/outlets", [](RecordFields& fields, const Outlet& row) {
              describeZone(fields, row.zone);
              fields.field("start", row.start);
              fields.field("until", row.until, perhapsInfinite);
              fields.field("removed", row.removed, anyCount);
            }};
  }

  [[nodiscard]] RecordTable<Gauge> gauges() const {
    return {group + "/measures", [](RecordFields& fields, const Gauge& row) {
              const auto& [totals, before] = row.state;
              fields.field("kind", row.kind, upTo(GaugeKind::heap));
              fields.field("target", row.target, {Gauge::gone, INT32_MAX});
              fields.field("joint_kind", row.jointKind, upTo(JointKind::distance));
              describeZone(fields, row.zone);
              fields.field("start", row.start);
              fields.field("integrals", totals.terms[0], {}, GaugeTotals::count);
              fields.field("time", totals.time);
              fields.field("integrals_before_start", before.terms[0], {}, GaugeTotals::count);
              fields.field("time_before_start", before.time);
            }};
  }
};

void migrateRopes(const std::vector<RopeRow>& ropes, World& world) {
  std::vector<int> jointOf(ropes.size(), -1);
  for (int wall = 0; wall < std::ssize(ropes); ++wall) {
    if (world.walls[wall].kind != WallKind::anchor) continue;
    requireOfRow(ropes[wall].body >= 0, "wall", wall, "is a rope without a body");
    jointOf[wall] = static_cast<int>(world.joints.size());
    world.joints.push_back(ropeOf(world, wall, ropes[wall].body, ropes[wall].length));
  }
  std::erase_if(world.contacts, [&](const CachedContact& contact) {
    const int joint =
        contact.partner >= world.count() ? jointOf[contact.partner - world.count()] : -1;
    if (joint >= 0)
      world.joints[joint].state = {.force = contact.force, .stop = -length(contact.force)};
    return joint >= 0;
  });
}

void checkJoints(const World& world) {
  const auto isSolid = [&](int body) {
    return body == theWorld || !world.rigidBodies[body].shape.isPoint();
  };
  for (std::size_t i = 0; i < world.joints.size(); ++i) {
    const Joint& joint = world.joints[i];
    requireOfRow(joint.body != joint.base &&
                     (world.canMove(joint.body) || world.canMove(joint.base)) &&
                     isSolid(joint.body) && isSolid(joint.base),
                 "joint", i, "does not join two solids of which one can move");
    requireOfRow(isUnitLength(joint.onBody.axes) && isUnitLength(joint.onBase.axes), "joint", i,
                 "has axes that are not of unit length");
    requireOfRow(joint.lowest <= joint.highest && joint.motor.least <= joint.motor.most, "joint", i,
                 "has bounds in the wrong order");
    requireOfRow(joint.wall < 0 ||
                     (joint.base == theWorld && world.walls[joint.wall].kind == WallKind::anchor),
                 "joint", i, "is a rope without an anchor");
  }
}

void checkExperiments(const World& world) {
  for (std::size_t i = 0; i < world.inlets.size(); ++i) {
    const GrainMix& mix = world.inlets[i].grains;
    const auto isSolid = [&](const Shape<double>& shape) { return isSolidShape(shape, world); };
    requireOfRow(!mix.shapes.empty() && std::ranges::all_of(mix.shapes, isSolid) &&
                     mix.smallestRadius <= mix.largestRadius && world.inlets[i].zone.volume() > 0,
                 "inlet", i, "has no grains, or no room for them");
  }
  if (world.gauges.size() > Gauge::most) throw InputError("it has too many measures");
  for (std::size_t i = 0; i < world.gauges.size(); ++i) {
    const Gauge& gauge = world.gauges[i];
    const std::size_t targets = gauge.kind == GaugeKind::wall    ? world.walls.size()
                                : gauge.kind == GaugeKind::body  ? world.rigidBodies.size()
                                : gauge.kind == GaugeKind::joint ? world.joints.size()
                                                                 : 1;
    requireOfRow(std::cmp_less(gauge.target, targets), "measure", i,
                 "is of something that is not there");
  }
}

}  // namespace

void addMachinery(Hdf5Writer& file, const std::string& group, const World& world) {
  const MachineryTables tables{group, world};
  if (!world.joints.empty()) tables.joints().add(file, world.joints);
  addNamesOf(file, group + "/joints", world.joints);
  if (world.periodic.repeats()) tables.periodic().add(file, {&world.periodic, 1});
  if (!world.outlets.empty()) tables.outlets().add(file, world.outlets);
  if (!world.gauges.empty()) tables.gauges().add(file, world.gauges);
  addNamesOf(file, group + "/measures", world.gauges);
  if (world.inlets.empty()) return;
  std::vector<InletShapeRow> shapes;
  for (int inlet = 0; inlet < std::ssize(world.inlets); ++inlet) {
    for (const Shape<double>& shape : world.inlets[inlet].grains.shapes)
      shapes.push_back({inlet, shape});
  }
  tables.inlets().add(file, world.inlets);
  tables.inletShapes().addCopy(file, std::move(shapes));
}

void readMachinery(const Hdf5Reader& file, const std::string& group, World& world) {
  const MachineryTables tables{group, world};
  const auto has = [&](const char* table) { return file.has(group + table); };
  if (has("/joints")) world.joints = tables.joints().read(file);
  readNamesOf(file, group + "/joints", world.joints);
  if (has("/walls/body")) migrateRopes(tables.ropes().read(file), world);
  if (has("/periodic")) {
    for (const PeriodicBox& box : tables.periodic().read(file)) world.periodic = box;
  }
  if (has("/outlets")) world.outlets = tables.outlets().read(file);
  if (has("/measures")) world.gauges = tables.gauges().read(file);
  readNamesOf(file, group + "/measures", world.gauges);
  if (has("/inlets")) {
    world.inlets = tables.inlets().read(file);
    for (Inlet& inlet : world.inlets) inlet.grains.shapes.clear();
    for (const auto& [inlet, shape] : tables.inletShapes().read(file))
      world.inlets[inlet].grains.shapes.push_back(shape);
  }
  checkJoints(world);
  checkExperiments(world);
  for (std::size_t i = 0; i < world.rigidBodies.size(); ++i) {
    requireOfRow(world.rigidBodies[i].outlet < std::ssize(world.outlets), "solid", i,
                 "is in an outlet that is not there");
  }
}

}  // namespace lockstep
