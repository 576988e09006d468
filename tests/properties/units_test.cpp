#include <fmt/core.h>

#include "tests/support/for_all.hpp"
#include "tests/support/runs_from_files.hpp"

namespace lockstep::test {
namespace {

using UnitsProperty = RunsFromFiles;

// In SI, from the IAU's definitions and not from the program's table.
struct Spelled {
  std::string name;
  double size;
};
constexpr double metresInAu = 149597870700;
constexpr double kilogramsInSun = 1.32712440041e20 / 6.6743e-11;

// A star and its planets, in SI.
World anyPlanetsInSi() {
  World world;
  world.add({.mass = anySize(0.3, 3) * kilogramsInSun, .position = anyVector(metresInAu)});
  for (int planet = anyInt(1, 3); planet > 0; --planet) {
    const double radius = planet * anyReal(1, 1.2) * metresInAu;
    const double speed = anyReal(0.9, 1.1) * std::sqrt(6.6743e-11 * world.bodies[0].mass / radius);
    const Quaternion<double> turn = rotationBy(anyVector(3));
    world.add({.mass = anySize(1e22, 1e26),
               .position = world.bodies[0].position + rotated(Vec3d{radius, 0, 0}, turn),
               .velocity = rotated(Vec3d{0, speed, 0}, turn)});
  }
  return world;
}

// With each column in a unit of its own, stated in one of the ways that tables have.
std::string anyTableOf(const World& world) {
  const std::vector<Spelled> lengths{
      {"m", 1}, {"km", 1e3}, {"AU", metresInAu}, {"pc", metresInAu * 648000 / std::numbers::pi}};
  const std::vector<Spelled> masses{{"g", 1e-3}, {"kg", 1}, {"Msun", kilogramsInSun}};
  const std::vector<Spelled> speeds{{"cm/s", 0.01}, {"km/s", 1e3}, {"au/day", metresInAu / 86400}};
  const std::array units{anyOf(masses), anyOf(lengths), anyOf(lengths), anyOf(lengths),
                         anyOf(speeds), anyOf(speeds),  anyOf(speeds)};
  const std::array<std::string, 7> names{"mass", "x", "y", "z", "vx", "vy", "vz"};
  const auto line = [separator = anyOf<std::string>({",", ";", "\t", " "})](const auto& field) {
    std::string text = field(0);
    for (int column = 1; column < 7; ++column) text += separator + field(column);
    return text + "\n";
  };
  const int way = anyInt(0, 3);
  std::string text = way == 3 ? "# %ECSV 1.0\n" : "";
  for (int k = 0; k < 7 && way == 3; ++k)
    text += fmt::format("# - {{name: {}, unit: {}}}\n", names.at(k), units.at(k).name);
  text += line([&](int k) {
    return names.at(k) + (way == 0   ? " [" + units.at(k).name + "]"
                          : way == 1 ? "_" + units.at(k).name
                                     : "");
  });
  if (way == 2) text += line([&](int k) { return units.at(k).name; });
  for (const Body& body : world.bodies) {
    const Vec3d x = body.position;
    const Vec3d v = body.velocity;
    const std::array values{body.mass, x.x, x.y, x.z, v.x, v.y, v.z};
    text += line([&](int k) { return fmt::format("{}", values.at(k) / units.at(k).size); });
  }
  return text;
}

TEST_F(UnitsProperty, OneSceneInAnyUnitsAndFormatsIsOneRun) {
  forAll(25, [&] {
    const World world = anyPlanetsInSi();
    Engine plain(platforms_, {.input = "si",
                              .world = world,
                              .options = optionsFrom(parse(
                                  "backend=cpu units=si integrator=adaptive dt=864000 steps=20"))});
    const World expected = advanced(plain, 20);

    const auto anyUnits = [] {
      return anyOf<std::string>({"si", "cgs", "au-year", "au-day", "pc", "kpc", "3e9,5e27,7e4"});
    };
    const std::string table = anyTableOf(world);
    write("start.txt", table);
    write("scene.toml",
          fmt::format("options.units = '{}'\nsystem = [{{ file = 'start.txt' }}]", anyUnits()));
    const auto input = anyOf<std::string>({"start.txt", "scene.toml"});
    const std::string units = anyFlag() ? anyUnits() : anyOf<std::string>({"gadget", "gadget-mpc"});
    const auto middle = anyOf<std::string>({"half.csv", "half.hdf5", "half.tipsy"});
    RC_LOG(fmt::format("{}{} in {}, through {}\n", table, input, units, middle));
    writeSnapshot(middle, run(input, "until=100day units=" + units));
    const World found = run(middle, "until=200day units=si").world;

    RC_ASSERT(found.time == 200 * 86400.0);
    RC_ASSERT(largestDistance(found, expected, &Body::position) <
              (middle == "half.tipsy" ? 1e-5 : 1e-11) * metresInAu);
  });
}

}  // namespace
}  // namespace lockstep::test
