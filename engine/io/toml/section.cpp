#include "engine/io/toml/section.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

namespace lockstep {
namespace {

// Checks a normalised vector. Normalising fails if the squares overflow or underflow.
bool isAboutOne(double size) { return std::abs(size - 1) < 1e-12; }

}  // namespace

double finiteNumber(const TomlValue& value, std::string_view key) {
  if (value.type == TomlValue::Type::number && std::isfinite(value.number)) return value.number;
  const std::string demand = fmt::format("{} must be a finite number", key);
  if (value.type != TomlValue::Type::string) value.fail(demand);
  const bool hasOnlyDigits =
      !value.text.empty() && value.text.find_first_not_of("0123456789+-.eE") == std::string::npos;
  value.fail(hasOnlyDigits ? demand + ", with no quotes"
                           : fmt::format("{}, such as 0.25, not '{}'", demand, value.text));
}

Section::Section(const TomlValue& table, std::string name, const Keys& keys)
    : table_(table), name_(std::move(name)) {
  if (table.type != TomlValue::Type::table) table.fail(name_ + " must be a table");
  for (const TomlValue& item : table.items) {
    if (std::ranges::find(keys, item.key) != keys.end()) continue;
    item.fail(
        fmt::format("{} has no key '{}'; it takes {}", name_, item.key, fmt::join(keys, ", ")));
  }
}

const TomlValue& Section::get(std::string_view key) const {
  const TomlValue* value = table_.find(key);
  if (value == nullptr) lacks(fmt::format("{} {}", key.starts_with('a') ? "an" : "a", key));
  return *value;
}

Section Section::inner(std::string_view key, const Keys& keys) const {
  return {get(key), std::string(key), keys};
}

std::vector<const TomlValue*> Section::tables(std::string_view key) const {
  std::vector<const TomlValue*> found;
  if (!has(key)) return found;
  require(get(key).type == TomlValue::Type::list, key, fmt::format("be written [[{}]]", key));
  for (const TomlValue& item : get(key).items) found.push_back(&item);
  return found;
}

void Section::require(bool holds, std::string_view key, std::string_view rule) const {
  if (!holds) get(key).fail(fmt::format("{} must {}", key, rule));
}

void Section::lacks(std::string_view what) const {
  table_.fail(fmt::format("{} needs {}", name_, what));
}

std::string_view Section::oneOf(const Keys& keys) const {
  std::string_view found;
  for (const std::string_view key : keys) {
    if (!has(key)) continue;
    if (!found.empty())
      get(key).fail(fmt::format("{} takes only one of {}", name_, fmt::join(keys, ", ")));
    found = key;
  }
  return found;
}

double Section::number(std::string_view key, std::optional<double> fallback) const {
  return fallback && !has(key) ? *fallback : finiteNumber(get(key), key);
}

double Section::positive(std::string_view key, std::optional<double> fallback) const {
  const double value = number(key, fallback);
  require(value > 0, key, "be above 0");
  return value;
}

double Section::notNegative(std::string_view key, double fallback) const {
  const double value = number(key, fallback);
  require(value >= 0, key, "not be negative");
  return value;
}

double Section::within(std::string_view key, double least, double most, double fallback) const {
  const double value = number(key, fallback);
  require(value >= least && value <= most, key, fmt::format("be from {} to {}", least, most));
  return value;
}

int Section::whole(std::string_view key, int least, int most) const {
  const double value = number(key);
  require(value >= least && value <= most && value == std::floor(value), key,
          fmt::format("be a whole number from {} to {}", least, most));
  return static_cast<int>(value);
}

bool Section::flag(std::string_view key) const {
  if (!has(key)) return false;
  require(get(key).type == TomlValue::Type::boolean, key, "be true or false");
  return get(key).text == "true";
}

std::string Section::text(std::string_view key) const {
  require(get(key).type == TomlValue::Type::string, key, "be a string, in quotes");
  return get(key).text;
}

std::vector<double> Section::numbers(std::string_view key, std::size_t count) const {
  const TomlValue& list = get(key);
  require(list.type == TomlValue::Type::list && list.items.size() == count, key,
          fmt::format("be a list of {} numbers", count));
  std::vector<double> values;
  values.reserve(count);
  for (const TomlValue& item : list.items) values.push_back(finiteNumber(item, key));
  return values;
}

Vec3d Section::vector(std::string_view key, std::optional<Vec3d> fallback) const {
  if (fallback && !has(key)) return *fallback;
  const std::vector<double> v = numbers(key, 3);
  const Vec3d read{v[0], v[1], v[2]};
  require(std::isfinite(length(read)), key, "be of a moderate length");
  return read;
}

std::vector<Vec3d> Section::vectors(std::string_view key) const {
  const TomlValue& list = get(key);
  const std::string form = fmt::format("{} must be a list of lists, each of 3 numbers", key);
  if (list.type != TomlValue::Type::list || list.items.empty()) list.fail(form);
  std::vector<Vec3d> values;
  values.reserve(list.items.size());
  for (const TomlValue& item : list.items) {
    if (item.type != TomlValue::Type::list || item.items.size() != 3) item.fail(form);
    values.push_back({finiteNumber(item.items[0], key), finiteNumber(item.items[1], key),
                      finiteNumber(item.items[2], key)});
  }
  return values;
}

Vec3d Section::extents(std::string_view key) const {
  const Vec3d v = vector(key);
  require(v.x > 0 && v.y > 0 && v.z > 0, key, "all be above 0");
  return v;
}

Vec3d Section::direction(std::string_view key, std::optional<Vec3d> fallback) const {
  const Vec3d unit = normalized(vector(key, fallback));
  require(isFinite(unit), key, "not be zero");
  require(isAboutOne(length(unit)), key, "be of a moderate length");
  return unit;
}

std::pair<double, double> Section::sizes(std::string_view key) const {
  const std::vector<double> ends =
      get(key).type == TomlValue::Type::list ? numbers(key, 2) : std::vector(2, positive(key));
  require(ends[0] > 0 && ends[0] <= ends[1], key, "be [smallest, largest], both above 0");
  require(ends[0] >= 1e-30 && ends[1] <= 1e30, key, "be from 1e-30 to 1e30");
  return {ends[0], ends[1]};
}

Quaternion<double> Section::rotation(std::string_view key) const {
  return rotationBy((std::numbers::pi / 180) * vector(key, Vec3d{}));
}

Quaternion<double> Section::orientation() const {
  if (oneOf({"orientation", "rotation"}) != "orientation") return rotation("rotation");
  const std::vector<double> q = numbers("orientation", 4);
  const Quaternion<double> unit = normalized(Quaternion<double>{q[1], q[2], q[3], q[0]});
  require(isFinite(unit.xyz()), "orientation", "not be zero");
  require(isAboutOne(std::hypot(length(unit.xyz()), unit.w)), "orientation",
          "be of a moderate length");
  return unit;
}

}  // namespace lockstep
