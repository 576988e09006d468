// Writes a CSV header and a row for each body, with enough digits to read back exactly. Values of
// the whole run are repeated in every row, so that the file stays plain CSV and survives sorting
// and filtering.
#include <fmt/compile.h>

#include <algorithm>
#include <array>

#include "engine/io/file/files.hpp"
#include "engine/io/file/text.hpp"
#include "engine/io/snapshot_formats.hpp"
#include "engine/io/table/run.hpp"
#include "engine/io/visual/surfaces.hpp"
#include "sim/core/body_id.hpp"

namespace lockstep {
namespace {

// The run's columns, as a suffix for the header and one for each row. All are numeric, so that
// numpy.loadtxt can read them.
std::pair<std::string, std::string> runColumnsOf(const Snapshot& snapshot) {
  std::pair<std::string, std::string> ends;
  const auto add = [&](RunColumn column, const auto& value) {
    ends.first += fmt::format(",{}", runColumnNames.at(static_cast<std::size_t>(column)));
    ends.second += fmt::format(",{}", value);
  };
  const UnitSystem& units = snapshot.units;
  const double constant = snapshot.settings.gravitationalConstant;
  add(RunColumn::time, snapshot.world.time);
  if (!snapshot.unmodelled.unknownUnits.empty()) {
    add(RunColumn::gravity, "");
  } else {
    add(RunColumn::gravity, constant);
  }
  if (units.physical()) {
    add(RunColumn::lengthUnit, unitOf(units, dimension::length));
    add(RunColumn::massUnit, unitOf(units, dimension::mass));
    add(RunColumn::velocityUnit, unitOf(units, dimension::velocity));
  }
  if (snapshot.settings.softeningLaw == SofteningLaw::spline) add(RunColumn::spline, 1);
  if (snapshot.unmodelled.periodicBox > 0)
    add(RunColumn::periodicBox, snapshot.unmodelled.periodicBox);
  if (snapshot.hadPotentials()) add(RunColumn::inPotentials, 1);
  if (snapshot.settings.relativity) add(RunColumn::relativity, 1);
  if (snapshot.settings.collisions == Collisions::merge) add(RunColumn::merging, 1);
  for (const auto& [name, value] : runMarkFields) {
    if (!snapshot.marksTables || snapshot.mark.*value == 0) continue;
    ends.first += fmt::format(",{}", name);
    ends.second += fmt::format(",{}", snapshot.mark.*value);
  }
  return ends;
}

}  // namespace

bool isOwnCsvHeader(const std::vector<std::string>& names) {
  constexpr auto bodyColumns = std::to_array<std::string_view>(
      {"id",    "mass",   "x",  "y",  "z",  "vx",   "vy",        "vz",   "ax",
       "ay",    "az",     "wx", "wy", "wz", "qw",   "qx",        "qy",   "qz",
       "shape", "radius", "hx", "hy", "hz", "type", "softening", "name", "potential"});
  const auto isOwn = [&](std::string_view name) {
    return std::ranges::count(bodyColumns, name) + std::ranges::count(runColumnNames, name) +
               std::ranges::count(gasColumnNames, name) +
               std::ranges::count(runMarkFields, name, &RunMarkField::name) >
           0;
  };
  const std::string_view gravity = runColumnNames[static_cast<std::size_t>(RunColumn::gravity)];
  return std::ranges::count(names, gravity) > 0 && std::ranges::all_of(names, isOwn);
}

std::vector<std::string> writeBodiesCsv(const std::filesystem::path& path,
                                        const Snapshot& snapshot) {
  const World& world = snapshot.world;
  const bool withAccelerations = snapshot.settings.kernel != notUsed;
  const bool withSoftenings = withAccelerations || !world.isOfSolids();
  const bool withExtents = std::ranges::any_of(world.rigidBodies, [](const RigidBody& rigidBody) {
    return rigidBody.shape.kind() != ShapeKind::sphere;
  });
  const bool withTypes = std::ranges::any_of(world.bodies, [&](const Body& body) {
    return typeOf(body) != typeOf(world.bodies.front()) || typeOf(body) <= 1;
  });
  const bool withRadii = !world.isOfSolids() && std::ranges::any_of(world.bodies, &Body::hasRadius);
  const bool withLargeIds =
      std::ranges::any_of(world.bodies, [](const Body& body) { return isWrappedId(body.id); });
  std::vector<const GasField*> gasFields;
  std::vector<std::string> notes;
  for (const GasField& field : snapshot.unmodelled.gasFields) {
    if (field.width == 1 && std::ranges::count(gasColumnNames, field.name) > 0) {
      gasFields.push_back(&field);
    } else {
      notes.push_back(
          fmt::format("a table has no column for the gas's {}; .hdf5 keeps it", field.name));
    }
  }
  const std::pair<std::string, std::string> ends = runColumnsOf(snapshot);

  fmt::memory_buffer text;
  const auto put = [&](auto... values) {
    (fmt::format_to(fmt::appender(text), FMT_COMPILE(",{}"), values), ...);
  };
  const auto putVector = [&](Vec3d v) { put(v.x, v.y, v.z); };
  const auto putIf = [&](bool present, const auto& value) {
    present ? put(value()) : text.push_back(',');
  };
  replaceFile(path, [&](std::ostream& out) {
    out << "id,mass,x,y,z,vx,vy,vz" << (withAccelerations ? ",ax,ay,az" : "")
        << (world.isOfSolids() ? ",wx,wy,wz,qw,qx,qy,qz,shape,radius" : "")
        << (withExtents ? ",hx,hy,hz" : "") << (withTypes ? ",type" : "")
        << (withSoftenings ? ",softening" : "") << ends.first;
    for (const GasField* field : gasFields) out << ',' << field->name;
    out << (world.names.empty() ? "" : ",name") << (withRadii ? ",radius" : "")
        << (snapshot.potentials.empty() ? "\n" : ",potential\n");
    std::size_t gas = 0;
    for (int i = 0; i < world.count() && out; ++i) {
      const Body& body = world.bodies[i];
      const auto id = withLargeIds ? fmt::format_int(static_cast<std::uint64_t>(body.id))
                                   : fmt::format_int(body.id);
      text.append(std::string_view(id.c_str()));
      put(body.mass);
      putVector(body.position);
      putVector(body.velocity);
      if (withAccelerations) putVector(body.acceleration);
      if (world.isRigid()) {
        const RigidBody& rigidBody = world.rigidBodies[i];
        putVector(rigidBody.angularVelocity);
        put(rigidBody.orientation.w);
        putVector(rigidBody.orientation.xyz());
        // A row has no room for a compound's parts, and gives the ball around them.
        const Shape<double>& shape = rigidBody.shape;
        put(shapeNames.at(shapeNumberOf(shape, world.compounds)),
            shape.isCompound() ? shape.outer : shape.radius);
        if (withExtents) putVector(shape.isCompound() ? Vec3d{} : shape.halfExtents);
      }
      if (withTypes) put(typeOf(body));
      const double softening = softeningToSave(body, snapshot);
      if (withSoftenings) putIf(softening >= 0, [&] { return softening; });
      text.append(ends.second);
      const bool isGas = typeOf(body) == 0;
      for (const GasField* field : gasFields) putIf(isGas, [&] { return field->values.at(gas); });
      gas += isGas ? 1 : 0;
      if (!world.names.empty())
        putIf(world.names.contains(i), [&] { return csvField(world.names.at(i)); });
      if (withRadii) put(body.radius);
      if (!snapshot.potentials.empty()) put(snapshot.potentials[i]);
      text.push_back('\n');
      if (text.size() >= writeBufferBytes) drain(text, out);
    }
    drain(text, out);
  });
  return notes;
}

}  // namespace lockstep
