#include "engine/io/scene/materials.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lockstep {

Surface<double> readSurface(const Section& section, Surface<double> fallback) {
  return {section.notNegative("friction", fallback.friction),
          section.within("restitution", 0, 1, fallback.restitution),
          section.notNegative("rolling_friction", fallback.rolling),
          section.notNegative("spinning_friction", fallback.spinning)};
}

namespace {

Material readMaterialProperties(const Section& section, Material material) {
  material.surface = readSurface(section, material.surface);
  if (!section.has("color")) return material;
  const Vec3d c = section.vector("color");
  section.require(std::min({c.x, c.y, c.z}) >= 0 && std::max({c.x, c.y, c.z}) <= 1, "color",
                  "be red, green and blue, each from 0 to 1");
  material.color = c;
  return material;
}

std::optional<double> readDensity(const Section& section, std::optional<double> fallback) {
  return section.has("density") ? section.positive("density") : fallback;
}

PeriodicBox readPeriodicBox(const Section& world) {
  const Section sides = world.inner("periodic", {"x", "y", "z"});
  PeriodicBox box;
  for (const auto& [key, axis] : {std::pair{"x", &Vec3d::x}, {"y", &Vec3d::y}, {"z", &Vec3d::z}}) {
    if (!sides.has(key)) continue;
    const std::vector<double> ends = sides.numbers(key, 2);
    sides.require(ends[0] < ends[1] && std::isnormal(ends[1] - ends[0]), key, "be [low, high]");
    box.low.*axis = ends[0];
    box.period.*axis = ends[1] - ends[0];
  }
  if (!box.repeats()) sides.lacks("x, y or z, such as { x = [0, 1] }");
  return box;
}

}  // namespace

SceneMaterials::SceneMaterials(const Section& scene, World& world)
    : world_(world), densities_(1), indexOf_{{"world", 0}} {
  world.materials.resize(1);
  if (scene.has("world")) {
    const Section section(
        scene.get("world"), "[world]",
        joined(joined({"gravity"}, surfaceKeys), {"density", "color", "periodic"}));
    world.field = section.vector("gravity", world.field);
    if (section.has("periodic")) world.periodic = readPeriodicBox(section);
    world.materials[0] = readMaterialProperties(section, world.materials[0]);
    densities_[0] = readDensity(section, {});
  }
  if (scene.has("material")) {
    const auto isTable = [](const TomlValue& each) { return each.type == TomlValue::Type::table; };
    std::vector<TomlValue> tables = scene.get("material").items;
    scene.require(isTable(scene.get("material")) && std::ranges::all_of(tables, isTable),
                  "material", "be written [material.NAME]");
    std::ranges::sort(tables, &TomlValue::comesBefore);
    for (const TomlValue& table : tables) readMaterial(table);
  }
  for (const TomlValue* table : scene.tables("pair")) readPair(*table);
}

void SceneMaterials::readMaterial(const TomlValue& table) {
  if (table.key == "world") table.fail("the material named world is set in [world]");
  const Section section(table, fmt::format("[material.{}]", table.key),
                        joined(surfaceKeys, {"density", "color"}));
  world_.materials.push_back(readMaterialProperties(section, world_.materials[0]));
  indexOf_[table.key] = static_cast<int>(densities_.size());
  densities_.push_back(readDensity(section, densities_[0]));
}

void SceneMaterials::readPair(const TomlValue& table) {
  const Section section(table, "[[pair]]", joined({"materials"}, surfaceKeys));
  if (!section.has("materials")) section.lacks("its two materials");
  const TomlValue& names = section.get("materials");
  section.require(names.type == TomlValue::Type::list && names.items.size() == 2, "materials",
                  "be a list of 2 names");
  const auto [first, second] = std::minmax({lookUp(names.items[0]), lookUp(names.items[1])});
  section.require(pairs_.emplace(first, second).second, "materials", "be a new pair");
  const Surface<double> usual =
      world_.materials[first].surface.against(world_.materials[second].surface);
  world_.materialPairs.push_back({first, second, readSurface(section, usual)});
}

int SceneMaterials::lookUp(const TomlValue& name) const {
  const auto found = indexOf_.find(name.text);
  if (name.type == TomlValue::Type::string && found != indexOf_.end()) return found->second;
  std::vector<std::string_view> names(indexOf_.size());
  for (const auto& [each, index] : indexOf_) names[index] = each;
  name.fail(
      fmt::format("no material is named '{}'; there are {}", name.text, fmt::join(names, ", ")));
}

int SceneMaterials::named(const Section& section, std::string_view key) const {
  return section.has(key) ? lookUp(section.get(key)) : 0;
}

int SceneMaterials::of(const Section& section) {
  const int base = named(section, "material");
  if (std::ranges::none_of(surfaceKeys, [&](auto key) { return section.has(key); })) return base;
  Material material = world_.materials[base];
  material.surface = readSurface(section, material.surface);
  const auto [entry, isNew] =
      changed_.try_emplace({base, material.surface}, static_cast<int>(world_.materials.size()));
  if (isNew) world_.materials.push_back(material);
  return entry->second;
}

std::optional<double> SceneMaterials::densityOf(const Section& section) const {
  return readDensity(section, densities_[named(section, "material")]);
}

}  // namespace lockstep
