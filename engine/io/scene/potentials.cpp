#include "engine/io/scene/potentials.hpp"

#include <fmt/format.h>

#include "sim/scene/particles/potentials.hpp"

namespace lockstep {
namespace {

struct PotentialTable {
  std::string_view name;
  Keys keys;
  std::optional<PotentialKind> kind;
};

const std::vector<PotentialTable>& potentialTables() {
  static const std::vector<PotentialTable> tables{
      {"nfw", {"mass", "scale", "concentration"}, PotentialKind::nfw},
      {"hernquist", {"mass", "scale"}, PotentialKind::hernquist},
      {"plummer", {"mass", "scale"}, PotentialKind::plummer},
      {"miyamoto-nagai", {"mass", "scale", "height"}, PotentialKind::miyamotoNagai},
      {"logarithmic", {"speed", "scale", "axis_ratios"}, PotentialKind::logarithmic},
      {"milky-way", {}, std::nullopt}};
  return tables;
}

const PotentialTable& tableOfPotential(const TomlValue& table) {
  const TomlValue* const kind = table.find("kind");
  std::vector<std::string_view> names;
  for (const PotentialTable& each : potentialTables()) {
    if (kind != nullptr && kind->text == each.name) return each;
    names.push_back(each.name);
  }
  (kind != nullptr ? *kind : table)
      .fail(fmt::format("a [[potential]] needs a kind: one of {}", fmt::join(names, ", ")));
}

ExternalPotential readProfileOf(PotentialKind kind, const Section& section,
                                double gravitationalConstant) {
  ExternalPotential potential{kind, 0, section.positive("scale")};
  if (kind == PotentialKind::logarithmic) {
    potential.strength = std::pow(section.positive("speed"), 2);
    potential.height = 1;
    if (!section.has("axis_ratios")) return potential;
    const std::vector<double> ratios = section.numbers("axis_ratios", 2);
    section.require(ratios[0] > 0 && ratios[1] > 0, "axis_ratios", "be above 0");
    potential.axisRatios = {1, ratios[0], ratios[1]};
    return potential;
  }
  potential.strength = gravitationalConstant * section.positive("mass");
  if (kind == PotentialKind::miyamotoNagai) potential.height = section.positive("height");
  if (section.has("concentration")) {
    const double c = section.positive("concentration");
    potential.strength /= std::log1p(c) - c / (1 + c);
  }
  return potential;
}

}  // namespace

std::vector<ExternalPotential> readPotential(const TomlValue& table, const UnitSystem& units,
                                             double gravitationalConstant) {
  const PotentialTable& known = tableOfPotential(table);
  const Section section(table, fmt::format("a {} [[potential]]", known.name),
                        joined(joined({"kind"}, known.keys),
                               {"position", "rotation", "velocity", "angular_velocity"}));
  std::vector<ExternalPotential> parts;
  if (known.kind) {
    parts.push_back(readProfileOf(*known.kind, section, gravitationalConstant));
  } else {
    if (!units.physical())
      table.fail("milky-way needs physical units; give [options] a key such as units = \"kpc\"");
    const double kiloparsec = 1e3 * cgs::parsec / unitOf(units, dimension::length);
    const double kilometrePerSecond = 1e5 / unitOf(units, dimension::velocity);
    for (const ExternalPotential& part : milkyWay())
      parts.push_back(part.scaled(kiloparsec, kiloparsec / kilometrePerSecond));
  }
  for (ExternalPotential& part : parts) {
    if (!std::isnormal(part.strength))
      table.fail("its numbers are too large or too small to compute with");
    part.position = section.vector("position", Vec3d{});
    part.orientation = section.rotation("rotation");
    part.velocity = section.vector("velocity", Vec3d{});
    part.angularVelocity = section.vector("angular_velocity", Vec3d{});
  }
  return parts;
}

}  // namespace lockstep
