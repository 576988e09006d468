#include "engine/io/checkpoint/point_masses.hpp"

#include "engine/io/checkpoint/rows.hpp"

namespace lockstep {
namespace {

RecordTable<ExternalPotential> potentialTable(const std::string& group) {
  return {group + "/potentials", [](RecordFields& fields, const ExternalPotential& row) {
            constexpr FieldRange positive{DBL_MIN};
            fields.field("kind", row.kind, {0, static_cast<double>(PotentialKind::cutOffBulge)});
            fields.field("strength", row.strength, positive);
            fields.field("scale", row.scale, positive);
            fields.field("height", row.height, notNegative);
            fields.field("axis_ratios", row.axisRatios, positive);
            fields.field("position", row.position);
            fields.field("orientation", row.orientation);
            fields.field("velocity", row.velocity);
            fields.field("angular_velocity", row.angularVelocity);
          }};
}

RecordTable<Vec3d> remainderTable(const std::string& name) {
  return {name, [](RecordFields& fields, const Vec3d& row) { fields.field("xyz", row); }};
}

struct MapRow {
  MappingMemory::Law law;
  double dt;
  int halvings;
};

RecordTable<MapRow> mapTable(const std::string& group) {
  return {group + "/map", [](RecordFields& fields, const MapRow& row) {
            fields.field("gravitational_constant", row.law.gravitationalConstant);
            fields.field("speed_of_light", row.law.speedOfLight);
            fields.field("merges", row.law.merges, zeroToOne);
            fields.field("dt", row.dt);
            fields.field("halvings", row.halvings, {0, MappingMemory::mostHalvings});
          }};
}

RecordTable<MappingMemory::Mapped> mappedTable(const std::string& group) {
  return {group + "/mapped_bodies", [](RecordFields& fields, const MappingMemory::Mapped& row) {
            fields.field("position", row.position);
            fields.field("velocity", row.velocity);
            fields.field("reach", row.reach, notNegative);
          }};
}

}  // namespace

void addPotentials(Hdf5Writer& file, const std::string& group, const World& world) {
  if (!world.potentials.empty()) potentialTable(group).add(file, world.potentials);
}

void readPotentials(const Hdf5Reader& file, const std::string& group, World& world) {
  if (!file.has(group + "/potentials")) return;
  world.potentials = potentialTable(group).read(file);
  for (std::size_t i = 0; i < world.potentials.size(); ++i) {
    requireOfRow(isUnitLength(world.potentials[i].orientation), "potential", i,
                 "has an orientation that is not of unit length");
  }
}

void addIntegratorMemory(Hdf5Writer& file, const std::string& group, const World& world) {
  remainderTable(group + "/position_remainders").add(file, world.adaptive.positionRemainders);
  remainderTable(group + "/velocity_remainders").add(file, world.adaptive.velocityRemainders);
  const MappingMemory& mapping = world.mapping;
  if (mapping.bodies.empty()) return;
  mapTable(group).addCopy(file, {{mapping.law, mapping.dt, mapping.halvings}});
  mappedTable(group).add(file, mapping.bodies);
}

void readIntegratorMemory(const Hdf5Reader& file, const std::string& group, World& world) {
  world.adaptive = {remainderTable(group + "/position_remainders").read(file),
                    remainderTable(group + "/velocity_remainders").read(file)};
  const std::size_t count = world.adaptive.positionRemainders.size();
  if (world.adaptive.velocityRemainders.size() != count ||
      (count != 0 && count != world.bodies.size()))
    throw InputError("its remainders are not one for each body");
  if (!file.has(group + "/map")) return;
  const std::vector<MapRow> rows = mapTable(group).read(file);
  std::vector<MappingMemory::Mapped> bodies = mappedTable(group).read(file);
  if (rows.size() != 1 || bodies.size() != world.bodies.size())
    throw InputError("its map does not have a row for each body");
  world.mapping = {rows.front().law, rows.front().dt, rows.front().halvings, std::move(bodies)};
}

}  // namespace lockstep
