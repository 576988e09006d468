#include "engine/io/checkpoint/checkpoint.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "engine/io/checkpoint/point_masses.hpp"
#include "engine/io/checkpoint/rigid_bodies.hpp"
#include "engine/io/gadget/gadget.hpp"
#include "engine/io/hdf5/record_table.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

constexpr int checkpointVersion = 2;
constexpr const char* checkpointGroup = "/Lockstep";

std::string inCheckpoint(std::string_view name) {
  return fmt::format("{}/{}", checkpointGroup, name);
}

// The values that exist once per run, stored as a table with one row.
struct RunRow {
  RunProgress progress;
  Vec3d field;
  double motionTime;
  double computingLength;
  std::int64_t fingerprint;
  Vec3d frameStart;
  Vec3d frameVelocity;
  double frameAge;
  Subdivision subdivision;
  ContactMemory contactMemory;
  Ledger ledger;
};

void describeLedger(RecordFields& fields, const std::string& prefix, const Ledger& ledger) {
  fields.optionalField(prefix + "work", ledger.work);
  fields.optionalField(prefix + "dissipation", ledger.dissipation);
  fields.optionalField(prefix + "impulse", ledger.impulse);
  fields.optionalField(prefix + "angular_impulse", ledger.angularImpulse);
  fields.optionalField(prefix + "gross_impulse", ledger.grossImpulse);
  fields.optionalField(prefix + "gross_angular_impulse", ledger.grossAngularImpulse);
}

RecordTable<RunRow> runTable() {
  return {inCheckpoint("run"), [](RecordFields& fields, const RunRow& row) {
            constexpr FieldRange exactWhole{0, 0x1p53};
            const Diagnostics& start = row.progress.baseline;
            fields.field("steps", row.progress.steps, exactWhole);
            fields.field("clock_time", row.progress.clockTime);
            fields.field("steps_on_clock", row.progress.stepsOnClock, {-0x1p53, 0x1p53});
            fields.field("start_kinetic_energy", start.energy.kinetic);
            fields.field("start_potential_energy", start.energy.potential);
            fields.field("start_momentum", start.momentum);
            fields.field("start_momentum_scale", start.momentumScale);
            fields.field("start_angular_momentum", start.angularMomentum);
            fields.field("start_angular_momentum_scale", start.angularMomentumScale);
            fields.optionalField("start_internal_kinetic_energy", start.internal.kinetic);
            fields.optionalField("start_internal_angular_momentum", start.internal.angularMomentum);
            fields.optionalField("frame_start", row.frameStart);
            fields.optionalField("frame_velocity", row.frameVelocity);
            fields.optionalField("frame_age", row.frameAge);
            fields.optionalField("halvings", row.subdivision.halvings,
                                 FieldRange{0, Subdivision::mostHalvings});
            fields.optionalField("until_review", row.subdivision.untilReview, FieldRange{0, 1024});
            fields.optionalField("excess", row.subdivision.excess, FieldRange{0});
            fields.optionalField("contact_margin", row.contactMemory.margin, FieldRange{0});
            fields.optionalField("quiet_margin", row.contactMemory.quietMargin, FieldRange{0});
            fields.optionalField("force_span", row.contactMemory.forceSpan, FieldRange{0});
            describeLedger(fields, "", row.ledger);
            describeLedger(fields, "start_", start.ledger);
            fields.field("field", row.field);
            fields.field("motion_time", row.motionTime);
            fields.field("computing_length", row.computingLength);
            fields.field("fingerprint", row.fingerprint, exactWhole);
          }};
}

// Rows are in the world's order. Each Gadget type's group keeps its bodies in that order too, so
// the type column is enough to restore it. has(column, holds) says whether one of the rarer columns
// is there, which it is if any body `holds` something for it.
template <class Has>
RecordTable<Body> bodyTable(Has has) {
  return {inCheckpoint("bodies"), [=](RecordFields& fields, const Body& row) {
            fields.field("component", row.component, {0, static_cast<double>(Component::planet)});
            fields.field("system", row.system, {0, UINT8_MAX});
            fields.field("type", row.type, {-1, INT8_MAX});
            if (has("softening", [](const Body& body) { return body.softening >= 0; }))
              fields.field("softening", row.softening);
            if (has("radius", [](const Body& body) { return body.radius > 0; }))
              fields.field("radius", row.radius, {0});
            if (has("step", [](const Body& body) { return body.step > 0; }))
              fields.field("step", row.step, {0, FLT_MAX});
          }};
}

RecordTable<RestFrame::Remainder> frameRemainderTable(const World& world) {
  return {inCheckpoint("frame_remainders"),
          [&](RecordFields& fields, const RestFrame::Remainder& row) {
            fields.field("body", row.body, {0, world.count() - 1.0});
            fields.field("position", row.position);
            fields.field("velocity", row.velocity);
          }};
}

// The indices of the named bodies. The names themselves are in a parallel list of strings.
RecordTable<int> namedTable(const World& world) {
  return {inCheckpoint("names"), [&](RecordFields& fields, const int& row) {
            fields.field("body", row, {0, world.count() - 1.0});
          }};
}

void addNames(Hdf5Writer& file, const World& world) {
  if (world.names.empty()) return;
  std::vector<int> places;
  std::vector<std::string> names;
  for (const auto& [place, name] : world.names) {
    places.push_back(place);
    names.push_back(name);
  }
  namedTable(world).addCopy(file, std::move(places));
  file.addTexts(inCheckpoint("names/name"), names);
}

void readNames(const Hdf5Reader& file, World& world) {
  if (!file.has(inCheckpoint("names"))) return;
  const std::vector<int> places = namedTable(world).read(file);
  const std::vector<std::string> names = file.texts(inCheckpoint("names/name"));
  if (names.size() != places.size()) throw InputError("its names are not one for each named body");
  for (std::size_t i = 0; i < names.size(); ++i) world.names[places[i]] = names[i];
}

Hdf5Rows idRows(const World& world) { return {inCheckpoint("bodies/id"), world.bodies.size()}; }

// A hash of the data in Gadget's groups, to detect edits by the user. It has 53 bits, so that a
// double holds it exactly.
std::int64_t fingerprintOf(const World& world) {
  auto hash = std::bit_cast<std::uint64_t>(world.time);
  for (const Body& body : world.bodies) {
    const Vec3d x = body.position;
    const Vec3d v = body.velocity;
    for (const double value : {body.mass, x.x, x.y, x.z, v.x, v.y, v.z})
      hash = std::rotl((hash ^ std::bit_cast<std::uint64_t>(value)) * 0x9e3779b97f4a7c15U, 29);
  }
  return static_cast<std::int64_t>((hash ^ hash >> 32U) & ((std::uint64_t{1} << 53U) - 1));
}

template <class Action>
auto concerningCheckpoint(Action action) {
  try {
    return action();
  } catch (const InputError& error) {
    throw InputError(fmt::format(
        "its checkpoint is damaged: {}; without the group {} it would open as plain bodies",
        error.what(), checkpointGroup));
  }
}

Layer readSavedOptions(const Hdf5Reader& file) {
  std::vector<Assignment> options;
  for (const std::string& text : file.texts(inCheckpoint("options"))) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos) throw InputError("an option is not of the form NAME=VALUE");
    options.emplace_back(text.substr(0, equals), text.substr(equals + 1), "its saved options");
  }
  return Layer(options);
}

RestFrame readFrame(const Hdf5Reader& file, const RunRow& run, const World& world) {
  RestFrame frame{run.frameStart, run.frameVelocity, run.frameAge};
  if (file.has(inCheckpoint("frame_remainders")))
    frame.remainders = frameRemainderTable(world).read(file);
  return frame;
}

// Version 1 stores only the totals. An isolated system's centre of mass moves along its momentum,
// so its current position gives the same angular momentum as its initial one.
void deriveInternalMotion(Diagnostics& start, const World& world) {
  const double mass = totalMass(world);
  start.internal = world.isIsolated() && mass > 0
                       ? internalMotionOf(start, mass, centerOfMass(world))
                       : InternalMotion{start.energy.kinetic, start.angularMomentum};
}

}  // namespace

void addCheckpoint(Hdf5Writer& file, const Snapshot& snapshot, bool withIds) {
  const World& world = snapshot.world;
  file.addAttribute(checkpointGroup, "version", checkpointVersion, Hdf5Number::int32);
  for (const auto& [name, value] : runMarkFields) {
    if (snapshot.mark.*value == 0) continue;
    file.addAttribute(checkpointGroup, name, static_cast<double>(snapshot.mark.*value),
                      Hdf5Number::int64);
  }
  // Attributes are read as doubles.
  if (const std::uint64_t next = snapshot.progress.nextId;
      next > 0 && next < (std::uint64_t{1} << 53U))
    file.addAttribute(checkpointGroup, "next_id", static_cast<double>(next), Hdf5Number::int64);
  std::vector<std::string> options;
  for (const auto& [name, value] : snapshot.options.texts())
    options.push_back(fmt::format("{}={}", name, value));
  file.addTexts(inCheckpoint("options"), options);
  RestFrame frame = world.frame.value_or(RestFrame{});
  runTable().addCopy(
      file, {{snapshot.progress, world.field, world.motionTime, world.computingLength,
              fingerprintOf(world), frame.start, frame.velocity, frame.age, world.subdivision,
              world.contactMemory, world.ledger}});
  if (!frame.remainders.empty())
    frameRemainderTable(world).addCopy(file, std::move(frame.remainders));

  bodyTable([&](const char* /*column*/, auto holds) {
    return std::ranges::any_of(world.bodies, holds);
  }).add(file, world.bodies);
  if (withIds) {
    file.addIntegers(idRows(world), Hdf5Number::uint64,
                     [body = world.bodies.begin()](std::span<std::uint64_t> ids) mutable {
                       for (std::uint64_t& id : ids) id = static_cast<std::uint64_t>((body++)->id);
                     });
  }
  addNames(file, world);
  addPotentials(file, checkpointGroup, world);
  addIntegratorMemory(file, checkpointGroup, world);
  addRigidState(file, checkpointGroup, world);
}

bool isCheckpoint(const Hdf5Reader& file) { return file.has(checkpointGroup); }

RunMark readCheckpointMark(const Hdf5Reader& file) {
  RunMark mark;
  if (!isCheckpoint(file)) return mark;
  for (const auto& [name, value] : runMarkFields)
    mark.*value = markValueOf(file.number(checkpointGroup, name).value_or(0));
  return mark;
}

void requireKnownVersion(const Hdf5Reader& file) {
  const double version = concerningCheckpoint([&] {
    const double stated = file.number(checkpointGroup, "version").value_or(0);
    if (!(stated >= 1)) throw InputError("it has no version");
    return stated;
  });
  if (version > checkpointVersion) {
    throw InputError(fmt::format(
        "it is a checkpoint of version {}, from a later Lockstep; this one reads up to version {}",
        version, checkpointVersion));
  }
}

World blankCheckpointWorld(const Hdf5Reader& file, const std::vector<std::uint64_t>& countsByType) {
  return concerningCheckpoint([&] {
    World world{.bodies = bodyTable([&](const char* column, auto /*holds*/) {
                            return file.has(inCheckpoint("bodies/") + column);
                          }).read(file)};
    for (int i = 0; i < world.count(); ++i) world.bodies[i].id = i;
    std::vector<std::uint64_t> own = countByType(world);
    own.resize(std::max(own.size(), countsByType.size()));
    if (own != countsByType) {
      throw InputError(fmt::format("it was saved with {} bodies by type, but the header counts {}",
                                   fmt::join(own, " "), fmt::join(countsByType, " ")));
    }
    return world;
  });
}

void readCheckpoint(const Hdf5Reader& file, InputFile& into) {
  concerningCheckpoint([&] {
    World& world = into.world;
    const std::vector<RunRow> rows = runTable().read(file);
    if (rows.size() != 1) throw InputError(inCheckpoint("run") + " does not have one row");
    const RunRow& run = rows.front();
    into.options = readSavedOptions(file);
    world.field = run.field;
    world.motionTime = run.motionTime;
    if (file.has(idRows(world).name)) {
      file.readIntegers(idRows(world), [body = world.bodies.begin()](auto ids) mutable {
        for (const std::uint64_t id : ids) (body++)->id = static_cast<std::int64_t>(id);
      });
    }
    readNames(file, world);
    readPotentials(file, checkpointGroup, world);
    readRigidState(file, checkpointGroup, world);

    if (run.fingerprint == fingerprintOf(world)) {
      into.progress = run.progress;
      const double nextId = file.number(checkpointGroup, "next_id").value_or(0);
      if (!(nextId >= 0 && nextId < 0x1p53)) throw InputError("its next_id is out of range");
      into.progress->nextId = static_cast<std::uint64_t>(nextId);
      world.computingLength = run.computingLength;
      world.subdivision = run.subdivision;
      world.contactMemory = run.contactMemory;
      world.ledger = run.ledger;
      into.progress->hasBalance = !world.isRigid() || file.has(inCheckpoint("run/work"));
      world.frame = readFrame(file, run, world);
      if (!file.has(inCheckpoint("run/start_internal_kinetic_energy")))
        deriveInternalMotion(into.progress->baseline, world);
      readIntegratorMemory(file, checkpointGroup, world);
    } else {
      into.warnings.emplace_back(
          "its bodies or its time were changed after it was saved, so it starts a new run with the "
          "saved options");
    }
  });
}

}  // namespace lockstep
