// Writes standard Tipsy, which is big-endian with a padded header, and its companion files.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cfloat>
#include <list>

#include "engine/io/file/files.hpp"
#include "engine/io/snapshot_formats.hpp"
#include "engine/io/tipsy/info.hpp"
#include "engine/io/tipsy/param.hpp"
#include "engine/io/tipsy/tipsy.hpp"
#include "sim/core/body_id.hpp"

namespace lockstep {
namespace {

Component tipsyComponentOf(const Body& body) {
  const int type = typeOf(body);
  if (type == 0) return Component::gas;
  return type == 1 || body.component == Component::dark ? Component::dark : Component::star;
}

template <class Number>
void appendBigEndian(fmt::memory_buffer& bytes, Number value) {
  auto raw = std::bit_cast<std::array<char, sizeof value>>(value);
  if (std::endian::native == std::endian::little) std::reverse(raw.begin(), raw.end());
  bytes.append(raw);
}

// Whether two unsoftened bodies are so close that floats would keep fewer than three digits of
// their distance.
bool hasTightPair(const Snapshot& snapshot) {
  constexpr double leastShare = 1e3 * FLT_EPSILON;
  constexpr std::size_t mostNeighbours = 64;
  std::vector<Vec3d> points;
  for (const Body& body : snapshot.world.bodies) {
    if (softeningToSave(body, snapshot) == 0) points.push_back(body.position);
  }
  std::ranges::sort(points, {}, &Vec3d::x);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double least = leastShare * length(points[i]);
    const std::size_t end = std::min(points.size(), i + mostNeighbours);
    for (std::size_t j = i + 1; j < end && points[j].x - points[i].x < least; ++j) {
      if (length(points[j] - points[i]) < least) return true;
    }
  }
  return false;
}

// Floats also lose a system's structure if it is far from the origin or moves fast, relative to its
// size.
bool needsDoubles(const Snapshot& snapshot) {
  constexpr double mostSizesAway = 100;
  const auto isFar = [&](Vec3d Body::*quantity) {
    const Bulk bulk = bulkOf(snapshot.world, 0.5, quantity);
    return bulk.radius > 0 && length(bulk.center) > mostSizesAway * bulk.radius;
  };
  return isFar(&Body::position) || isFar(&Body::velocity) ||
         (!snapshot.world.isRigid() && hasTightPair(snapshot));
}

// Tipsy assumes G = 1, so masses are stored as G m to give the same orbits.
double massFactorOf(const Snapshot& snapshot) {
  const double constant = snapshot.settings.gravitationalConstant;
  return constant > 0 ? constant : gravitationalConstantIn(snapshot.units);
}

class TipsyWriter {
 public:
  TipsyWriter(const std::filesystem::path& path, const Snapshot& snapshot)
      : path_(path),
        snapshot_(snapshot),
        world_(snapshot.world),
        massFactor_(massFactorOf(snapshot)),
        doubles_(needsDoubles(snapshot)) {
    for (const GasField& field : snapshot.unmodelled.gasFields) {
      const auto* const slot = std::ranges::find(tipsyGasFields, field.name);
      if (field.width != 1 || !isTipsyArrayName(field.name)) {
        notes_.push_back(fmt::format("Tipsy cannot hold the gas's {}; .hdf5 keeps it", field.name));
      } else if (slot == tipsyGasFields.end()) {
        arrays_.push_back(&field);
      } else {
        slots_.at(slot - tipsyGasFields.begin()) = {&field,
                                                    field.name == "Density" ? massFactor_ : 1};
      }
    }
    const GasField* const energy = snapshot.unmodelled.gasField("InternalEnergy");
    if (slots_[1].field == nullptr && energy != nullptr && snapshot.units.physical())
      slots_[1] = {energy, 1 / internalEnergyPerKelvin(snapshot.units)};
  }

  std::vector<std::string> save() {
    // No file is committed until all are on the disk, and the main file is committed last.
    std::list<PartialFile> files;
    files.emplace_front(path_).write([&](std::ostream& out) { writeBodies(out); });
    files.emplace_front(tipsyArrayPath(path_, "iord")).write([&](std::ostream& out) {
      writeArray(out, [&](int body, std::size_t /*place*/) { return world_.bodies[body].id; });
    });
    for (const GasField* field : arrays_) {
      files.emplace_front(tipsyArrayPath(path_, field->name)).write([&](std::ostream& out) {
        writeArray(out, [&](int /*body*/, std::size_t place) {
          return place < field->values.size() ? field->values[place] : 0;
        });
      });
    }
    files.emplace_front(tipsyInfoPath(path_)).write([&](std::ostream& out) {
      out << formatTipsyInfo(info());
    });
    for (std::string& note : writeTipsyParameters(path_, unitsOfRecords(), doubles_))
      notes_.push_back(std::move(note));
    for (PartialFile& file : files) file.commit();
    noteLosses();
    return std::move(notes_);
  }

 private:
  struct GasSlot {
    const GasField* field = nullptr;
    double factor = 1;
  };

  // Calls visit(family, body, index in the file). Gas comes first, so for a gas body that is also
  // its index in the gas fields.
  template <class Visit>
  void byFamily(Visit visit) const {
    std::size_t place = 0;
    for (const TipsyFamily& family : tipsyFamilies) {
      for (int body = 0; body < world_.count(); ++body) {
        if (tipsyComponentOf(world_.bodies[body]) == family.component) visit(family, body, place++);
      }
    }
  }

  void writeBodies(std::ostream& out) const {
    fmt::memory_buffer bytes;
    appendBigEndian(bytes, world_.time);
    appendBigEndian(bytes, world_.count());
    appendBigEndian(bytes, std::int32_t{3});
    for (const TipsyFamily& family : tipsyFamilies) {
      const auto count = std::ranges::count(world_.bodies, family.component, tipsyComponentOf);
      appendBigEndian(bytes, static_cast<std::int32_t>(count));
    }
    appendBigEndian(bytes, std::int32_t{0});
    byFamily([&](const TipsyFamily& family, int body, std::size_t place) {
      appendRecord(bytes, family, world_.bodies[body], place);
      if (bytes.size() >= writeBufferBytes) drain(bytes, out);
    });
    drain(bytes, out);
  }

  // Writes text, the only form in which both yt and pynbody read 64-bit ids.
  template <class ValueOf>
  void writeArray(std::ostream& out, ValueOf valueOf) const {
    fmt::memory_buffer text;
    fmt::format_to(fmt::appender(text), "{}\n", world_.count());
    byFamily([&](const TipsyFamily& /*family*/, int body, std::size_t place) {
      fmt::format_to(fmt::appender(text), "{}\n", valueOf(body, place));
      if (text.size() >= writeBufferBytes) drain(text, out);
    });
    drain(text, out);
  }

  void appendRecord(fmt::memory_buffer& bytes, const TipsyFamily& family, const Body& body,
                    std::size_t place) const {
    const auto append = [&](double value) {
      if (std::abs(value) > FLT_MAX) {
        throw std::runtime_error(fmt::format(
            "cannot write {}: body {} has the value {:.4g}, which is too large for Tipsy's floats; "
            "use .hdf5 or .csv",
            path_.string(), formatId(body.id), value));
      }
      appendBigEndian(bytes, static_cast<float>(value));
    };
    append(massFactor_ * body.mass);
    for (const Vec3d v : {body.position, body.velocity}) {
      for (const double value : {v.x, v.y, v.z})
        doubles_ ? appendBigEndian(bytes, value) : append(value);
    }
    for (int extra = 0; extra < family.extras; ++extra) {
      const GasSlot slot = family.component == Component::gas ? slots_.at(extra) : GasSlot{};
      if (extra == family.softeningAt) {
        append(std::max(softeningToSave(body, snapshot_), 0.0) * splineSupport / tipsyReach);
      } else if (extra + 1 == family.extras && slot.field == nullptr &&
                 !snapshot_.potentials.empty()) {
        append(snapshot_.potentials[&body - world_.bodies.data()]);
      } else {
        append(slot.field != nullptr ? slot.factor * slot.field->values.at(place) : 0);
      }
    }
  }

  [[nodiscard]] UnitSystem unitsOfRecords() const {
    if (!snapshot_.units.physical()) return {};
    const double length = unitOf(snapshot_.units, dimension::length);
    const double velocity = unitOf(snapshot_.units, dimension::velocity);
    return {length, length * velocity * velocity / cgs::newtonsConstant, velocity};
  }

  [[nodiscard]] TipsyInfo info() const {
    TipsyInfo info{.bodies = world_.count(),
                   .time = world_.time,
                   .units = snapshot_.units,
                   .massFactor = massFactor_,
                   .spline = snapshot_.settings.softeningLaw == SofteningLaw::spline,
                   .isRigid = world_.isRigid(),
                   .periodicBox = snapshot_.unmodelled.periodicBox,
                   .inPotentials = snapshot_.hadPotentials(),
                   .mark = snapshot_.mark};
    if (snapshot_.unmodelled.unknownUnits.empty())
      info.gravitationalConstant = snapshot_.settings.gravitationalConstant;
    for (const GasField* field : arrays_) info.gasArrays.push_back(field->name);
    byFamily([&](const TipsyFamily& /*family*/, int body, std::size_t place) {
      if (const auto name = world_.names.find(body); name != world_.names.end())
        info.names[static_cast<int>(place)] = name->second;
    });
    return info;
  }

  void noteLosses() {
    if (doubles_) {
      notes_.emplace_back(
          "its positions and velocities are doubles, since floats would blur these bodies; yt "
          "reads only floats, so give it .hdf5");
    } else if (snapshot_.settings.precision == Precision::float64) {
      notes_.emplace_back("Tipsy holds single precision; .hdf5 and .csv keep every digit");
    }
    if (snapshot_.settings.relativity || snapshot_.settings.collisions == Collisions::merge)
      notes_.emplace_back("Tipsy holds neither radii nor relativity; .hdf5 and .csv keep both");
    const auto changesType = [](const Body& body) {
      return typeOf(body) != typeOf({.component = tipsyComponentOf(body)});
    };
    if (world_.isRigid()) {
      notes_.emplace_back("Tipsy holds point masses, so shapes, spins and walls are left out");
    } else if (std::ranges::any_of(world_.bodies, changesType)) {
      notes_.emplace_back(
          "Tipsy tells only gas, dark matter and stars apart; .hdf5 keeps all types");
    }
  }

  const std::filesystem::path& path_;
  const Snapshot& snapshot_;
  const World& world_;
  double massFactor_;
  bool doubles_;
  std::array<GasSlot, tipsyGasFields.size()> slots_;
  std::vector<const GasField*> arrays_;
  std::vector<std::string> notes_;
};

}  // namespace

std::vector<std::string> writeTipsy(const std::filesystem::path& path, const Snapshot& snapshot) {
  return TipsyWriter(path, snapshot).save();
}

}  // namespace lockstep
