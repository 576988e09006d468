// Writes a snapshot that GADGET-4 can read as initial conditions, with the checkpoint in an extra
// group.
#include <fmt/core.h>

#include <algorithm>
#include <cfloat>

#include "engine/io/checkpoint/checkpoint.hpp"
#include "engine/io/gadget/hdf5_gas.hpp"
#include "engine/io/snapshot_formats.hpp"

namespace lockstep {
namespace {

bool hasRepeatedIds(const World& world) {
  if (std::ranges::adjacent_find(world.bodies, std::greater_equal{}, &Body::id) ==
      world.bodies.end())
    return false;
  std::vector<std::int64_t> ids(world.bodies.size());
  std::ranges::transform(world.bodies, ids.begin(), &Body::id);
  std::sort(ids.begin(), ids.end());
  return std::adjacent_find(ids.begin(), ids.end()) != ids.end();
}

// Floats halve the file, but are used only if they are lossless. Even a single-precision run may
// have values outside their range.
Hdf5Number losslessReal(const Snapshot& snapshot) {
  const auto fits = [](double x) { return std::abs(x) <= FLT_MAX && static_cast<float>(x) == x; };
  const auto fitsFloats = [&](const Body& body) {
    return std::ranges::all_of(std::array{body.position, body.velocity, body.acceleration},
                               [&](Vec3d v) { return fits(v.x) && fits(v.y) && fits(v.z); });
  };
  const bool narrow = snapshot.settings.precision == Precision::float32 &&
                      std::ranges::all_of(snapshot.world.bodies, fitsFloats);
  return narrow ? Hdf5Number::float32 : Hdf5Number::float64;
}

class GadgetHdf5Writer {
 public:
  explicit GadgetHdf5Writer(const Snapshot& snapshot)
      : snapshot_(snapshot),
        world_(snapshot.world),
        counts_(countByType(world_)),
        softenings_(counts_.size()),
        real_(losslessReal(snapshot)),
        renumbered_(hasRepeatedIds(world_)) {
    for (const Body& body : world_.bodies) {
      const double length = softeningToSave(body, snapshot);
      Range& range = softenings_[typeOf(body)];
      range = {std::min(range.least, length), std::max(range.most, length)};
      // GADGET-4 reserves the highest bit of an id.
      if (!renumbered_ && (body.id < 0 || body.id > INT32_MAX)) idNumber_ = Hdf5Number::uint64;
    }
  }

  std::vector<std::string> save(const std::filesystem::path& path) {
    addHeader();
    addParameters();
    for (int type = 0; type < std::ssize(counts_); ++type)
      if (counts_[type] > 0) addBodies(type);
    // With unknown units no run was set up, so omit the checkpoint. The file then opens like its
    // source.
    if (snapshot_.unmodelled.unknownUnits.empty()) addCheckpoint(file_, snapshot_, renumbered_);
    file_.save(path);
    if (!renumbered_) return {};
    return {"some bodies share an id, which Gadget forbids, so ParticleIDs counts them from 1"};
  }

 private:
  struct Range {
    double least = HUGE_VAL;
    double most = -HUGE_VAL;
  };

  void addHeader() {
    const std::string group = "/Header";
    const std::vector<double> counts(counts_.begin(), counts_.end());
    const std::vector<double> zeros(counts.size());
    file_.addAttribute(group, "NumPart_ThisFile", counts, Hdf5Number::uint32);
    file_.addAttribute(group, "NumPart_Total", counts, Hdf5Number::uint64);
    file_.addAttribute(group, "MassTable", zeros, Hdf5Number::float64);
    file_.addAttribute(group, "Time", world_.time);
    file_.addAttribute(group, "Redshift", 0);
    // If this is not 0, yt and Gadget assume a periodic box.
    file_.addAttribute(group, "BoxSize", snapshot_.unmodelled.periodicBox);
    file_.addAttribute(group, "NumFilesPerSnapshot", 1, Hdf5Number::int32);
    // Gadget-2 and the codes that descend from it read these too.
    file_.addAttribute(group, "NumPart_Total_HighWord", zeros, Hdf5Number::uint32);
    file_.addAttribute(group, "Flag_Entropy_ICs", 0, Hdf5Number::int32);
    file_.addAttribute(group, "Flag_DoublePrecision", real_ == Hdf5Number::float64 ? 1 : 0,
                       Hdf5Number::int32);
  }

  // Uses the names from GADGET-4's parameter file, with one softening class for each type.
  void addParameters() {
    const std::string group = "/Parameters";
    const Settings& settings = snapshot_.settings;
    file_.addAttribute(group, "ComovingIntegrationOn", 0, Hdf5Number::int32);
    file_.addAttribute(group, "GravityConstantInternal", settings.gravitationalConstant);
    for (int type = 0; type < std::ssize(counts_); ++type) {
      const double length = counts_[type] > 0 ? softenings_[type].most : settings.softening;
      if (length < 0) continue;
      file_.addAttribute(group, fmt::format("SofteningClassOfPartType{}", type), type,
                         Hdf5Number::int32);
      file_.addAttribute(group, fmt::format("SofteningComovingClass{}", type), length);
      file_.addAttribute(group, fmt::format("SofteningMaxPhysClass{}", type), length);
    }
    const UnitSystem& units = snapshot_.units;
    if (!units.physical()) return;
    file_.addAttribute(group, "UnitLength_in_cm", units.lengthCm);
    file_.addAttribute(group, "UnitMass_in_g", units.massGrams);
    file_.addAttribute(group, "UnitVelocity_in_cm_per_s", units.velocityCmPerSecond);
    // Without it, pynbody gives the age of the universe as the time.
    constexpr double secondsInGigayear = 1e9 * 365.25 * 86400;
    file_.addAttribute(group, "Time_GYR", world_.time * units.timeSeconds() / secondsInGigayear);
  }

  void addBodies(int type) {
    const auto rows = [&](std::string_view name, std::size_t width) {
      return Hdf5Rows{fmt::format("/PartType{}/{}", type, name), counts_[type], width};
    };
    TypeCursor first{type};
    first.at = first.next(world_);
    const auto addVectors = [&](std::string_view name, Vec3d Body::*member) {
      file_.addRows(rows(name, 3), real_, [this, member, at = first](auto block) mutable {
        for (std::size_t k = 0; k < block.size(); k += 3) {
          const Vec3d v = world_.bodies[at.next(world_)].*member;
          block[k] = v.x;
          block[k + 1] = v.y;
          block[k + 2] = v.z;
        }
      });
    };
    const auto addScalars = [&](std::string_view name, auto valueOf) {
      file_.addRows(rows(name, 1), Hdf5Number::float64,
                    [this, valueOf, at = first](auto block) mutable {
                      for (double& value : block) value = valueOf(world_.bodies[at.next(world_)]);
                    });
    };

    addVectors("Coordinates", &Body::position);
    addVectors("Velocities", &Body::velocity);
    addVectors("Acceleration", &Body::acceleration);
    addScalars("Masses", [](const Body& body) { return body.mass; });
    file_.addIntegers(rows("ParticleIDs", 1), idNumber_, [this, at = first](auto block) mutable {
      for (std::uint64_t& id : block) {
        const std::size_t index = at.next(world_);
        id = renumbered_ ? index + 1 : static_cast<std::uint64_t>(world_.bodies[index].id);
      }
    });
    if (type == 0) addGasFields(file_, snapshot_.unmodelled, snapshot_.units, counts_[0]);
    // Gas keeps the potentials of its own file, among its other fields.
    if (type != 0 && !snapshot_.potentials.empty()) {
      file_.addRows(rows("Potential", 1), real_, [this, at = first](auto block) mutable {
        for (double& value : block) value = snapshot_.potentials[at.next(world_)];
      });
    }
    if (softenings_[type].least < softenings_[type].most) {
      addScalars("Softenings",
                 [this](const Body& body) { return softeningToSave(body, snapshot_); });
    }
  }

  const Snapshot& snapshot_;
  const World& world_;
  std::vector<std::uint64_t> counts_;
  std::vector<Range> softenings_;
  Hdf5Number real_;
  bool renumbered_;
  Hdf5Number idNumber_ = Hdf5Number::uint32;
  Hdf5Writer file_;
};

}  // namespace

std::vector<std::string> writeGadgetHdf5(const std::filesystem::path& path,
                                         const Snapshot& snapshot) {
  return GadgetHdf5Writer(snapshot).save(path);
}

}  // namespace lockstep
