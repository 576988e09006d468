// The inputs on which 16-bit weights would fail, at sizes where most pairs go to the tensor cores.
#include "sim/scene/particles/generators.hpp"
#include "sim/scene/random.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/reference.hpp"

namespace lockstep::test {
namespace {

class Tensor : public OnBackend {
 protected:
  // Changes each body of a cube, and holds the forces to a third of what `tensor` promises.
  void expectAccurate(const std::function<void(Body&, Random&)>& change,
                      std::initializer_list<const char*> softenings = {"0", "0.02"}) {
    World begin = makeCube(70'001, 1);
    Random random(2);
    for (Body& body : begin.bodies) change(body, random);
    for (const char* softening : softenings) {
      const World world =
          after(1, begin, "kernel=tensor dt=1e-12 softening=" + std::string(softening));
      EXPECT_LT(forceError(world, 1, std::stod(softening), 37), 3e-6) << softening;
      // That norm would hide all but the largest forces.
      const std::vector<double> errors =
          forceErrors(world, {{.softening = std::stod(softening)}}, 37);
      EXPECT_LT(errors[errors.size() * 99 / 100], 1e-5) << softening;
    }
  }
};

TEST_P(Tensor, MassesOverTwelveDecades) {
  expectAccurate(
      [](Body& body, Random& random) { body.mass = std::pow(10, random.uniform(-15, -3)); });
}

TEST_P(Tensor, AFewSunsAmongDust) {
  expectAccurate([](Body& body, Random&) { body.mass = body.id % 20'000 == 7 ? 1 : 1e-12; });
}

// The dust's own pull is then a millionth of the sun's.
TEST_P(Tensor, ALoneSunFeelsTheDustAccurately) {
  World begin = makeCube(70'001, 1);
  begin.bodies.front().mass = 1e6;
  const World world = after(0, begin, "kernel=tensor softening=0.001");
  EXPECT_LT(forceError(world, 1, 0.001, 1, 1), 3e-6);
}

TEST_P(Tensor, ManyBodiesAtEachOfFewPoints) {
  expectAccurate(
      [](Body& body, Random&) { body.position = 0.3 * Random(body.id / 200).normalVector(); },
      {"1e-12", "0.02"});
}

TEST_P(Tensor, MasslessBodies) {
  expectAccurate([](Body& body, Random&) { body.mass *= body.position.x > 0 ? 1 : 0; });
}

TEST_P(Tensor, ClumpsOfManySizes) {
  expectAccurate([](Body& body, Random&) {
    Random clump(body.id % 37);
    body.position =
        0.3 * clump.normalVector() + std::pow(10, clump.uniform(-3, -1)) * body.position;
  });
}

// Without the dither, all of these would round alike.
TEST_P(Tensor, HalfOfTheBodiesAtOnePoint) {
  expectAccurate(
      [](Body& body, Random&) {
        if (body.id % 2 == 0) body.position = {3, 0.1, 0.2};
        if (body.id % 2 == 1) body.mass *= 1e-6;
      },
      {"0.02"});
}

TEST_P(Tensor, ASheet) {
  expectAccurate([](Body& body, Random&) { body.position.z *= 1e-3; }, {"0"});
}

TEST_P(Tensor, AFewEscapers) {
  expectAccurate([](Body& body, Random&) {
    if (body.id % 999 == 0) body.position = std::pow(10, body.id / 999 % 12) * body.position;
  });
}

TEST_P(Tensor, TheSplineLaw) {
  Engine simulation =
      start(makePlummerSphere(70'001, 1), "kernel=tensor softening-law=spline softening=0.1");
  const std::vector<double> errors =
      forceErrors(advanced(simulation, 1), simulation.plan().settings, 137);
  EXPECT_LT(errors.back(), 1e-5);
}

TEST_P(Tensor, RepeatsItsBitsOnAnyStreamsAndKeepsMomentum) {
  const World begin = makeCube(70'001, 1);
  const std::string options = "kernel=tensor softening=0.02 dt=0.01 ";
  const World world = after(10, begin, options + "sync=device streams=1");
  EXPECT_TRUE(sameBits(world, after(10, begin, options + "sync=graph streams=3 substeps=5")));
  Vec3d force{};
  double sizes = 0;
  for (const Body& body : world.bodies) {
    force += body.mass * body.acceleration;
    sizes += body.mass * length(body.acceleration);
  }
  EXPECT_LT(length(force), 1e-7 * sizes);
}

INSTANTIATE_TEST_SUITE_P(Cuda, Tensor, testing::Values("cuda"));

}  // namespace
}  // namespace lockstep::test
