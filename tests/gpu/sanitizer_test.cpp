// Launches every CUDA kernel, with several blocks and a ragged last one, in few enough steps to run
// under compute-sanitizer.
#include "sim/contact/contact_problem.hpp"
#include "sim/gravity/force_problem.hpp"
#include "sim/scene/generators.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/rigid_worlds.hpp"

namespace lockstep::test {
namespace {

using Sanitizer = OnBackend;

TEST_P(Sanitizer, ForceKernels) {
  for (const std::string& kernel : variants(Axis::kernel)) {
    for (const char* options : {"", "precision=double", "softening-law=spline",
                                "softening-law=spline precision=double"}) {
      SCOPED_TRACE(kernel + " " + options);
      Simulation simulation = start(
          makeCube(523, 1), "theta=0 softening=0.02 substeps=2 kernel=" + kernel + " " + options);
      const auto expectRightForces = [&] {
        EXPECT_LT(forceErrors(advanced(simulation, 2), simulation.plan().settings, 7).back(), 1e-5);
      };
      for (const char* blockSize : {"auto", "96"}) {
        simulation.change({"sync", "graph"});
        simulation.change({"block-size", blockSize});
        expectRightForces();
        if (kernel == "roundtrip" || kernel == "tree") continue;
        simulation.change({"sync", "grid"});
        expectRightForces();
      }
    }
  }
}

TEST_P(Sanitizer, Instruments) {
  for (const auto& [bodies, options] :
       {std::pair{523, "kernel=tiled"}, std::pair{65'539, "kernel=tree"}}) {
    for (const char* more : {"", "precision=double", "softening-law=spline",
                             "softening-law=spline precision=double"}) {
      SCOPED_TRACE(std::string(options) + " " + more);
      Simulation simulation = start(makePlummerSphere(bodies, 1),
                                    std::string("softening=0.01 ") + options + " " + more);
      Backend& backend = simulation.backend();
      EXPECT_NEAR(backend.measureDiagnostics().energy.potential, -0.5, 0.06);
      EXPECT_NEAR(backend.publishToHost({.quantity = Quantity::mass}).back().w, -std::log10(bodies),
                  1e-4);
      EXPECT_EQ(backend.treeCells({}, 100).empty(), simulation.plan().settings.kernel != "tree");
    }
  }
}

TEST_P(Sanitizer, Ceilings) {
  const Ceilings ceilings = platform().measureCeilings(1);
  EXPECT_TRUE(std::isnormal(ceilings.flopsPerSecond(Precision::float64)));
}

// Enough bodies for that path on a GPU of up to 200 multiprocessors.
TEST_P(Sanitizer, EqualMasses) {
  World world = makePlummerSphere(38'500, 1);
  world.add({.mass = world.bodies.front().mass, .position = {1e9, 0, 0}});
  for (const char* options : {"sync=grid", "softening-law=spline", "precision=double",
                              "precision=double softening-law=spline"}) {
    Simulation simulation = start(world, std::string("kernel=symmetric softening=0.02 ") + options);
    const Settings& settings = simulation.plan().settings;
    const World after = advanced(simulation, 1);
    EXPECT_LT(forceErrors(after, settings, 385).back(),
              settings.precision == Precision::float32 ? 1e-5 : 1e-12)
        << options;
    EXPECT_NEAR(after.bodies.back().acceleration.x / -1e-18, 1, 1e-5) << options;
    EXPECT_EQ(simulation.backend().kernelFacts().value_or(KernelFacts{}).flops,
              flopsPerEqualMassInteraction * world.count() * world.count());
  }
}

TEST_P(Sanitizer, TreeKernels) {
  World world = makePlummerSphere(2500, 1);
  for (Body& body : world.bodies) {
    body.type = static_cast<std::int8_t>(body.id % 2);
    if (body.id % 5 == 0) body.mass = 0;
  }
  for (const char* options :
       {"", "precision=double type-softening=1=0.05", "softening-law=spline"}) {
    Simulation simulation = start(world, std::string("kernel=tree softening=0.02 ") + options);
    EXPECT_LT(forceErrors(advanced(simulation, 1), simulation.plan().settings, 25).back(), 3e-3)
        << options;
    EXPECT_GT(simulation.backend().treeCells({}, 100).size(), 25);
  }
}

// Swollen, so that there is overlap to remove and the buffers have to grow.
World swollenPile(int bodies) {
  World world = makePile(bodies, 1);
  for (Solid& solid : world.solids) solid.shape.radius *= 1.25;
  return world;
}

TEST_P(Sanitizer, ContactKernels) {
  const World world = swollenPile(70);
  for (const std::string& solver : variants(Axis::solver)) {
    for (const char* precision : {"single", "double"}) {
      Simulation simulation =
          start(world, "iterations=6 abs-tol=1e-30 solver=" + solver + " precision=" + precision);
      EXPECT_GT(advanced(simulation, 2).contacts.size(), 256) << solver << " " << precision;
      EXPECT_EQ(simulation.contactReport().solver.iterations, 6);
      EXPECT_NEAR(simulation.backend().publishToHost({}).front().w,
                  world.solids.front().shape.radius, 1e-7);
      const ContactProblem problem = simulation.nextProblem();
      const Settings& settings = simulation.plan().settings;
      const SolverTrial trial = platform().pose({blocksOf(problem), problem.start}, settings);
      EXPECT_EQ(trial(settings.limits).solution.outcome.iterations, 6);
    }
  }
}

TEST_P(Sanitizer, EveryShapeAndWallOnSeveralBlocks) {
  World world = mixedPile(1500);
  addBall(world, {0, 0, 0.4}, {}, 50, 0.35);
  world.walls.push_back({.kind = WallKind::rope, .body = 1500, .length = 0.4});
  addBall(world, {0.4, 0, 0.2}, {}, 0, 0.01);
  fixLastBody(world, {.velocity = {1, 0, 0}});
  world.walls.push_back({.kind = WallKind::vessel,
                         .motion = {.spin = {0, 0, 1}},
                         .profile = {{0.5, 0}, {0.5, 0.3}, {0.6, 0.4}},
                         .thickness = 0.01});
  for (const char* options : {"solver=sor-colored", "solver=accelerated precision=double"}) {
    Simulation simulation = start(world, std::string("iterations=3 ") + options);
    const std::size_t contacts = advanced(simulation, 2).contacts.size();
    EXPECT_GT(contacts, 2000);
    EXPECT_EQ(simulation.backend().contactMarks({}).size(), contacts);
  }
}

INSTANTIATE_TEST_SUITE_P(Cuda, Sanitizer, testing::Values("cuda"));

}  // namespace
}  // namespace lockstep::test
