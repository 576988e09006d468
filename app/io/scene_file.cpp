// Scene files: TOML with [options], [world], [[sphere]] and [[plane]]. See docs/formats.md.
#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>

#include "app/io/input_file.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

constexpr int formatVersion = 1;

[[noreturn]] void fail(const toml::source_region& where, std::string_view cause) {
  throw InputError(fmt::format("line {}: {}", where.begin.line, cause));
}

double numberOf(const toml::node& node, std::string_view key) {
  const std::optional<double> value = node.is_number() ? node.value<double>() : std::nullopt;
  if (!value || !std::isfinite(*value))
    fail(node.source(), fmt::format("{} must be a finite number", key));
  return *value;
}

// A table that may hold only the given keys.
class Section {
 public:
  Section(const toml::node& node, std::string_view name,
          std::initializer_list<std::string_view> keys)
      : table_(node.as_table()), name_(name) {
    if (table_ == nullptr) fail(node.source(), fmt::format("{} must be a table", name));
    for (const auto& [key, value] : *table_) {
      if (std::find(keys.begin(), keys.end(), key.str()) != keys.end()) continue;
      fail(key.source(),
           fmt::format("{} has no key '{}'; it takes {}", name, key.str(), fmt::join(keys, ", ")));
    }
  }

  [[nodiscard]] const toml::node* find(std::string_view key) const { return table_->get(key); }

  void require(bool holds, std::string_view key, std::string_view rule) const {
    if (!holds) fail(get(key).source(), fmt::format("{} must {}", key, rule));
  }

  [[nodiscard]] double number(std::string_view key, std::optional<double> fallback = {}) const {
    return fallback && find(key) == nullptr ? *fallback : numberOf(get(key), key);
  }

  [[nodiscard]] std::vector<double> numbers(std::string_view key, std::size_t count) const {
    const toml::array* array = get(key).as_array();
    require(array != nullptr && array->size() == count, key,
            fmt::format("be a list of {} numbers", count));
    std::vector<double> values;
    for (const toml::node& each : *array) values.push_back(numberOf(each, key));
    return values;
  }

  [[nodiscard]] Vec3d vector(std::string_view key, std::optional<Vec3d> fallback = {}) const {
    if (fallback && find(key) == nullptr) return *fallback;
    const std::vector<double> v = numbers(key, 3);
    return {v[0], v[1], v[2]};
  }

  template <class Read>
  void forEachTable(std::string_view key, Read read) const {
    if (find(key) == nullptr) return;
    require(get(key).is_array(), key, fmt::format("be written [[{}]]", key));
    for (const toml::node& each : *get(key).as_array()) read(each);
  }

 private:
  [[nodiscard]] const toml::node& get(std::string_view key) const {
    if (find(key) == nullptr) fail(table_->source(), fmt::format("{} needs a {}", name_, key));
    return *find(key);
  }

  const toml::table* table_;
  std::string_view name_;
};

void readOption(std::string_view name, const toml::node& node, Assignments& options) {
  const std::string origin = fmt::format("line {}", node.source().begin.line);
  if (const toml::array* values = node.as_array(); values != nullptr && name == "at") {
    for (const toml::node& each : *values) readOption(name, each, options);
  } else if (node.is_string()) {
    options.push_back({std::string(name), node.value_or(std::string()), origin});
  } else if (node.is_integer()) {
    options.push_back({std::string(name), std::to_string(node.value_or(std::int64_t{})), origin});
  } else if (node.is_floating_point()) {
    options.push_back({std::string(name), fmt::to_string(node.value_or(0.0)), origin});
  } else {
    fail(node.source(), fmt::format("{} must be a number or a string", name));
  }
}

void readWorld(const toml::node& node, World& world) {
  const Section section(node, "[world]", {"gravity", "friction", "restitution"});
  world.field = section.vector("gravity", world.field);
  world.friction = section.number("friction", world.friction);
  world.restitution = section.number("restitution", world.restitution);
  section.require(world.friction >= 0, "friction", "not be negative");
  section.require(world.restitution >= 0 && world.restitution <= 1, "restitution",
                  "be from 0 to 1");
}

void readSphere(const toml::node& node, World& world) {
  const Section section(
      node, "[[sphere]]",
      {"position", "radius", "mass", "velocity", "angular_velocity", "orientation"});
  const Body body{.mass = section.number("mass"),
                  .position = section.vector("position"),
                  .velocity = section.vector("velocity", Vec3d{})};
  Sphere sphere{.radius = section.number("radius"),
                .spin = section.vector("angular_velocity", Vec3d{})};
  section.require(body.mass > 0, "mass", "be above 0");
  section.require(sphere.radius > 0, "radius", "be above 0");
  if (section.find("orientation") != nullptr) {
    const std::vector<double> q = section.numbers("orientation", 4);
    sphere.orientation = normalized(Quaternion<double>{q[1], q[2], q[3], q[0]});
    section.require(isFinite(sphere.orientation.xyz()), "orientation", "not be zero");
  }
  world.add(body, sphere);
}

void readPlane(const toml::node& node, World& world) {
  const Section section(node, "[[plane]]", {"point", "normal"});
  world.planes.push_back({section.vector("point"), normalized(section.vector("normal"))});
  section.require(isFinite(world.planes.back().normal), "normal", "not be zero");
}

toml::table parseToml(std::string_view text) {
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    fail(error.source(), error.description());
  }
}

}  // namespace

InputFile parseSceneFile(std::string_view text) {
  const toml::table root = parseToml(text);
  if (const toml::node* version = root.get("version");
      version != nullptr && numberOf(*version, "version") != formatVersion) {
    fail(version->source(),
         fmt::format("this Lockstep reads scene files of version {}", formatVersion));
  }
  const Section scene(root, "a scene", {"version", "options", "world", "sphere", "plane"});

  // Solid bodies attract each other only where the scene gives a G.
  InputFile file{.format = "scene", .options = {{"G", "0", ""}}};
  if (const toml::node* options = scene.find("options")) {
    scene.require(options->is_table(), "options", "be a table");
    for (const auto& [name, value] : *options->as_table())
      readOption(name.str(), value, file.options);
  }
  if (const toml::node* world = scene.find("world")) readWorld(*world, file.world);
  scene.forEachTable("sphere", [&](const toml::node& node) { readSphere(node, file.world); });
  scene.forEachTable("plane", [&](const toml::node& node) { readPlane(node, file.world); });
  return file;
}

}  // namespace lockstep
