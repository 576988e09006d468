#include "engine/io/gadget/gadget.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "engine/io/body_checks.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

bool isPartNumber(const std::string& extension) {
  return extension.size() > 1 && extension.find_first_not_of("0123456789", 1) == std::string::npos;
}

// The name of file `number` of the set, given a name such as "snap.3" or "snap.3.hdf5".
std::optional<std::filesystem::path> siblingOf(std::filesystem::path path, int number) {
  const std::string own = fmt::format(".{}", number);
  if (isPartNumber(path.extension())) return path.replace_extension(own);
  const std::string suffix = path.extension();
  if (!isPartNumber(path.replace_extension().extension())) return std::nullopt;
  return path.replace_extension(own + suffix);
}

template <class Action>
void concerningPart(const std::filesystem::path& path, int files, Action action) {
  try {
    action();
  } catch (const InputError& error) {
    if (files <= 1) throw;
    throw InputError(fmt::format("{}, one of the snapshot's {} files: {}", path.filename().string(),
                                 files, error.what()));
  }
}

std::uint64_t sumOf(const std::vector<std::uint64_t>& counts) {
  return std::accumulate(counts.begin(), counts.end(), std::uint64_t{0});
}

}  // namespace

Component componentOfType(int type) {
  if (type == 0) return Component::gas;
  if (type == 1) return Component::dark;
  return type == 3 ? Component::bulge : Component::star;
}

std::vector<std::uint64_t> countByType(const World& world) {
  std::vector<std::uint64_t> counts(mostTypes);
  for (const Body& body : world.bodies) ++counts[typeOf(body)];
  while (counts.size() > usualTypeCount && counts.back() == 0) counts.pop_back();
  return counts;
}

// In a cosmological run, Gadget's time is the scale factor.
bool GadgetHeader::isCosmological() const {
  const bool timeIsScale = std::abs(time * (1 + redshift) - 1) < 1e-3;
  // Any two of the three signs are enough, because programs that write Gadget files omit some.
  const std::array signs{timeIsScale, redshift > 1e-3, boxSize > 0 && omegaMatter > 0};
  return comoving.value_or(std::ranges::count(signs, true) >= 2);
}

UnitConversion GadgetHeader::toPhysical() const {
  if (!isCosmological()) return {};
  const double a = scaleFactor();
  if (!std::isnormal(a) || a < 0 || !std::isnormal(littleH())) {
    throw InputError(fmt::format("it is cosmological, with a redshift of {} and an h of {}",
                                 redshift, littleH()));
  }
  return ofSwift ? UnitConversion{a} : UnitConversion{a / littleH(), 1 / littleH(), std::sqrt(a)};
}

// Gadget stores internal energies in physical units, so velocities get no factor here.
double GadgetHeader::gasFactor(const GasField& field) const {
  UnitConversion conversion = toPhysical();
  conversion.velocity = 1;
  return conversion.of(field.dimension.value_or(Dimension{}));
}

GadgetSet::GadgetSet(const std::filesystem::path& path, const Inspect& inspect) {
  const GadgetHeader given = inspect(path);
  const int files = given.files;
  // Programs that merge a set into one file often leave the old file count in the header.
  if (files <= 1 || (sumOf(given.counts) > 0 && given.counts == given.totals)) {
    addPart(path, given);
    return;
  }
  for (int number = 0; number < files; ++number) {
    const std::optional<std::filesystem::path> part = siblingOf(path, number);
    if (!part) {
      throw InputError(fmt::format(
          "it is one of {} files, but has no number in its name, as in snap.0 or snap.0.hdf5, by "
          "which to find the others",
          files));
    }
    concerningPart(*part, files, [&] { addPart(*part, inspect(*part)); });
  }
  if (const std::string cause = disagreementWithTotals(); !cause.empty()) throw InputError(cause);
}

void GadgetSet::addPart(const std::filesystem::path& path, GadgetHeader header) {
  if (!std::isfinite(header.time)) throw InputError("the time in its header is not finite");
  if (parts_.empty()) counts_.resize(header.counts.size());
  parts_.push_back({path, std::move(header)});
  const GadgetHeader& added = parts_.back().header;
  if (added.time != this->header().time || added.counts.size() != counts_.size())
    throw InputError("its time or its number of types differs from the first file's");
  for (std::size_t type = 0; type < counts_.size(); ++type) {
    const double mass = added.masses[type];
    if (added.counts[type] > 0 && !(mass >= 0 && std::isfinite(mass)))
      throw InputError(fmt::format("its mass table has {} for type {}", mass, type));
    counts_[type] += added.counts[type];
  }
  requireRoomForBodies(sumOf(counts_));
}

std::string GadgetSet::disagreementWithTotals() const {
  if (sumOf(header().totals) == 0 || header().totals == counts_) return {};
  return fmt::format("it holds {} bodies by type, but its header gives the totals {}",
                     fmt::join(counts_, " "), fmt::join(header().totals, " "));
}

InputFile GadgetSet::blankFile(std::string format) const {
  InputFile file{.format = std::move(format)};
  file.world.bodies.reserve(sumOf(counts_));
  for (int type = 0; type < std::ssize(counts_); ++type) {
    // In a cosmological zoom simulation, types 2 and 3 are low-resolution dark matter.
    const bool coarse = header().isCosmological() && (type == 2 || type == 3);
    const Body body{.component = coarse ? Component::dark : componentOfType(type),
                    .type = static_cast<std::int8_t>(type)};
    for (std::uint64_t k = 0; k < counts_[type]; ++k) file.world.add(body);
  }
  file.options.add({"softening-law", "spline", "its format"});
  if (const std::string cause = disagreementWithTotals(); !cause.empty())
    file.warnings.push_back(cause);
  if (file.world.bodies.empty()) file.warnings.emplace_back("it holds no bodies");
  return file;
}

void GadgetSet::readInto(World& world, const Fill& fill) const {
  world.time = header().time;
  std::vector<TypeCursor> cursors(counts_.size());
  for (int type = 0; type < std::ssize(cursors); ++type) {
    cursors[type].type = type;
    if (counts_[type] > 0) cursors[type].at = cursors[type].next(world);
  }
  for (const Part& part : parts_) {
    concerningPart(part.path, static_cast<int>(parts_.size()),
                   [&] { fill(part.path, part.header, cursors); });
    for (TypeCursor& cursor : cursors) {
      const double commonMass = part.header.masses[cursor.type];
      for (std::uint64_t k = 0; k < part.header.counts[cursor.type]; ++k) {
        Body& body = world.bodies[cursor.next(world)];
        if (commonMass > 0) body.mass = commonMass;
      }
    }
  }
  requireSoundBodies(world);
}

}  // namespace lockstep
