#include "engine/io/scene/orbits.hpp"

#include <fmt/core.h>

#include "engine/io/scene/tables.hpp"

namespace lockstep {
namespace {

void readPrimary(const Section& section, const EarlierSystems& earlier, OrbitRecipe& orbit) {
  if (!section.has("around")) return;
  if (section.get("around").type == TomlValue::Type::number) {
    const int table = section.whole("around", 0, INT32_MAX);
    section.require(table < earlier.count, "around",
                    fmt::format("be a name, or count the {} earlier [[body]] and [[system]] tables "
                                "from 0",
                                earlier.count));
    orbit.system = table;
    return;
  }
  orbit.body = section.text("around");
  section.require(!orbit.body.empty(), "around", "not be empty");
  if (const auto found = earlier.named.find(orbit.body); found != earlier.named.end()) {
    section.require(found->second >= 0, "around", "be a name that only one earlier table has");
    orbit.system = found->second;
  }
}

}  // namespace

void EarlierSystems::add(const TomlValue& table) {
  if (const TomlValue* name = table.find("name")) {
    if (name->type != TomlValue::Type::string) name->fail("name must be a string");
    if (const auto [entry, isNew] = named.try_emplace(name->text, count); !isNew)
      entry->second = -1;
  }
  ++count;
}

std::optional<OrbitRecipe> readOrbit(const Section& owner, std::string_view placeKey,
                                     const EarlierSystems& earlier) {
  if (!owner.has("orbit")) return std::nullopt;
  for (const std::string_view key : {placeKey, std::string_view("velocity")})
    owner.require(!owner.has(key), key, "not go with an orbit, which sets it");
  const Section section = owner.inner("orbit", {"around", "a", "pericentre", "e", "apocentre", "i",
                                                "node", "periapsis", "mean_anomaly", "distance"});
  const auto angle = [&](std::string_view key) {
    return radiansPerDegree * section.number(key, 0);
  };
  const std::string_view size = section.oneOf({"a", "pericentre"});
  if (size.empty()) section.lacks("a or a pericentre");
  const double given = size == "a" ? section.number(size) : section.positive(size);
  double e = section.notNegative("e", 0);
  if (section.oneOf({"e", "apocentre"}) == "apocentre") {
    const double apocentre = section.positive("apocentre");
    section.require(size == "pericentre" && apocentre >= given, "apocentre",
                    "go with a pericentre, and be no smaller");
    e = (apocentre - given) / (apocentre + given);
  }
  const double pericentre =
      size == "a" ? madeFrom(section, size, [&] { return pericentreOf(given, e); }) : given;
  OrbitRecipe orbit{.conic = {pericentre, e, angle("i"), angle("node"), angle("periapsis")},
                    .anomaly = angle("mean_anomaly")};
  if (section.oneOf({"mean_anomaly", "distance"}) == "distance") {
    orbit.distance = section.positive("distance");
    orbit.anomaly = madeFrom(section, "distance",
                             [&] { return trueAnomalyAtDistance(orbit.conic, orbit.distance); });
  }
  readPrimary(section, earlier, orbit);
  return orbit;
}

}  // namespace lockstep
