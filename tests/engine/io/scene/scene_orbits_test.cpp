#include "sim/core/kepler.hpp"
#include "sim/scene/particles/center.hpp"
#include "tests/support/runs_from_files.hpp"

namespace lockstep::test {
namespace {

class OrbitKeys : public RunsFromFiles {
 protected:
  RunSpec sceneWith(const std::string& text) {
    write("s.toml", text);
    return load("s.toml");
  }
};

TEST_F(OrbitKeys, APlanetIsBackAfterItsPeriodAndAMoonOrbitsItsPlanet) {
  const std::string planet = R"([options]
units = "si"
[[body]]
name = "Sun"
mass = "1 Msun"
position = [1e9, 0, 0]
velocity = [0, 0, 500]
[[body]]
name = "Earth"
mass = "1 Mearth"
orbit = { around = "Sun", a = "1 au", e = 0.6, i = 40, node = 10, periapsis = 100, mean_anomaly = 30 }
)";
  const World start = sceneWith(planet).world;
  const double period = 2 * std::numbers::pi *
                        std::sqrt(std::pow(1.495978707e11, 3) / (6.6743e-11 * totalMass(start)));
  const World end = run("s.toml", "until=" + std::to_string(period)).world;
  const auto apart = [](const World& world, int body) {
    const Body& inner = world.bodies[body - 1];
    return RelativeState{world.bodies[body].position - inner.position,
                         world.bodies[body].velocity - inner.velocity};
  };
  EXPECT_LT(length(apart(end, 1).position - apart(start, 1).position), 1);
  EXPECT_NEAR(orbitOf(apart(start, 1), 6.6743e-11 * totalMass(start)).conic.periapsis,
              100 * radiansPerDegree, 1e-12);

  const World three =
      sceneWith(planet + "[[body]]\nmass = 0\norbit = { around = 1, a = 4e8 }\n").world;
  EXPECT_NEAR(apart(three, 2).position.x, 4e8, 1e-3);
  EXPECT_NEAR(apart(three, 2).velocity.y, std::sqrt(3.986e14 / 4e8), 0.01);
}

TEST_F(OrbitKeys, TwoClustersStartOnAParabolaAtAGivenDistance) {
  const std::string cluster = "[[system]]\nscene = 'plummer'\nbodies = 50\n";
  const World both = sceneWith(cluster + cluster +
                               "mass_scale = 3\norbit = { pericentre = 2, e = 1, distance = 20 }\n")
                         .world;
  World second;
  second.bodies.assign(both.bodies.begin() + 50, both.bodies.end());
  const Vec3d position = centerOfMass(second);
  const Vec3d velocity = driftOf(second);
  EXPECT_NEAR(length(position), 20, 1e-12);
  EXPECT_NEAR(dot(velocity, velocity), 2 * 4 / 20.0, 1e-12);
  EXPECT_NEAR(cross(position, velocity).z, std::sqrt(2 * 4 * 2), 1e-12);
  EXPECT_LT(dot(position, velocity), 0);
}

TEST_F(OrbitKeys, ABodyOfASystemIsFoundByItsName) {
  const World world = sceneWith(
                          "[[system]]\nscene = 'solar'\nbodies = 9\n[[body]]\nmass = 0\norbit = { "
                          "around = 'Mars', a = 1e-4 }\n")
                          .world;
  EXPECT_NEAR(length(world.bodies[9].position - world.bodies[4].position), 1e-4, 1e-15);
}

TEST_F(OrbitKeys, MistakesAreNamed) {
  const auto refusal = [&](const std::string& keys) {
    return failureOf([&] {
      sceneWith("[[body]]\nmass = 1\nposition = [0, 0, 0]\n[[body]]\nmass = 0\n" + keys);
    });
  };
  EXPECT_THAT(refusal("orbit = { e = 0.1 }"), HasSubstr("needs a or a pericentre"));
  EXPECT_THAT(refusal("orbit = { a = 1, e = 1 }"), HasSubstr("line 6: a parabola has no a"));
  EXPECT_THAT(refusal("orbit = { a = 1, around = 'Sol' }"),
              HasSubstr("no earlier body or system is named 'Sol'"));
  EXPECT_THAT(refusal("orbit = { a = 1, around = 1 }"), HasSubstr("count the 1 earlier"));
  EXPECT_THAT(refusal("orbit = { a = 1, e = 0.5, distance = 2 }"),
              HasSubstr("to the apocentre, 1.5"));
  EXPECT_THAT(refusal("orbit = { a = 1 }\nvelocity = [0, 0, 0]"),
              HasSubstr("not go with an orbit"));
  EXPECT_THAT(refusal("orbit = { a = 1 }\n[options]\nG = 0"), HasSubstr("a G above 0"));
  EXPECT_THAT(failureOf([&] { sceneWith("[[body]]\nmass = 1\norbit = { a = 1 }"); }),
              HasSubstr("must come before it"));
}

}  // namespace
}  // namespace lockstep::test
