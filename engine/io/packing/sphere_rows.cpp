#include "engine/io/packing/sphere_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "engine/io/stated_units.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

// Where each starts in sphereQuantities.
namespace slot {
constexpr std::size_t position = 0;
constexpr std::size_t velocity = 3;
constexpr std::size_t spin = 6;
constexpr std::size_t halfExtents = 9;
constexpr std::size_t semiAxes = 12;
constexpr std::size_t orientation = 15;
constexpr std::size_t radius = 19;
constexpr std::size_t diameter = 20;
constexpr std::size_t mass = 21;
constexpr std::size_t density = 22;
}  // namespace slot

struct SphereQuantity {
  std::array<std::string_view, 3> names;  // the first that a file has is read
  Dimension dimension;
};

constexpr auto sphereQuantities = std::to_array<SphereQuantity>({
    {{"x"}, dimension::length},
    {{"y"}, dimension::length},
    {{"z"}, dimension::length},
    {{"vx"}, dimension::velocity},
    {{"vy"}, dimension::velocity},
    {{"vz"}, dimension::velocity},
    {{"wx", "omegax"}, dimension::angularVelocity},
    {{"wy", "omegay"}, dimension::angularVelocity},
    {{"wz", "omegaz"}, dimension::angularVelocity},
    {{"hx"}, dimension::length},
    {{"hy"}, dimension::length},
    {{"hz"}, dimension::length},
    {{"shapex"}, dimension::length},
    {{"shapey"}, dimension::length},
    {{"shapez"}, dimension::length},
    {{"qx"}, {}},
    {{"qy"}, {}},
    {{"qz"}, {}},
    {{"qw"}, {}},
    {{"radius", "rad", "r"}, dimension::length},
    {{"diameter", "diam", "d"}, dimension::length},
    {{"mass"}, dimension::mass},
    {{"density", "rho"}, dimension::density},
});

// The unit in a label such as "radius_mm", if that is the quantity's.
std::string_view unitAfterName(const Column& column, const SphereQuantity& quantity) {
  const std::string_view label = column.label;
  const std::size_t cut = label.find_first_of("_ /");
  if (cut == 0 || cut == std::string_view::npos) return {};
  const bool isIt = std::ranges::count(quantity.names, column.name.substr(0, cut)) > 0 &&
                    parseUnitOf(quantity.dimension, label.substr(cut + 1));
  return isIt ? label.substr(cut + 1) : std::string_view();
}

std::optional<std::size_t> columnNamed(const std::vector<Column>& columns, std::string_view name) {
  const auto found = std::ranges::find(columns, name, &Column::name);
  if (name.empty() || found == columns.end()) return std::nullopt;
  return found - columns.begin();
}

std::optional<std::size_t> columnOfQuantity(const std::vector<Column>& columns, std::size_t at) {
  const SphereQuantity& quantity = sphereQuantities.at(at);
  for (const std::string_view name : quantity.names) {
    if (const auto column = columnNamed(columns, name)) return column;
  }
  for (std::size_t column = 0; column < columns.size(); ++column) {
    if (!unitAfterName(columns[column], quantity).empty()) return column;
  }
  return std::nullopt;
}

// As Lockstep's own tables give it.
Shape<double> shapeNamed(std::string_view name, double radius, Vec3d half) {
  if (name == "sphere") return Shape<double>::sphere(radius);
  if (name == "capsule" && half.z > 0) return Shape<double>::capsule(radius, half.z);
  if (name == "box" && std::min({half.x, half.y, half.z}) > 0) return Shape<double>::box(half);
  throw InputError(fmt::format(
      "its shape is '{:.20}', which this file does not describe; a checkpoint (.hdf5) keeps "
      "every shape",
      name));
}

}  // namespace

bool SphereRows::namesPlace(const std::vector<Column>& columns) {
  return columnNamed(columns, "x") && columnNamed(columns, "y") && columnNamed(columns, "z");
}

bool SphereRows::namesSize(const std::vector<Column>& columns) {
  return columnOfQuantity(columns, slot::radius) || columnOfQuantity(columns, slot::diameter);
}

std::vector<Column> SphereRows::columnsNamed(std::string_view list) {
  std::vector<Column> columns =
      layoutAt(list, list.find(',') == std::string_view::npos ? ' ' : ',').columns;
  for (const Column& column : columns) {
    bool isKnown = column.name == "-" || column.name == "id" || column.name == "type";
    for (std::size_t at = 0; at < sphereQuantities.size(); ++at)
      isKnown = isKnown || columnOfQuantity({column}, at);
    if (isKnown) continue;
    throw InputError(
        fmt::format("columns has '{:.40}', but takes id, type, x, y, z, radius, diameter, mass, "
                    "density, vx, vy, vz, wx, wy and wz, or - to skip one",
                    column.label));
  }
  return columns;
}

SphereRows::SphereRows(const std::vector<Column>& columns, Packing& packing)
    : packing_(packing),
      idColumn_(columnNamed(columns, "id")),
      typeColumn_(columnNamed(columns, "type")),
      shapeColumn_(columnNamed(columns, "shape")) {
  if (!namesPlace(columns)) throw InputError("its columns do not include x, y and z");
  for (std::size_t at = 0; at < sphereQuantities.size(); ++at) {
    const std::optional<std::size_t> column = columnOfQuantity(columns, at);
    if (!column) continue;
    if (std::ranges::count(columns, columns[*column].name, &Column::name) > 1)
      throw InputError(fmt::format("two columns are named {}", columns[*column].name));
    sources_.push_back({at, *column});
    given_ |= 1U << at;
  }
  // A lone r beside a diameter is a distance.
  if (const auto radius = columnOfQuantity(columns, slot::radius);
      radius && columns[*radius].name == "r" && columnNamed(columns, "diameter"))
    given_ &= ~(1U << slot::radius);
  packing.hasRadii = namesSize(columns);
  packing.hasMasses = columnOfQuantity(columns, slot::mass) ||
                      (packing.hasRadii && columnOfQuantity(columns, slot::density));
  takeUnits(columns);
}

// If any column states a unit, the packing is in SI.
void SphereRows::takeUnits(const std::vector<Column>& columns) {
  const auto unitOfSource = [&](const Source& source) {
    const Column& column = columns[source.column];
    const SphereQuantity& quantity = sphereQuantities.at(source.quantity);
    return readUnit(fmt::format("its column {}", column.label),
                    column.unit.empty() ? unitAfterName(column, quantity) : column.unit,
                    quantity.dimension);
  };
  if (std::ranges::none_of(sources_, [&](auto each) { return unitOfSource(each).has_value(); }))
    return;
  packing_.units = parseUnitSystem("si");
  for (Source& source : sources_) {
    const Dimension dimension = sphereQuantities.at(source.quantity).dimension;
    const std::optional<double> unit = unitOfSource(source);
    if (!unit && dimension != Dimension{} && dimension != dimension::angularVelocity) {
      throw InputError(fmt::format("its column {} has no unit, though others have; give it one",
                                   columns[source.column].label));
    }
    source.factor = factorInto(packing_.units, dimension, unit);
  }
}

bool SphereRows::reads(std::size_t column) const {
  return std::ranges::count(sources_, column, &Source::column) > 0;
}

void SphereRows::add(std::span<const std::string_view> fields) {
  std::array<double, sphereQuantities.size()> values{};
  for (const auto [quantity, column, factor] : sources_) {
    values.at(quantity) = factor * parseTableNumber(fields[column]).value_or(NAN);
    if (std::isfinite(values.at(quantity))) continue;
    throw InputError(fmt::format("{} is '{:.40}', which is not a finite number",
                                 sphereQuantities.at(quantity).names[0], fields[column]));
  }
  const auto has = [&](std::size_t at) { return (given_ >> at & 1U) != 0; };
  const auto vector = [&](std::size_t at) {
    return Vec3d{values.at(at), values.at(at + 1), values.at(at + 2)};
  };
  const double radius = has(slot::radius) ? values[slot::radius] : values[slot::diameter] / 2;
  RigidBody solid{.shape = Shape<double>::sphere(radius), .angularVelocity = vector(slot::spin)};
  if (shapeColumn_) {
    // Point masses and fixed bodies of an earlier run stay behind.
    if (fields[*shapeColumn_] == "point" || (has(slot::mass) && values[slot::mass] == 0)) return;
    solid.shape = shapeNamed(fields[*shapeColumn_], radius, vector(slot::halfExtents));
  }
  if (const Vec3d axes = vector(slot::semiAxes); axes.x != axes.y || axes.y != axes.z)
    throw InputError("it is not a sphere, since shapex, shapey and shapez differ");
  if (packing_.hasRadii && !(solid.shape.innerRadius() > 0 && radius >= 0))
    throw InputError(has(slot::radius) ? "the radius is not above 0"
                                       : "the diameter is not above 0");
  if (has(slot::orientation + 3)) {
    const auto [x, y, z] = vector(slot::orientation);
    solid.orientation = normalized(Quaternion<double>{x, y, z, values[slot::orientation + 3]});
    if (!(length(solid.orientation.xyz()) + std::abs(solid.orientation.w) > 0.5))
      throw InputError("qw, qx, qy and qz are not a rotation");
  }
  const double mass =
      has(slot::mass) ? values[slot::mass] : values[slot::density] * solid.shape.volume();
  if (packing_.hasMasses && !(mass > 0 && std::isfinite(mass)))
    throw InputError(has(slot::mass) ? "the mass is not above 0" : "the density gives it no mass");
  // A type that is not a number, such as an element's name, is ignored.
  if (const auto type = typeColumn_ ? parseTableInteger(fields[*typeColumn_]) : std::nullopt)
    solid.material = static_cast<int>(std::clamp<std::int64_t>(*type, 0, INT32_MAX));

  World& world = packing_.world;
  world.add({.mass = mass, .position = vector(slot::position), .velocity = vector(slot::velocity)},
            solid);
  if (const auto id = idColumn_ ? parseTableInteger(fields[*idColumn_]) : std::nullopt)
    world.bodies.back().id = *id;
}

void sortSolidsById(World& world) {
  std::vector<int> order(world.bodies.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int i) { return world.bodies[i].id; });
  World sorted;
  sorted.bodies.reserve(order.size());
  sorted.rigidBodies.reserve(order.size());
  for (const int i : order) {
    if (sorted.count() > 0 && sorted.bodies.back().id == world.bodies[i].id)
      throw InputError(fmt::format("two atoms have the id {}", world.bodies[i].id));
    sorted.bodies.push_back(world.bodies[i]);
    sorted.rigidBodies.push_back(world.rigidBodies[i]);
  }
  world = std::move(sorted);
}

}  // namespace lockstep
