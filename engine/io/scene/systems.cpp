#include "engine/io/scene/systems.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/io/orbits/ephemeris.hpp"
#include "engine/io/scene/orbits.hpp"
#include "engine/io/scene/potentials.hpp"
#include "engine/io/scene/tables.hpp"
#include "engine/io/scene/units.hpp"
#include "sim/core/errors.hpp"
#include "sim/core/units/world_units.hpp"
#include "sim/scene/particles/sampling.hpp"

namespace lockstep {
namespace {

std::optional<double> readOwnSoftening(const Section& section) {
  return section.has("softening") ? std::optional(section.notNegative("softening", 0))
                                  : std::nullopt;
}

Quaternion<double> readTilt(const Section& section) {
  if (!section.has("tilt") || section.get("tilt").type == TomlValue::Type::list)
    return section.rotation("tilt");
  return rotationBy(Vec3d{radiansPerDegree * section.number("tilt"), 0, 0});
}

const Keys populationKeys{"w0", "mass_function", "mass_range", "binaries", "hardness"};

void readPopulation(const Section& section, const UnitSystem& units, SystemRecipe& system) {
  if (section.has("w0")) {
    section.require(system.generator->variant.name == "king", "w0", "go with scene = \"king\"");
    system.kingDepth = section.within("w0", 0.1, 16, 6);
  }
  Population& population = system.population;
  if (section.has("mass_function")) {
    const std::string name = section.text("mass_function");
    section.require(name == "kroupa" || name == "salpeter", "mass_function",
                    "be kroupa or salpeter");
    population.massFunction = name == "kroupa" ? MassFunction::kroupa : MassFunction::salpeter;
    if (units.physical() && !section.has("mass_scale"))
      system.solarMass = cgs::solarMass / unitOf(units, dimension::mass);
  }
  population.shareInBinaries = section.within("binaries", 0, 1, 0);
  section.require(!section.has("mass_range") || section.has("mass_function"), "mass_range",
                  "go with a mass_function");
  section.require(!section.has("hardness") || section.has("binaries"), "hardness",
                  "go with binaries");
  if (section.has("mass_range")) population.masses = section.sizes("mass_range");
  if (section.has("hardness")) population.hardness = section.sizes("hardness");
}

void readGenerated(const Section& section, const UnitSystem& units, SystemRecipe& system) {
  for (const char* key : {"units", "columns"})
    section.require(!section.has(key), key, "go with a file, not with a scene");
  const std::string name = section.text("scene");
  const std::vector<Variant> known = variantsOf(generators());
  section.require(contains(known, name), "scene",
                  fmt::format("be a built-in scene of point masses, one of {}, not '{}'",
                              listNames(known), name));
  system.generator = &rowNamed(generators(), name);
  system.count =
      section.has("bodies") ? section.whole("bodies", 0, maxBodies) : system.generator->usualBodies;
  if (section.has("seed")) system.seed = section.whole("seed", 0, INT32_MAX);
  for (const std::string_view key : populationKeys)
    section.require(!section.has(key) || system.generator->isCluster, key,
                    "go with the scene plummer, king or collapse");
  readPopulation(section, units, system);
  const UnitSystem own = parseUnitSystem(system.generator->units);
  system.madeForGravity = gravitationalConstantIn(own);
  // The velocities follow from these two scales and the scene's G.
  const UnitConversion conversion = conversionBetween(own, units);
  system.placement.massScale *= conversion.mass;
  system.placement.sizeScale *= conversion.length;
}

void adoptOptions(const Layer& offered, Layer& options) {
  const bool hasGravity = statedGravity(options).has_value();
  for (const Assignment& option : offered) {
    const bool fitsGravity = !hasGravity && (option.name() == "units" || option.name() == "G");
    const bool fitsLaw = option.name() == "softening-law" && !options.has(option.name());
    // These count as stated by the scene, even if the file's reader had to guess them.
    if (fitsGravity || fitsLaw)
      options.add({*option.option, option.value, {Source::input, option.origin.note}});
  }
}

Section systemSection(const TomlValue& table) {
  return {table, "[[system]]",
          joined({"scene", "file", "units", "columns", "bodies", "seed", "offset", "velocity",
                  "tilt", "mass_scale", "size_scale", "softening", "name", "orbit"},
                 populationKeys)};
}

// `fallback` gives the units if neither the file nor its table states them, and they cannot be
// guessed.
InputFile loadFile(const Section& section, const std::filesystem::path& folder,
                   std::optional<UnitSystem> fallback, std::optional<double> epoch = {}) {
  for (const std::string_view key : joined({"bodies", "seed"}, populationKeys))
    section.require(!section.has(key), key, "go with a scene, not with a file");
  const std::filesystem::path path = folder / section.text("file");
  section.require(!isSceneFile(path), "file", "be a file of bodies, not another scene file");
  Layer told;
  if (section.has("units"))
    told.add({"units", section.text("units"), section.get("units").origin()});
  const ReadHints hints{told.empty() ? fallback : told.get<UnitSystem>("units"),
                        section.has("columns") ? section.text("columns") : "",
                        {},
                        epoch};
  InputFile file;
  try {
    file = readInputFile(path, hints);
  } catch (const InputError& error) {
    section.get("file").fail(error.what());
  }
  section.require(!file.world.isRigid(), "file", "hold point masses, not solid bodies");
  if (!file.unmodelled.incomplete.empty())
    section.get("file").fail(fmt::format("{}: {}", path.string(), file.unmodelled.incomplete));
  if (!told.empty() && !unitsOfScene(file.options, {}).physical()) {
    file.options.remove("G");
    file.options.add(*told.begin());
  }
  return file;
}

// Reads the files first, since the scene's own numbers may be in the units of one of them.
class SystemReader {
 public:
  SystemReader(const TomlValue& root, const std::filesystem::path& folder, const ReadHints& hints,
               SceneFile& scene)
      : folder_(folder), scene_(scene) {
    EphemerisJoiner ephemerides;
    if (const TomlValue* tables = root.find("system")) {
      for (const TomlValue& table : tables->items) {
        const Section section = systemSection(table);
        if (section.oneOf({"scene", "file"}) != "file") continue;
        InputFile& file = files_[&table] = loadFile(section, folder, {}, ephemerides.epoch());
        adoptOptions(file.options, scene.options);
        if (file.ephemeris.codes.empty()) continue;
        madeFrom(section, "file", [&] { ephemerides.join(file); });
        hasEphemerides_ = true;
      }
    }
    units_ = scale_ = unitsOfScene(scene.options, hints);
    if (hints.units || statedGravity(scene.options)) fallback_ = units_;
    for (const auto& [table, file] : files_) {
      if (!scale_.physical()) scale_ = unitsOfScene(file.options, {});
    }
  }

  [[nodiscard]] const UnitSystem& units() const { return units_; }

  SystemRecipe read(const TomlValue& table, const EarlierSystems& earlier) {
    const Section section = systemSection(table);
    SystemRecipe system{.placement = {.offset = section.vector("offset", Vec3d{}),
                                      .velocity = section.vector("velocity", Vec3d{}),
                                      .tilt = readTilt(section),
                                      .massScale = section.positive("mass_scale", 1),
                                      .sizeScale = section.positive("size_scale", 1)},
                        .orbit = readOrbit(section, "offset", earlier),
                        .softening = readOwnSoftening(section),
                        .origin = table.origin()};
    const std::string_view source = section.oneOf({"scene", "file"});
    if (source.empty()) section.lacks("a scene or a file");
    if (source == "scene") {
      readGenerated(section, scale_, system);
    } else {
      takeFile(section, files_.at(&table), system);
    }
    return system;
  }

  // Takes all of the scene's systems.
  void requireCarriedOrbitsUnperturbed(std::span<const SystemRecipe> systems) const {
    const auto carried =
        std::ranges::find_if(files_, [](const auto& each) { return each.second.hasCarriedOrbits; });
    if (carried == files_.end()) return;
    std::int64_t attracting = 0;
    for (const SystemRecipe& system : systems) {
      attracting += system.count + std::ranges::count_if(system.given.bodies, [](const Body& body) {
                      return body.mass > 0;
                    });
    }
    if (attracting <= 1) return;
    carried->first->fail(
        "its orbits are for several epochs, and the scene's other masses would have changed them "
        "in between; keep the rows of one epoch");
  }

 private:
  void takeFile(const Section& section, InputFile& file, SystemRecipe& system) {
    if (!file.unmodelled.unknownUnits.empty() && fallback_)
      file = loadFile(section, folder_, fallback_);
    if (!file.unmodelled.unknownUnits.empty()) {
      section.get("file").fail(fmt::format(
          "{}: {}; give the [[system]] a key units, or give --units, to say what its numbers mean",
          section.text("file"), file.unmodelled.unknownUnits));
    }
    const UnitSystem own = unitsOfScene(file.options, {});
    const UnitConversion conversion = conversionBetween(own, scale_);
    convertUnits(file.world, conversion);
    system.madeForGravity = statedGravity(file.options);
    if (system.madeForGravity)
      *system.madeForGravity *= conversion.of(dimension::gravitationalConstant);
    // Codes round G differently, which is no reason to change a file's velocities.
    const double usual = gravitationalConstantIn(scale_);
    if (own.physical() && std::abs(system.madeForGravity.value_or(0) - usual) < 1e-3 * usual)
      system.madeForGravity = usual;

    const Placement& placement = system.placement;
    const UnitConversion scaling{
        conversion.length * placement.sizeScale, conversion.mass * placement.massScale,
        conversion.velocity * std::sqrt(placement.massScale / placement.sizeScale)};
    for (const auto& notes : {file.warnings, convertUnits(file.unmodelled, scaling)})
      scene_.warnings.insert(scene_.warnings.end(), notes.begin(), notes.end());
    file.unmodelled.lacksPotentials =
        file.unmodelled.lacksPotentials || !file.world.potentials.empty();
    if (file.unmodelled.lacksPotentials && !scene_.recipe.setting.potentials.empty()) {
      system.epoch = file.world.time;
      system.fieldTime = file.world.potentials.empty() ? file.world.time : file.world.motionTime;
    }
    append(scene_.unmodelled, file.unmodelled);
    const Ephemeris& ephemeris = file.ephemeris;
    if (!ephemeris.center.name.empty() && ephemeris.isDated) system.epoch = file.world.time;
    section.require(
        !hasEphemerides_ || ephemeris.center.name.empty() || own.physical(), "file",
        "state its units to go around the Sun of an ephemeris; give units = \"au-day\"");
    system.fromSimulationCode = file.isOfSimulationCode();
    system.given.bodies = std::move(file.world.bodies);
    system.given.names = std::move(file.world.names);
  }

  const std::filesystem::path& folder_;
  SceneFile& scene_;
  std::map<const TomlValue*, InputFile> files_;
  UnitSystem units_;
  UnitSystem scale_;  // the files' common scale, which they need even in N-body units
  std::optional<UnitSystem> fallback_;
  bool hasEphemerides_ = false;
};

SystemRecipe readPointMass(const TomlValue& table, const EarlierSystems& earlier) {
  const Section section(table, "[[body]]",
                        {"mass", "position", "velocity", "softening", "radius", "name", "orbit"});
  const double mass = section.number("mass");
  section.require(mass >= 0, "mass", "not be negative");
  SystemRecipe system{.orbit = readOrbit(section, "position", earlier),
                      .softening = readOwnSoftening(section),
                      .origin = table.origin()};
  system.given.add({.mass = mass,
                    .position = system.orbit ? Vec3d{} : section.vector("position"),
                    .velocity = section.vector("velocity", Vec3d{}),
                    .component = mass > 0 ? Component::sun : Component::planet,
                    .type = otherType,
                    .radius = section.notNegative("radius", 0)});
  if (section.has("name") && !section.text("name").empty())
    system.given.names[0] = section.text("name");
  return system;
}

}  // namespace

void requireAtMostMaxBodies(const TomlValue& table, std::int64_t bodies) {
  if (bodies > maxBodies)
    table.fail(fmt::format("this makes {} bodies; the most is {}", bodies, maxBodies));
}

void readSystems(TomlValue& root, const Section& scene, const std::filesystem::path& folder,
                 const ReadHints& hints, SceneFile& file) {
  SystemReader reader(root, folder, hints, file);
  resolveQuantities(root, reader.units());
  // G = 0 turns only mutual gravity off.
  double constant = hints.gravitationalConstant.value_or(statedGravity(file.options).value_or(0));
  if (constant == 0 || (hints.units && !hints.gravitationalConstant && !file.options.has("G")))
    constant = gravitationalConstantIn(reader.units());
  for (const TomlValue* table : scene.tables("potential")) {
    std::ranges::move(readPotential(*table, reader.units(), constant),
                      std::back_inserter(file.recipe.setting.potentials));
  }
  std::vector<std::pair<const TomlValue*, bool>> tables;
  for (const TomlValue* table : scene.tables("system")) tables.emplace_back(table, true);
  for (const TomlValue* table : scene.tables("body")) tables.emplace_back(table, false);
  std::ranges::sort(tables, [](auto a, auto b) { return a.first->comesBefore(*b.first); });
  std::int64_t bodies = 0;
  EarlierSystems earlier;
  for (const auto& [table, isSystem] : tables) {
    file.systems.push_back(isSystem ? reader.read(*table, earlier)
                                    : readPointMass(*table, earlier));
    earlier.add(*table);
    bodies += file.systems.back().bodyCount();
    requireAtMostMaxBodies(*table, bodies);
  }
  reader.requireCarriedOrbitsUnperturbed(file.systems);
  if (!file.recipe.setting.potentials.empty()) file.unmodelled.lacksPotentials = false;
}

}  // namespace lockstep
