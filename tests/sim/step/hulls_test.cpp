#include <numbers>

#include "tests/support/scene_runs.hpp"

namespace lockstep::test {
namespace {

class Hulls : public WithScenes {
 protected:
  static std::string boxTable(Vec3d half) {
    return fmt::format("[[box]]\nhalf_extents = [{}, {}, {}]\n", half.x, half.y, half.z);
  }
  static std::string hullTable(Vec3d half) {
    std::string points;
    for (const Vec3d& v : partOf(Shape<double>::box(half)).vertices)
      points += fmt::format("[{}, {}, {}], ", v.x, v.y, v.z);
    return "[[hull]]\npoints = [" + points + "]\n";
  }

  // A semicircle of mean radius 1, on a floor that its wedges do not slide on.
  static std::string archOf(double thickness) {
    constexpr int wedges = 15;
    std::string scene = onEarth + std::string("friction = 2\ndensity = 2000\n") + floorPlane;
    for (int wedge = 0; wedge < wedges; ++wedge) {
      scene += "[[hull]]\npoints = [";
      for (int corner = 0; corner < 8; ++corner) {
        const double angle = std::numbers::pi * (wedge + corner % 2) / wedges;
        const double radius = 1 + thickness * (corner / 2 % 2 == 0 ? -0.5 : 0.5);
        scene += fmt::format("[{}, {}, {}], ", radius * std::cos(angle), corner < 4 ? -0.15 : 0.15,
                             radius * std::sin(angle));
      }
      scene += "]\n";
    }
    return scene;
  }
};
LOCKSTEP_ON_BOTH_BACKENDS(Hulls);

TEST_P(Hulls, AHullTumblesAndLandsAsTheBoxThatItCopies) {
  const std::string keys =
      "position = [0, 0, 0.3]\nrotation = [10, 20, 30]\nvelocity = [1, 0, 0]\n"
      "angular_velocity = [1, 3, 2]\ndensity = 500\n";
  const std::string slab = "position = [0, 0, -0.1]\nfixed = true\n";
  const Vec3d half{0.1, 0.15, 0.05};
  const World box = runFor(1, onEarth + std::string(floorPlane) + boxTable(half) + keys);
  const std::string tray = "[[vessel]]\nprofile = [[0, 0], [3, 0]]\n";
  for (const std::string& floor : {std::string(floorPlane), tray, boxTable({3, 3, 0.1}) + slab,
                                   hullTable({3, 3, 0.1}) + slab}) {
    const World hull = runFor(1, onEarth + hullTable(half) + keys + floor);
    EXPECT_NEAR(hull.bodies[0].mass, box.bodies[0].mass, 1e-12);
    EXPECT_LT(length(hull.bodies[0].position - box.bodies[0].position), 1e-3) << floor;
    EXPECT_LT(length(hull.rigidBodies[0].orientation.xyz() - box.rigidBodies[0].orientation.xyz()),
              1e-2)
        << floor;
    EXPECT_LT(length(hull.bodies[0].velocity), 1e-6) << floor;
  }
}

TEST_P(Hulls, AHullSlidesOverTheSeamsOfATiledFloor) {
  const std::string tiles =
      hullTable({0.1, 0.5, 0.1}) +
      "position = [0, 0, -0.1]\nfixed = true\nline = { count = 9, step = [0.2, 0, 0] }\n";
  for (const char* turn : {"", "rotation = [0, 0, 25]\n"}) {
    const World end =
        runFor(0.8, onEarth + hullTable({0.08, 0.08, 0.04}) + turn +
                        "position = [0, 0, 0.04]\nvelocity = [3, 0, 0]\nmass = 1\n" + tiles);
    EXPECT_NEAR(end.bodies[0].position.x, 9 / (2 * 0.5 * g), 2e-3) << turn;
  }
}

TEST_P(Hulls, AStackStandsOnEveryKindOfShape) {
  const std::string rest = "mass = 1\nposition = ";
  const std::string scene =
      onEarth + std::string(floorPlane) + hullTable({0.3, 0.3, 0.05}) + rest + "[0, 0, 0.05]\n" +
      hullTable({0.3, 0.3, 0.05}) + rest + "[0, 0, 0.15]\n" + boxTable({0.25, 0.25, 0.05}) +
      "rotation = [0, 0, 40]\n" + rest + "[0.02, 0, 0.25]\n" + hullTable({0.2, 0.2, 0.05}) + rest +
      "[0, 0, 0.35]\n[[capsule]]\nradius = 0.04\nhalf_length = 0.4\nrotation = [90, 0, 0]\n" +
      rest + "[0.1, 0, 0.44]\n[[sphere]]\nradius = 0.05\n" + rest + "[-0.1, 0, 0.45]\n";
  Engine engine = open(scene);
  const World start = engine.currentWorld();
  EXPECT_LT(largestDistance(goOnFor(1, engine), start, &Body::position), 1e-5);
}

TEST_P(Hulls, AnArchStandsOnlyIfItIsThickEnough) {
  const auto sinkingOf = [&](double thickness, double time, const std::string& solver) {
    Engine engine = open(archOf(thickness), solver);
    const double crown = engine.currentWorld().bodies[7].position.z;
    return crown - goOnFor(time, engine).bodies[7].position.z;
  };
  underEverySolver([&](const std::string& solver) {
    EXPECT_LT(sinkingOf(0.115, 0.5, solver), 1e-3);
    EXPECT_GT(sinkingOf(0.095, 0.5, solver), 5e-3);
  });
  EXPECT_LT(sinkingOf(0.11, 3, ""), 1e-4);
  EXPECT_GT(sinkingOf(0.104, 3, ""), 0.5);
}

// A cone on its tip, started in steady precession: Ω (I₃ ω₃ − I₁ Ω cos θ) = m g l.
TEST_P(Hulls, ATopPrecessesAndStaysUp) {
  constexpr int sides = 16;
  constexpr double size = 0.06;  // its radius and its height
  constexpr double arm = 0.75 * size;
  constexpr double tilt = 25 * std::numbers::pi / 180;
  constexpr double spin = 200;
  const double axial = 0.1 * size * size * (2 + std::cos(2 * std::numbers::pi / sides));
  const double across = (axial / 2 + 0.6 * size * size) * std::cos(tilt);
  const double rate =
      (axial * spin - std::sqrt(std::pow(axial * spin, 2) - 4 * across * 9.81 * arm)) /
      (2 * across);
  const Vec3d axis{std::sin(tilt), 0, std::cos(tilt)};
  const Vec3d turning = (spin - rate * axis.z) * axis + Vec3d{0, 0, rate};
  std::string top =
      onEarth + std::string("friction = 2\n") + floorPlane + "[[hull]]\npoints = [[0, 0, 0]";
  for (int i = 0; i < sides; ++i) {
    const double angle = 2 * std::numbers::pi * i / sides;
    top += fmt::format(", [{}, {}, {}]", size * std::cos(angle), size * std::sin(angle), size);
  }
  top += fmt::format(
      "]\nmass = 1\nrotation = [0, 25, 0]\nposition = [{}, 0, {}]\nvelocity = [0, {}, "
      "0]\nangular_velocity = [{}, 0, {}]\n",
      arm * axis.x, arm * axis.z, rate * arm * axis.x, turning.x, turning.z);
  constexpr double time = 5;
  const Vec3d end = rotated(Vec3d{0, 0, 1}, runFor(time, top).rigidBodies[0].orientation);
  EXPECT_NEAR(std::acos(end.z), tilt, 0.02);
  EXPECT_NEAR(std::remainder(std::atan2(end.y, end.x) - rate * time, 2 * std::numbers::pi), 0,
              0.01 * rate * time);
}

// At each edge it keeps its angular momentum about that edge.
TEST_P(Hulls, AFinelyFacetedWheelLosesWhatItsImpactsTake) {
  constexpr double radius = 0.1;
  for (const int sides : {64, 128, 256}) {
    const double angle = 2 * std::numbers::pi / sides;
    std::string wheel = "[[hull]]\npoints = [";
    for (int i = 0; i < 2 * sides; ++i) {
      wheel += fmt::format("[{}, {}, {}], ", radius * std::sin(angle * i), i < sides ? -0.1 : 0.1,
                           radius * std::cos(angle * i));
    }
    wheel +=
        "]\nmass = 1\nposition = [0, 0, 0.1]\nvelocity = [0.5, 0, 0]\nangular_velocity = [0, 5, "
        "0]\n";
    const double inertia = (2 + std::cos(angle)) / 6;
    for (const char* floor :
         {floorPlane, "[[box]]\nhalf_extents = [1, 1, 1]\nposition = [0, 0, -1]\nfixed = true\n",
          "[[mesh]]\nprofile = [[0, 0], [0.1, 0], [0.2, 0], [1, 0]]\nsegments = 7\n"}) {
      const Body end = runFor(0.5, onEarth + wheel + floor).bodies[0];
      const double impacts = end.position.x / (angle * radius);
      const double speed = 0.5 * std::pow((inertia + std::cos(angle)) / (inertia + 1), impacts);
      // The finest has edges that are within a touching gap of the floor before their turn.
      EXPECT_NEAR(end.velocity.x, speed, sides < 256 ? 0.01 : 0.015) << sides << floor;
      EXPECT_NEAR(end.velocity.y, 0, 0.002) << sides << floor;
    }
  }
}

TEST_P(Hulls, ADumbbellRollsWithItsMomentOfInertia) {
  const World end =
      runFor(0.5, "[world]\ngravity = [2, 0, -10]\n" + std::string(floorPlane) + R"([[compound]]
parts = [{ radius = 0.1, position = [0, -0.3, 0.1] }, { radius = 0.1, position = [0, 0.3, 0.1] },
         { half_extents = [0.05, 0.15, 0.05], position = [0, 0, 0.1] }]
density = 1000
)");
  const double balls = 2 * Shape<double>::sphere(0.1).volume();
  const double bar = 0.1 * 0.3 * 0.1;
  const double inertia = 0.4 * 0.01 * balls + 2 * 0.0025 / 3 * bar;
  EXPECT_NEAR(end.bodies[0].mass, 1000 * (balls + bar), 1e-9);
  EXPECT_NEAR(end.bodies[0].velocity.x, 0.5 * 2 / (1 + inertia / (balls + bar) / 0.01), 1e-4);
}

TEST_P(Hulls, AnElasticStoneKeepsItsEnergyAndAFastOneStaysInside) {
  const std::string stone =
      "[[hull]]\npoints = [[0, 0, 0], [0.2, 0, 0], [0, 0.15, 0], [0.03, 0.04, 0.1], [0.1, 0.1, "
      "-0.08]]\n"
      "mass = 1\nposition = [0, 0, 0.4]\n";
  Engine engine =
      open(onEarth + std::string("restitution = 1\nfriction = 0\n") + floorPlane + stone);
  const double before = engine.measureDiagnostics().energy.total();
  goOnFor(3, engine);
  EXPECT_NEAR(engine.measureDiagnostics().energy.total(), before, 0.01 * before);

  const std::string sheet = hullTable({5, 5, 0.005}) + "position = [0, 0, 0]\nfixed = true\n";
  EXPECT_GT(
      runFor(0.01, stone + "velocity = [0, 0, -300]\n" + sheet, "dt=0.001").bodies[0].position.z,
      0);
}

TEST_P(Hulls, StonesOfEveryKindComeToRestInAFunnelWithoutSinkingIn) {
  Engine engine = open(onEarth + std::string(R"([[vessel]]
profile = [[0.02, 0], [0.2, 0.15], [0.2, 0.6]]
[[fill]]
count = 40
radius = [0.025, 0.035]
shapes = ["hull", "hull", "box", "capsule", "sphere",
          { parts = [{ radius = 1 }, { half_extents = [0.6, 0.6, 1], position = [0, 0, 1] }] }]
vessel = {}
)"),
                       "tol=1e-4 iterations=40");
  const World end = goOnFor(1.2, engine);
  EXPECT_LT(engine.contactReport().maxPenetration, 0.011);
  EXPECT_LT(kineticEnergy(end), 1e-3 * totalMass(end) * g * 0.03);
  EXPECT_LT(std::abs(engine.measure().readings.energyError), 0.01);
  for (const Body& body : end.bodies) EXPECT_GT(body.position.z, 0);
}

}  // namespace
}  // namespace lockstep::test
