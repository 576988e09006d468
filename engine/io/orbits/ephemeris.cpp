#include "engine/io/orbits/ephemeris.hpp"

#include <fmt/core.h>

#include "engine/io/table/text.hpp"
#include "sim/core/errors.hpp"
#include "sim/core/units/world_units.hpp"
#include "sim/scene/particles/sampling.hpp"

namespace lockstep {
namespace {

constexpr const char* ephemerisUnits = "au-day";

// G M in km³/s², from JPL's DE440 and its satellite ephemerides. Horizons prints fewer digits, and
// none for a barycentre.
constexpr auto majorBodies = std::to_array<std::pair<int, double>>({
    {1, 22031.868551},    {2, 324858.592},       {3, 403503.235625},
    {4, 42828.375816},    {5, 126712764.1},      {6, 37940584.8418},
    {7, 5794556.4},       {8, 6836527.10058},    {9, 975.5},
    {199, 22031.868551},  {299, 324858.592},     {301, 4902.800118},
    {399, 398600.435507}, {499, 42828.373621},   {599, 126686531.9004},
    {699, 37931206.2344}, {799, 5793951.256527}, {899, 6835103.145462},
    {999, 869.613818},
});

}  // namespace

std::int64_t codeOfAsteroid(std::int64_t number) {
  constexpr std::int64_t asteroids = 20'000'000;
  constexpr std::int64_t pluto = 134340;
  constexpr std::int64_t plutosBarycentre = 9;
  if (number <= 0 || number >= asteroids) return CatalogEntry::noCode;
  return number == pluto ? plutosBarycentre : asteroids + number;
}

CatalogEntry entryAsJplNames(std::string_view text) {
  text = trimmed(text.substr(0, text.find('{')));
  const std::size_t open = text.ends_with(')') ? text.rfind('(') : std::string_view::npos;
  const std::string_view name = trimmed(text.substr(0, open));
  const std::string_view bracket =
      open < text.size() ? text.substr(open + 1, text.size() - open - 2) : "";
  if (name.empty()) return {.name = std::string(bracket)};
  CatalogEntry entry{parseTableInteger(bracket).value_or(CatalogEntry::noCode), std::string(name)};
  const std::optional<std::int64_t> number = parseTableInteger(name.substr(0, name.find(' ')));
  if (entry.code == CatalogEntry::noCode) entry.code = codeOfAsteroid(number.value_or(0));
  return entry;
}

InputFile newEphemeris(std::string format, double julianDate, CatalogEntry center) {
  InputFile file{.format = std::move(format), .ephemeris = Ephemeris{std::move(center)}};
  file.world.time = julianDate;
  file.options.add({"units", ephemerisUnits, "its units"});
  return file;
}

void addToEphemeris(InputFile& file, const CatalogEntry& entry, Body body) {
  body.component = entry.code == sunCode ? Component::sun
                   : body.mass > 0       ? Component::planet
                                         : Component::star;
  body.type = body.mass > 0 ? otherType : starType;
  if (!entry.name.empty())
    file.world.names.emplace_hint(file.world.names.end(), file.world.count(), entry.name);
  file.world.add(body);
  file.ephemeris.codes.push_back(entry.code);
}

CatalogEntry entryOf(const InputFile& file, int body) {
  return {file.ephemeris.codes[body], file.world.nameOf(body)};
}

double massOfGm(double cubicKilometresPerSquareSecond) {
  return 1e15 * cubicKilometresPerSquareSecond / (cgs::newtonsConstant * cgs::solarMass);
}

std::optional<double> massOfMajorBody(std::int64_t code) {
  if (code == sunCode) return 1;
  const auto* const found = std::ranges::find(majorBodies, code, &std::pair<int, double>::first);
  return found != majorBodies.end() ? std::optional(massOfGm(found->second)) : std::nullopt;
}

double solarAttraction() { return gravitationalConstantIn(parseUnitSystem(ephemerisUnits)); }

EphemerisJoiner::Known EphemerisJoiner::offsetOf(const InputFile& file) const {
  if (known_.empty()) return {};
  if (const auto center = known_.find(file.ephemeris.center); center != known_.end())
    return center->second;
  for (int i = 0; i < file.world.count(); ++i) {
    const Body& body = file.world.bodies[i];
    if (const auto same = known_.find(entryOf(file, i)); same != known_.end())
      return {same->second.position - body.position, same->second.velocity - body.velocity};
  }
  throw InputError(fmt::format(
      "it is centred on {}, which no ephemeris before it places; put one first that does",
      file.ephemeris.center.name));
}

void EphemerisJoiner::requireCountedOnce(std::int64_t code, const std::string& name) {
  const auto holds = [](std::int64_t barycentre, std::int64_t member) {
    return barycentre >= 1 && barycentre <= 9 && member / 100 == barycentre;
  };
  for (const auto& [other, otherName] : massive_) {
    if (!holds(code, other) && !holds(other, code)) continue;
    throw InputError(fmt::format(
        "{} and {} would count one mass twice; give a barycentre or its bodies, but not both",
        otherName, name));
  }
  massive_[code] = name;
}

void EphemerisJoiner::join(InputFile& file) {
  World& world = file.world;
  const bool isDated = file.ephemeris.isDated;
  convertUnits(world,
               conversionBetween(file.options.get<UnitSystem>("units").value_or(UnitSystem{}),
                                 parseUnitSystem(ephemerisUnits)));
  if (isDated && !epoch_) epoch_ = world.time;
  if (isDated && std::abs(world.time - epoch_.value_or(0)) > sameEpoch) {
    throw InputError(fmt::format(
        "it is for JD {}, and the first ephemeris for JD {}; ask Horizons for one date, or put "
        "first the file whose date the others have too",
        world.time, epoch_.value_or(0)));
  }
  const Known offset = offsetOf(file);
  InputFile read = std::move(file);
  file = newEphemeris(read.format, read.world.time, read.ephemeris.center);
  file.warnings = std::move(read.warnings);
  file.ephemeris.isDated = isDated;
  file.hasCarriedOrbits = read.hasCarriedOrbits;
  // Its bodies are pointed at, and so must not move.
  world.bodies.reserve(read.world.bodies.size());
  for (int i = 0; i < read.world.count(); ++i) {
    const CatalogEntry entry = entryOf(read, i);
    Body body = read.world.bodies[i];
    body.position += offset.position;
    body.velocity += offset.velocity;
    if (body.mass > 0) requireCountedOnce(entry.code, entry.name);
    const auto same = known_.find(entry);
    if (Body* const kept = same != known_.end() ? same->second.body : nullptr; kept == nullptr) {
      addToEphemeris(file, entry, body);
    } else if (kept->mass == 0 && body.mass > 0) {
      body.id = kept->id;
      *kept = body;
    }
  }
  // Only now, so that bodies of one file never count as the same.
  for (Body& body : world.bodies) {
    const CatalogEntry entry = entryOf(file, static_cast<int>(body.id));
    if (entry.code != CatalogEntry::noCode || !entry.name.empty())
      known_[entry] = {body.position, body.velocity, &body};
  }
  known_.try_emplace(file.ephemeris.center, Known{offset.position, offset.velocity});
}

}  // namespace lockstep
