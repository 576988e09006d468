#include "sim/core/machinery/wall_loads.hpp"
#include "sim/scene/random.hpp"
#include "tests/support/scene_runs.hpp"

namespace lockstep::test {
namespace {

class MeshWalls : public WithScenes {
 protected:
  // The square from −2 to 2 at z = 0, as a CAD program might leave it: each triangle has vertices
  // of its own, rows do not match up, and some triangles are slivers, flipped or there twice.
  static std::string untidyFloor() {
    Random random(3);
    std::string vertices;
    std::string triangles;
    int count = 0;
    const auto add = [&](Vec3d a, Vec3d b, Vec3d c) {
      if (random.uniform() < 0.5) std::swap(a, b);
      for (const Vec3d& v : {a, b, c}) vertices += fmt::format("[{}, {}, 0], ", v.x, v.y);
      for (int copy = 0; copy < (count % 7 == 0 ? 2 : 1); ++copy)
        triangles += fmt::format("[{}, {}, {}], ", count, count + 1, count + 2);
      count += 3;
    };
    for (int row = 0; row < 16; ++row) {
      const double y = row / 4.0 - 2;
      for (double x = -2, next = 0; x < 2; x = next) {
        next = std::min(2.0, x + (random.uniform() < 0.2 ? 1e-6 : random.uniform(0.02, 0.4)));
        add({x, y, 0}, {next, y, 0}, {next, y + 0.25, 0});
        add({x, y, 0}, {next, y + 0.25, 0}, {x, y + 0.25, 0});
      }
    }
    return "[[mesh]]\nvertices = [" + vertices + "]\ntriangles = [" + triangles + "]\n";
  }

  // From −1 to 1 along each axis.
  static std::string cubeMesh() {
    const ConvexPart cube = partOf(Shape<double>::box({1, 1, 1}));
    std::string text = "vertices = [";
    for (const Vec3d& v : cube.vertices) text += fmt::format("[{}, {}, {}], ", v.x, v.y, v.z);
    text += "]\ntriangles = [";
    for (const std::vector<int>& f : cube.faces)
      text += fmt::format("[{0}, {1}, {2}], [{0}, {2}, {3}], ", f[0], f[1], f[2], f[3]);
    return "[[mesh]]\n" + text + "]\n";
  }

  // Each is 0.05 high, from its centre down.
  static constexpr std::array solids{
      "[[sphere]]\nradius = 0.05\n",
      "[[box]]\nhalf_extents = [0.2, 0.1, 0.05]\nrotation = [0, 0, 17]\n",
      "[[capsule]]\nradius = 0.05\nhalf_length = 0.2\nrotation = [0, 90, 0]\n",
      "[[hull]]\npoints = [[0.2, 0, -0.05], [-0.1, 0.15, -0.05], [-0.1, -0.15, -0.05], [0, 0, "
      "0.15]]\n"};
};
LOCKSTEP_ON_BOTH_BACKENDS(MeshWalls);

TEST_P(MeshWalls, EveryShapeCrossesInnerEdgesAsItCrossesAPlane) {
  const std::string floor = untidyFloor();
  for (const char* solid : solids) {
    // Sunk in as far as a pile would leave it.
    const std::string body = onEarth + std::string("friction = 0.1\n") + solid +
                             "position = [-1.5, -1, 0.0499]\nvelocity = [2.5, 1.5, 0]\nmass = 1\n";
    Engine engine = open(body + floor);
    double highest = 0;
    for (int look = 0; look < 40; ++look)
      highest = std::max(highest, std::abs(goOnFor(0.025, engine).bodies[0].velocity.z));
    // This speed would lift it by half a nanometre.
    EXPECT_LT(highest, 1e-4) << solid;
    EXPECT_LT(largestDistance(engine.currentWorld(), runFor(1, body + floorPlane), &Body::position),
              2e-4)
        << solid;
    EXPECT_NEAR(wallLoads(engine.currentWorld())[0].force.z, -g, 1e-3) << solid;
  }
}

TEST_P(MeshWalls, EveryShapeTumblesOffAMeshAsOffTheBoxThatItCopies) {
  for (const char* solid : solids) {
    const std::string body = onEarth + std::string("friction = 0.1\n") + solid +
                             "position = [0.7, 0.2, 1.1]\nvelocity = [1, 0, 0]\nmass = 1\n";
    const World box = runFor(
        0.7, body + "[[box]]\nhalf_extents = [1, 1, 1]\nposition = [0, 0, 0]\nfixed = true\n");
    const World mesh = runFor(0.7, body + cubeMesh());
    EXPECT_LT(mesh.bodies[0].position.z, 0.9) << solid;
    EXPECT_LT(length(mesh.bodies[0].position - box.bodies[0].position), 3e-3) << solid;
  }
}

TEST_P(MeshWalls, EveryShapeRestsInACornerOnAllThreeWalls) {
  for (const char* solid : solids) {
    Engine engine = open("[world]\ngravity = [5, 6, -7]\nfriction = 0\n" + std::string(solid) +
                         "position = [0.7, 0.7, -0.9]\nmass = 1\n" + cubeMesh());
    const World end = goOnFor(2, engine);
    const Vec3d position = end.bodies[0].position;
    EXPECT_LT(std::max({position.x, position.y, -position.z}), 0.9503) << solid;
    EXPECT_GT(std::min({position.x, position.y, -position.z}), 0.7) << solid;
    EXPECT_LT(engine.contactReport().maxPenetration, 0.01) << solid;
  }
}

TEST_P(MeshWalls, NothingPassesThroughHoweverFast) {
  for (const char* solid : solids) {
    const std::string box = "[world]\nrestitution = 0.9\n" + std::string(solid) +
                            "position = [0.1, 0.2, 0.3]\nmass = 1\n";
    for (const std::string& scene : {box + "velocity = [310, -170, 230]\n" + cubeMesh(),
                                     box + cubeMesh() +
                                         "motion = { velocity = [200, 0, 90], angular_velocity = "
                                         "[30, 0, 50], frequency = 20 }\n"}) {
      Engine engine = open(scene, "dt=0.01");
      for (int look = 0; look < 5; ++look) {
        const World now = goOnFor(0.01, engine);
        const Displacement moved = now.walls[0].motion.at(now.motionTime);
        const Vec3d own = rotated(now.bodies[0].position - moved.pivot, inverse(moved.rotation));
        ASSERT_LT(std::max({std::abs(own.x), std::abs(own.y), std::abs(own.z)}), 1) << scene;
      }
    }
  }
}

TEST_P(MeshWalls, ABallBouncesToItsApex) {
  const std::string ball = onEarth + std::string("restitution = 0.7\n") + solids[0] +
                           "position = [0, 0, 0.55]\nmass = 1\n";
  const double apex = runFor(0.542, ball + untidyFloor()).bodies[0].position.z;
  EXPECT_NEAR(apex - 0.05, 0.49 * 0.5, 0.005 * 0.5);
  EXPECT_NEAR(apex, runFor(0.542, ball + floorPlane).bodies[0].position.z, 1e-6);
}

// Each crease is a small inelastic impact, so the loss falls with the angle between the faces.
TEST_P(MeshWalls, ABallInAFineDrumRollsAsInTheVessel) {
  const std::string ball =
      onEarth + std::string("[[sphere]]\nposition = [0.27, 0, -0.36]\nradius = 0.05\nmass = 1\n");
  const std::string profile =
      "profile = [[0.5, -0.2], [0.5, 0], [0.5, 0.2]]\nmotion = { angular_velocity = [0, 2, 0] }\n";
  const Vec3d smooth =
      runFor(1, ball + "[[vessel]]\naxis = [0, 1, 0]\n" + profile).bodies[0].position;
  const auto missWith = [&](int segments) {
    const std::string mesh =
        fmt::format("[[mesh]]\nrotation = [90, 0, 0]\nsegments = {}\n", segments);
    return length(runFor(1, ball + mesh + profile).bodies[0].position - smooth);
  };
  EXPECT_LT(missWith(128), 0.02);
  EXPECT_LT(missWith(1024), 0.003);
}

TEST_P(MeshWalls, ASiloFlowsAsTheSameVesselDoes) {
  const auto flowThrough = [&](const std::string& table) {
    Engine engine = open(onEarth + table + R"(
profile = [[0.045, 0], [0.09, 0.06], [0.09, 0.6]]
[[fill]]
count = 600
radius = [0.008, 0.009]
cylinder = { center = [0, 0, 0.2], radius = 0.09, half_length = 0.14 }
[[outlet]]
plane = { point = [0, 0, -0.05], normal = [0, 0, 1] }
[[measure]]
flow = { point = [0, 0, 0], normal = [0, 0, -1] }
start = 0.25
)",
                         "tol=1e-3 iterations=20");
    goOnFor(0.75, engine);
    return measured(engine, "flow", "mass_rate");
  };
  const double vessel = flowThrough("[[vessel]]");
  EXPECT_GT(vessel, 1);
  EXPECT_NEAR(flowThrough("[[mesh]]"), vessel, 0.08 * vessel);
}

}  // namespace
}  // namespace lockstep::test
