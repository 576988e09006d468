// Launches every CUDA kernel, with several blocks and a ragged last one, in few enough steps to run
// under compute-sanitizer.
#include "gpu/backend/cuda_platform.hpp"
#include "sim/constraints/contact_problem.hpp"
#include "sim/device/force_problem.hpp"
#include "sim/scene/particles/generators.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/scene_runs.hpp"

namespace lockstep::test {
namespace {

using Sanitizer = WithScenes;

// A test for each precision and law, so that a slow tool can take them side by side.
class SanitizerOfGravity : public OnBackend {
 protected:
  Engine startWith(World world, const std::string& options) {
    return start(std::move(world), "softening=0.02 " + options);
  }

  void runEveryKernel(const std::string& options) {
    for (const std::string& kernel : variants(Axis::kernel)) {
      SCOPED_TRACE(kernel);
      const bool manyTargets = kernel == "blocked" || kernel == "symmetric";
      Engine simulation = startWith(makeCube(manyTargets ? 523 : 139, 1),
                                    options + " theta=0 substeps=2 kernel=" + kernel);
      const auto expectRightForces = [&](const char* sync, int steps) {
        simulation.change({"sync", sync});
        EXPECT_LT(forceErrors(advanced(simulation, steps), simulation.plan().settings, 7).back(),
                  1e-5);
      };
      expectRightForces("graph", 1);
      if (runsInOneKernel(kernel)) expectRightForces("grid", 2);
      if (kernel != "symmetric") continue;
      simulation.change({"block-size", "96"});
      expectRightForces("grid", 1);
      expectRightForces("graph", 1);
    }
    runEqualMasses(options + " sync=graph");
    runEqualMasses(options + " sync=grid");
  }

  // On a GPU that claims four multiprocessors, few bodies are enough for that path.
  void runEqualMasses(const std::string& options) {
    if constexpr (gpu::builtWithCuda) {
      World world = makePlummerSphere(1100, 1);
      world.add({.mass = world.bodies.front().mass, .position = {1e9, 0, 0}});
      const Settings settings = platform().resolve(
          optionsFrom(parse("kernel=symmetric softening=0.02 " + options)).settings,
          workloadOf(world));
      gpu::Device device = gpu::findDevice(0);
      device.multiprocessors = 4;
      const std::unique_ptr<Backend> backend = gpu::makeCudaPlatform(device)->load(world, settings);
      backend->advance(1, 0);
      backend->download(world);
      EXPECT_LT(forceErrors(world, settings, 11).back(),
                settings.precision == Precision::float32 ? 1e-5 : 1e-12);
      EXPECT_NEAR(world.bodies.back().acceleration.x / -1e-18, 1, 1e-5);
      EXPECT_EQ(backend->kernelFacts().value_or(KernelFacts{}).flops,
                flopsPerEqualMassInteraction * world.count() * world.count());
    }
  }

  void measure(int bodies, const std::string& options) {
    Engine simulation = startWith(makePlummerSphere(bodies, 1), options);
    Backend& backend = simulation.backend();
    EXPECT_NEAR(backend.measureDiagnostics().energy.potential, -0.5, 0.06) << options;
    EXPECT_NEAR(backend.publishToHost({.quantity = Quantity::mass}).back().w, -std::log10(bodies),
                1e-4);
  }
};

TEST_P(SanitizerOfGravity, Single) { runEveryKernel(""); }
TEST_P(SanitizerOfGravity, Double) { runEveryKernel("precision=double"); }
TEST_P(SanitizerOfGravity, SingleSpline) { runEveryKernel("softening-law=spline"); }
TEST_P(SanitizerOfGravity, DoubleSpline) {
  runEveryKernel("softening-law=spline precision=double");
}

TEST_P(SanitizerOfGravity, Instruments) {
  for (const char* law : {"plummer", "spline"}) {
    for (const char* precision : {"single", "double"})
      measure(523, std::string("softening-law=") + law + " precision=" + precision);
  }
}

// Compact clumps, so that few bodies are enough for tiles to be far from each other.
TEST_P(SanitizerOfGravity, TensorCores) {
  World world = makeCube(1100, 1);
  for (Body& body : world.bodies)
    body.position = 0.01 * body.position + unitVector<double>(static_cast<int>(body.id % 3));
  for (const char* law : {"plummer", "spline"}) {
    Engine simulation = startWith(world, std::string("kernel=tensor softening-law=") + law);
    EXPECT_LT(forceErrors(advanced(simulation, 1), simulation.plan().settings, 7).back(), 1e-5);
  }
}

// The tree gives the potential only for so many bodies.
TEST_P(SanitizerOfGravity, TreePotential) { measure(65'539, "kernel=tree theta=1"); }

TEST_P(Sanitizer, RooflineLimits) {
  EXPECT_TRUE(std::isnormal(platform().measureRoofline(1).flopsPerSecond(Precision::float64)));
}

TEST_P(Sanitizer, TreeKernels) {
  World world = makePlummerSphere(2500, 1);
  for (Body& body : world.bodies) {
    body.type = static_cast<std::int8_t>(body.id % 2);
    if (body.id % 5 == 0) body.mass = 0;
  }
  for (const char* options :
       {"", "precision=double type-softening=1=0.05", "softening-law=spline"}) {
    Engine simulation = start(world, std::string("kernel=tree softening=0.02 ") + options);
    EXPECT_LT(forceErrors(advanced(simulation, 1), simulation.plan().settings, 25).back(), 3e-3)
        << options;
    EXPECT_GT(simulation.backend().treeCells({}, {100}).size(), 25);
  }
}

// Swollen, so that there is overlap to remove and the buffers have to grow.
World swollenPile(int bodies) {
  World world = makePile(bodies, 1);
  for (RigidBody& rigidBody : world.rigidBodies) rigidBody.shape.radius *= 1.25;
  return world;
}

TEST_P(Sanitizer, ContactKernels) {
  const World world = swollenPile(70);
  for (const std::string& solver : variants(Axis::solver)) {
    for (const char* precision : {"single", "double"}) {
      Engine simulation =
          start(world, "iterations=6 abs-tol=1e-30 solver=" + solver + " precision=" + precision);
      EXPECT_GT(advanced(simulation, 2).contacts.size(), 256) << solver << " " << precision;
      EXPECT_EQ(simulation.contactReport().solver.iterations, 6);
      EXPECT_NEAR(simulation.backend().publishToHost({}).front().w,
                  world.rigidBodies.front().shape.radius, 1e-7);
      const ContactProblem problem = simulation.nextProblem();
      const Settings& settings = simulation.plan().settings;
      const SolverTrial trial =
          platform().prepareSolve({blocksOf(problem), problem.start}, settings);
      EXPECT_EQ(trial(settings.limits).solution.outcome.iterations, 6);
    }
  }
}

TEST_P(Sanitizer, EveryShapeAndWallOnSeveralBlocks) {
  World world = mixedPile(1500);
  addBall(world, {0, 0, 0.4}, {}, 50, 0.35);
  hang(world, 1500, {}, 0.4);
  addBall(world, {0.4, 0, 0.2}, {}, 0, 0.01);
  fixLastBody(world, {.velocity = {1, 0, 0}});
  world.walls.push_back({.kind = WallKind::vessel,
                         .motion = {.angularVelocity = {0, 0, 1}},
                         .profile = {{0.5, 0}, {0.5, 0.3}, {0.6, 0.4}},
                         .thickness = 0.01});
  for (const char* options :
       {"solver=sor-colored", "solver=accelerated precision=double", "solver=apgd"}) {
    Engine simulation = start(world, std::string("iterations=3 ") + options);
    const std::size_t contacts = advanced(simulation, 2).contacts.size();
    EXPECT_GT(contacts, 2000);
    EXPECT_EQ(simulation.backend().contactMarks({}).size(), contacts);
  }
}

TEST_P(Sanitizer, MeshesHullsJointsAndExperiments) {
  const std::string scene = onEarth + std::string(R"(rolling_friction = 0.002
periodic = { y = [-0.2, 0.2] }
[[mesh]]
profile = [[0, 0], [0.1, 0], [0.4, 0.1]]
segments = 12
motion = { angular_velocity = [0, 0, 1] }
[[compound]]
parts = [{ half_extents = [0.1, 0.02, 0.02] }, { radius = 0.03, position = [0.1, 0, 0] }]
position = [0, 0, 0.06]
mass = 1
[[joint]]
kind = "hinge"
bodies = [0]
axis = [0, 0, 1]
motor = { angular_velocity = 5, torque = 2 }
limits = [-60, 60]
[[fill]]
count = 160
radius = [0.012, 0.015]
shapes = ["sphere", "hull", "capsule", "box"]
box = { center = [0, 0, 0.06], half_extents = [0.2, 0.2, 0.06] }
velocity = [0, 0, -3]
[[inlet]]
ball = { center = [0, 0, 0.3], radius = 0.05 }
rate = 2000
radius = 0.015
velocity = [0, 0, -9]
[[outlet]]
ball = { center = [0.1, 0.1, 0.1], radius = 0.05 }
[[measure]]
wall = 0
[[measure]]
ball = { center = [0, 0, 0.05], radius = 0.2 }
)");
  for (const char* options : {"solver=sor-colored", "solver=accelerated precision=double",
                              "solver=apgd", "solver=jor", "solver=sor"}) {
    Engine simulation = open(scene, std::string("iterations=3 dt=0.002 ") + options);
    const World end = advanced(simulation, 3);
    EXPECT_GT(end.inlets[0].added, 1);
    EXPECT_GT(end.outlets[0].removed, 0);
    EXPECT_LT(measured(simulation, "wall0", "fz"), 0);
  }
}

TEST_P(Sanitizer, Edits) {
  World solids = stirredPile(40);
  fixLastBody(solids);
  for (const World& world : {makeCube(139, 1), solids}) {
    Engine simulation = start(world, "dt=0.002");
    advanced(simulation, 1);
    simulation.edit({.changes = {{.body = 1, .velocity = Vec3d{0, 0, 1}}},
                     .removed = {0, 7},
                     .added = {{{.mass = 1, .position = {0, 0, 9}}}}});
    const World after = advanced(simulation, 2);
    EXPECT_EQ(after.count(), world.count() - 1);
    EXPECT_NEAR(after.bodies.back().position.z, 9, 0.01);
  }
}

INSTANTIATE_TEST_SUITE_P(Cuda, Sanitizer, testing::Values("cuda"));
INSTANTIATE_TEST_SUITE_P(Cuda, SanitizerOfGravity, testing::Values("cuda"));

}  // namespace
}  // namespace lockstep::test
