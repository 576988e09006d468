// Launches every CUDA kernel, with several blocks and a ragged last one, in few enough steps to run
// under compute-sanitizer.
#include "sim/scene/generators.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/reference.hpp"

namespace lockstep::test {
namespace {

using Sanitizer = OnBackend;

TEST_P(Sanitizer, ForceKernels) {
  for (const std::string& kernel : variants(Axis::kernel)) {
    for (const char* precision : {"single", "double"}) {
      Simulation simulation = start(makeCube(523, 1), "softening=0.02 substeps=2 kernel=" + kernel +
                                                          " precision=" + precision);
      advanced(simulation, 1);
      if (kernel != "roundtrip") simulation.change({"sync", "grid"});
      EXPECT_LT(forceError(advanced(simulation, 2), 1, 0.02), 1e-5) << kernel << " " << precision;
    }
  }
}

TEST_P(Sanitizer, ContactKernels) {
  // Swollen, so that there is overlap to remove and the buffers have to grow.
  World world = makePile(70, 1);
  for (Sphere& sphere : world.spheres) sphere.radius *= 1.25;
  for (const std::string& solver : variants(Axis::solver)) {
    for (const char* precision : {"single", "double"}) {
      Simulation simulation =
          start(world, "iterations=6 tol=0 solver=" + solver + " precision=" + precision);
      EXPECT_GT(advanced(simulation, 2).contacts.size(), 256) << solver << " " << precision;
      EXPECT_EQ(simulation.backend().contactReport().iterations, 6);
      EXPECT_NEAR(simulation.backend().publishToHost({}).front().w, world.spheres.front().radius,
                  1e-7);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Cuda, Sanitizer, testing::Values("cuda"));

}  // namespace
}  // namespace lockstep::test
