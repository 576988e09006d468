// Reads Gadget's HDF5 format, as Gadget 2 to 4, AREPO, GIZMO and SWIFT write it. They store bodies
// in the same way, but each has its own names for units and softenings.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "engine/io/checkpoint/checkpoint.hpp"
#include "engine/io/gadget/hdf5_gas.hpp"
#include "engine/io/gadget/units.hpp"
#include "engine/io/stated_units.hpp"
#include "sim/core/errors.hpp"
#include "sim/core/softening.hpp"
#include "sim/core/units/world_units.hpp"

namespace lockstep {
namespace {

using Names = std::initializer_list<std::string>;

constexpr const char* swiftLengthUnit = "Unit length in cgs (U_L)";
constexpr const char* swiftMassUnit = "Unit mass in cgs (U_M)";
constexpr const char* swiftTimeUnit = "Unit time in cgs (U_t)";

// Looks for an attribute under any of these names, in all the groups that hold parameters.
std::optional<double> statedValue(const Hdf5Reader& file, Names names) {
  for (const char* group : {"/Units", "/Parameters", "/Header", "/RuntimePars", "/Cosmology"}) {
    for (const std::string& name : names) {
      const std::optional<double> value = file.number(group, name);
      if (value && std::isfinite(*value)) return value;
    }
  }
  return std::nullopt;
}

std::vector<std::uint64_t> readTypeCounts(const Hdf5Reader& file, const std::string& name) {
  std::vector<std::uint64_t> counts;
  for (const double count : file.attribute("/Header", name)) {
    if (!(count >= 0 && count < 0x1p53) || count != std::floor(count))
      throw InputError(fmt::format("/Header/{} has {}, which is not a count", name, count));
    counts.push_back(static_cast<std::uint64_t>(count));
  }
  return counts;
}

// The datasets of one type in one file.
class TypeDatasets {
 public:
  TypeDatasets(const Hdf5Reader& file, const GadgetHeader& header, int type)
      : file_(file), group_(fmt::format("/PartType{}/", type)), count_(header.counts[type]) {
    positions = named({"Coordinates"}, 3);
    velocities = ifPresent({"Velocities", "Velocity"}, 3);
    ids = ifPresent({"ParticleIDs"}, 1);
    if (header.masses[type] == 0) masses = named({"Masses", "Mass", "DynamicalMasses"}, 1);
  }

  [[nodiscard]] std::optional<Hdf5Rows> ifPresent(Names names, std::size_t width) const {
    for (const std::string& name : names) {
      const Hdf5Rows rows{group_ + name, count_, width};
      if (!file_.has(rows.name)) continue;
      file_.requireShape(rows);
      return rows;
    }
    return std::nullopt;
  }

  Hdf5Rows positions{};
  std::optional<Hdf5Rows> velocities;
  std::optional<Hdf5Rows> ids;
  std::optional<Hdf5Rows> masses;

 private:
  [[nodiscard]] Hdf5Rows named(Names names, std::size_t width) const {
    if (const std::optional<Hdf5Rows> rows = ifPresent(names, width)) return *rows;
    throw InputError(fmt::format("{}{} is missing, though the header counts {} such bodies", group_,
                                 *names.begin(), count_));
  }

  const Hdf5Reader& file_;
  std::string group_;
  std::size_t count_;
};

GadgetHeader inspectGadgetHdf5(const std::filesystem::path& path) {
  const Hdf5Reader file(path);
  GadgetHeader header{
      .counts = readTypeCounts(file, "NumPart_ThisFile"),
      .totals = readTypeCounts(file, "NumPart_Total"),
      .masses = file.attribute("/Header", "MassTable"),
      .files = static_cast<int>(
          std::fmin(std::fmax(file.number("/Header", "NumFilesPerSnapshot").value_or(1), 1), 1e9)),
      .time = file.number("/Header", "Time").value_or(0),
      .redshift = file.number("/Header", "Redshift").value_or(0),
      .boxSize = file.number("/Header", "BoxSize").value_or(0),
      .omegaMatter = statedValue(file, {"Omega0", "Omega_Matter", "Omega_m"}).value_or(0),
      .omegaLambda = statedValue(file, {"OmegaLambda", "Omega_Lambda", "Omega_lambda"}).value_or(0),
      .hubbleParameter = statedValue(file, {"HubbleParam", "h"}).value_or(0),
      .periodic = statedValue(file, {"PeriodicBoundariesOn"}).value_or(1) != 0,
      .ofSwift = file.number("/Units", swiftLengthUnit).has_value()};
  // GADGET-4's Hubble parameter. It may hold all of H0, with h set to 1.
  header.hubbleConstant =
      std::max(statedValue(file, {"Hubble"}).value_or(0), 0.0) * header.littleH();
  if (const auto comoving = statedValue(file, {"ComovingIntegrationOn", "Cosmological run"}))
    header.comoving = *comoving != 0;
  if (header.comoving == true && !file.number("/Header", "Redshift"))
    header.redshift = 1 / header.time - 1;
  if (header.counts.empty() && header.files == 1) header.counts = header.totals;
  if (header.counts.empty()) {
    throw InputError("it is HDF5 but not a Gadget snapshot: it has no /Header/NumPart_ThisFile");
  }
  if (header.counts.size() > mostTypes) {
    throw InputError(fmt::format("it has {} particle types, and the limit is {}",
                                 header.counts.size(), mostTypes));
  }
  const std::size_t types = std::max(header.counts.size(), usualTypeCount);
  header.counts.resize(types);
  header.totals.resize(types);
  header.masses.resize(types);

  for (int type = 0; type < std::ssize(header.counts); ++type) {
    const std::string uncounted = fmt::format("/PartType{}/Coordinates", type);
    if (header.counts[type] > 0) {
      file.requireStored(TypeDatasets(file, header, type).positions);
    } else if (file.has(uncounted) && file.length(uncounted) > 0) {
      throw InputError(uncounted + " holds bodies, but the header counts none of that type");
    }
  }
  return header;
}

// Calls assign(body, numbers) for each row.
template <class Assign>
void readColumn(const Hdf5Reader& file, const Hdf5Rows& rows, World& world, TypeCursor cursor,
                Assign assign) {
  file.readRows(rows, [&](std::span<const double> block) {
    for (std::size_t k = 0; k < block.size(); k += rows.width)
      assign(world.bodies[cursor.next(world)], &block[k]);
  });
}

// AREPO and GIZMO give the spline's full support radius, and SWIFT the Plummer-equivalent length.
void readOwnSoftenings(const Hdf5Reader& file, const TypeDatasets& datasets, World& world,
                       TypeCursor cursor) {
  const auto rows = datasets.ifPresent({"Softenings", "Softening_KernelRadius"}, 1);
  if (!rows) return;
  const bool isReach =
      rows->name.ends_with("Radius") || file.number("/Parameters", "SofteningTypeOfPartType0");
  readColumn(file, *rows, world, cursor, [&](Body& body, const double* length) {
    if (*length >= 0 && std::isfinite(*length))
      body.softening = isReach ? *length / splineSupport : *length;
  });
}

void readBodiesOfType(const Hdf5Reader& file, const GadgetHeader& header, InputFile& into,
                      TypeCursor cursor) {
  World& world = into.world;
  const TypeDatasets datasets(file, header, cursor.type);
  const auto readVectors = [&](const Hdf5Rows& rows, Vec3d Body::*member) {
    readColumn(file, rows, world, cursor, [=](Body& body, const double* v) {
      body.*member = {v[0], v[1], v[2]};
    });
  };
  readVectors(datasets.positions, &Body::position);
  if (datasets.velocities) {
    readVectors(*datasets.velocities, &Body::velocity);
  } else {
    into.unmodelled.incomplete =
        fmt::format("it lacks the velocities of its bodies, /PartType{}/Velocities", cursor.type);
  }
  if (datasets.masses) {
    readColumn(file, *datasets.masses, world, cursor,
               [](Body& body, const double* mass) { body.mass = *mass; });
  }
  if (datasets.ids) {
    file.readIntegers(*datasets.ids, [&, at = cursor](std::span<const std::uint64_t> ids) mutable {
      for (const std::uint64_t id : ids)
        world.bodies[at.next(world)].id = static_cast<std::int64_t>(id);
    });
  }
  if (!isCheckpoint(file)) {
    readOwnSoftenings(file, datasets, world, cursor);
  } else if (const auto accelerations = datasets.ifPresent({"Acceleration"}, 3)) {
    readVectors(*accelerations, &Body::acceleration);
  }
}

// The factor from SWIFT's internal units, in which it gives its settings, to the snapshot's units.
double swiftFactor(const Hdf5Reader& file, const std::string& unit) {
  const std::optional<double> internal = file.number("/InternalCodeUnits", unit);
  const double stored = file.number("/Units", unit).value_or(0);
  return internal && stored > 0 ? *internal / stored : 1;
}

std::optional<double> swiftSoftening(const Hdf5Reader& file, const GadgetHeader& header,
                                     std::size_t type) {
  const auto stated = [&](const char* frame, const char* gap) {
    return file.number("/GravityScheme",
                       fmt::format("{} {} softening length (Plummer equivalent){}[internal units]",
                                   frame, type == 1 || type == 2 ? "DM" : "baryon", gap));
  };
  std::optional<double> length = stated("Maximal physical", " ");
  if (!length) return std::nullopt;
  // The double space is in SWIFT's attribute name.
  if (header.isCosmological())
    length = std::min(stated("Comoving", "  ").value_or(HUGE_VAL), *length / header.scaleFactor());
  return *length * swiftFactor(file, swiftLengthUnit);
}

double swiftGravity(const Hdf5Reader& file) {
  return file.number("/PhysicalConstants/InternalUnits", "newton_G").value_or(0) *
         std::pow(swiftFactor(file, swiftLengthUnit), 3) / swiftFactor(file, swiftMassUnit) /
         std::pow(swiftFactor(file, swiftTimeUnit), 2);
}

std::optional<double> softeningOfType(const Hdf5Reader& file, const GadgetHeader& header,
                                      std::size_t type) {
  // In a cosmological run, the comoving softening is capped by a maximum physical length.
  const auto capped = [&](const std::string& comoving, const std::string& physical) {
    const std::optional<double> length = statedValue(file, {comoving});
    const double cap = statedValue(file, {physical}).value_or(0) / header.scaleFactor();
    return length && header.isCosmological() && cap > 0 ? std::min(*length, cap) : length;
  };
  for (const char* word : {"Class", "Type"}) {
    if (const auto kind = statedValue(file, {fmt::format("Softening{}OfPartType{}", word, type)})) {
      return capped(fmt::format("SofteningComoving{}{}", word, *kind),
                    fmt::format("SofteningMaxPhys{}{}", word, *kind));
    }
  }
  const std::vector<double> reaches =
      file.attribute("/Header", "Fixed_ForceSoftening_Keplerian_Kernel_Extent");
  if (type < reaches.size()) return reaches[type] / splineSupport;

  constexpr std::array names{"Gas", "Halo", "Disk", "Bulge", "Stars", "Bndry"};
  if (type >= names.size()) return std::nullopt;
  const std::string name = fmt::format("Softening{}", names.at(type));
  if (const std::optional<double> length = capped(name, name + "MaxPhys")) return length;
  return swiftSoftening(file, header, type);
}

void giveSofteningsByType(const Hdf5Reader& file, const GadgetHeader& header, World& world) {
  std::vector<double> lengths(header.counts.size());
  for (std::size_t type = 0; type < lengths.size(); ++type) {
    const double length = softeningOfType(file, header, type).value_or(-1);
    lengths[type] = length >= 0 && std::isfinite(length) ? length : -1;
  }
  for (Body& body : world.bodies) body.softening = lengths[typeOf(body)];
}

std::optional<UnitSystem> unitsInAttributes(const Hdf5Reader& file) {
  const auto stated = [&](Names names) { return statedValue(file, names).value_or(0); };
  UnitSystem units{stated({"UnitLength_in_cm", "UnitLength_In_CGS", swiftLengthUnit}),
                   stated({"UnitMass_in_g", "UnitMass_In_CGS", swiftMassUnit}),
                   stated({"UnitVelocity_in_cm_per_s", "UnitVelocity_In_CGS"})};
  if (const double seconds = stated({"UnitTime_in_s", swiftTimeUnit});
      units.velocityCmPerSecond == 0 && seconds > 0)
    units.velocityCmPerSecond = units.lengthCm / seconds;
  if (std::min({units.lengthCm, units.massGrams, units.velocityCmPerSecond}) > 0) return units;
  return std::nullopt;
}

// Some files give a unit with each dataset, as a factor to cgs or as text.
StatedUnits unitsOfDatasets(const Hdf5Reader& file, const GadgetHeader& header) {
  StatedUnits stated;
  const auto take = [&](const std::optional<Hdf5Rows>& rows, Dimension dimension,
                        std::optional<double>& unit) {
    if (!rows) return;
    std::optional<double> own = file.number(rows->name, "to_cgs");
    if (!own) own = file.number(rows->name, "CGSConversionFactor");
    for (const char* name : {"units", "unit", "Units", "Unit"}) {
      if (!own) own = readUnit(rows->name, file.textAttribute(rows->name, name), dimension);
    }
    if (!own || !std::isnormal(*own) || *own < 0) return;
    if (unit.value_or(*own) != *own)
      throw InputError(rows->name + " has another unit than the types before it");
    unit = own;
  };
  for (int type = 0; type < std::ssize(header.counts); ++type) {
    if (header.counts[type] == 0) continue;
    const TypeDatasets datasets(file, header, type);
    take(datasets.positions, dimension::length, stated.length);
    take(datasets.masses, dimension::mass, stated.mass);
    take(datasets.velocities, dimension::velocity, stated.velocity);
  }
  return stated;
}

void adoptUnitsOfDatasets(const Hdf5Reader& source, const GadgetHeader& header,
                          const ReadHints& hints, InputFile& file) {
  const StatedUnits stated = unitsOfDatasets(source, header);
  const UnitSystem units = adoptUnits(file, stated, hints);
  const double time = file.world.time;
  convertUnits(file.world, {factorInto(units, dimension::length, stated.length),
                            factorInto(units, dimension::mass, stated.mass),
                            factorInto(units, dimension::velocity, stated.velocity)});
  file.world.time = time;
}

Layer statedOptions(const Hdf5Reader& file) {
  // In Gadget, a value of 0 means that G follows from the units.
  const double constant =
      statedValue(file, {"GravityConstantInternal", "Gravitational_Constant_In_Code_Inits"})
          .value_or(swiftGravity(file));
  Layer options;
  if (std::optional<UnitSystem> units = unitsInAttributes(file)) {
    // Gadget expresses N-body units as cgs with G = 1.
    if (constant == 1 && nameOf(*units) == "cgs") units = UnitSystem{};
    options.add({"units", nameOf(*units), "its units"});
  }
  if (constant > 0) options.add({"G", fmt::format("{}", constant), "its parameters"});
  return options;
}

}  // namespace

InputFile readGadgetHdf5(const std::filesystem::path& path, const ReadHints& hints) {
  const Hdf5Reader source(path);
  if (isCheckpoint(source)) requireKnownVersion(source);
  const GadgetSet set(path, inspectGadgetHdf5);
  const auto readBodies = [&](InputFile& into) {
    set.readInto(into.world, [&](const auto& part, const GadgetHeader& header, auto cursors) {
      const Hdf5Reader file(part);
      for (const TypeCursor& cursor : cursors)
        if (header.counts[cursor.type] > 0) readBodiesOfType(file, header, into, cursor);
      readGasFields(file, header, into.unmodelled);
    });
  };

  const std::string format = "gadget-hdf5";
  if (isCheckpoint(source)) {
    InputFile file{.format = format, .world = blankCheckpointWorld(source, set.counts())};
    readBodies(file);
    readCheckpoint(source, file);
    if (std::isnormal(set.header().boxSize)) file.unmodelled.periodicBox = set.header().boxSize;
    return file;
  }
  InputFile file = set.blankFile(format);
  giveSofteningsByType(source, set.header(), file.world);
  readBodies(file);
  for (const Assignment& option : statedOptions(source)) file.options.add(option);
  if (!unitsInAttributes(source))
    adoptUnitsOfDatasets(source, inspectGadgetHdf5(path), hints, file);
  settleGadgetUnits(file, set.header(), hints);
  return file;
}

}  // namespace lockstep
