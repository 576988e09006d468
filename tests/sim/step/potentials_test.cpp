// Bodies in external potentials.
#include <numbers>

#include "tests/support/scene_runs.hpp"

namespace lockstep::test {
namespace {

constexpr const char* galaxy = "[options]\nunits = \"kpc\"\n[[potential]]\nkind = \"milky-way\"\n";

class Potentials : public WithScenes {
 protected:
  World endOf(const std::string& text, const std::string& options) {
    Engine engine = open(text, options);
    return advanced(engine, INT32_MAX);
  }
  static std::string tracerAt(Vec3d x, Vec3d v = {}) {
    return fmt::format("[[body]]\nmass = 0\nposition = [{}, {}, {}]\nvelocity = [{}, {}, {}]\n",
                       x.x, x.y, x.z, v.x, v.y, v.z);
  }
};

// The values in the next two are those of galpy 1.12's MWPotential2014.
TEST_P(Potentials, TheMilkyWayHasItsRotationCurve) {
  for (const auto& [radius, speed] :
       {std::pair{1.0, 140.461}, {4, 222.696}, {8, 220}, {20, 197.611}, {50, 176.058}}) {
    const double h = 1e-4 * radius;
    const std::vector<double> potentials =
        open(galaxy + tracerAt({radius - h, 0, 0}) + tracerAt({radius + h, 0, 0})).potentials();
    EXPECT_NEAR(std::sqrt(radius * (potentials[1] - potentials[0]) / (2 * h)), speed, 1e-3);
  }
}

TEST_P(Potentials, AStarFollowsItsKnownOrbitInTheMilkyWay) {
  for (const char* options : {"", "integrator=hermite", "integrator=leapfrog"}) {
    const World end =
        endOf(galaxy + tracerAt({8, 0, 0.02}, {-11, 232, 7}), std::string("until=1 ") + options);
    EXPECT_LT(length(end.bodies[0].position - Vec3d{7.48155, 4.92417, -0.08629}), 0.01) << options;
  }
}

TEST_P(Potentials, EachKindHasItsFormulaAndAForceThatKeepsTheEnergy) {
  const double r = 3;  // of (1, 2, 2)
  for (const auto& [keys, expected] : {
           std::pair{"\"plummer\"\nmass = 2\nscale = 4", -2.0 / 5},
           {"\"hernquist\"\nmass = 2\nscale = 1", -2 / (r + 1)},
           {"\"nfw\"\nmass = 2\nscale = 1", -2 * std::log(1 + r) / r},
           {"\"nfw\"\nmass = 2\nscale = 1\nconcentration = 3",
            -2 * std::log(4) / r / (std::log(4) - 0.75)},
           {"\"miyamoto-nagai\"\nmass = 2\nscale = 1\nheight = 1.5", -2 / std::sqrt(5 + 3.5 * 3.5)},
           {"\"logarithmic\"\nspeed = 2\nscale = 1\naxis_ratios = [0.8, 0.5]",
            2 * std::log(2 + 6.25 + 16)},
       }) {
    SCOPED_TRACE(keys);
    Engine engine = open(
        fmt::format("[[potential]]\nkind = {}\n{}", keys, tracerAt({1, 2, 2}, {0.2, -0.1, 0.1})),
        "until=20");
    const auto energy = [&] {
      const Vec3d velocity = engine.currentWorld().bodies[0].velocity;
      return 0.5 * dot(velocity, velocity) + engine.potentials()[0];
    };
    EXPECT_NEAR(engine.potentials()[0], expected, 1e-12);
    const double before = energy();
    advanced(engine, INT32_MAX);
    EXPECT_NEAR(energy(), before, 1e-5 * std::abs(before));
  }
}

TEST_P(Potentials, AMovingOneCarriesItsOrbitsAlong) {
  const std::string field = "[[potential]]\nkind = \"plummer\"\nmass = 1\nscale = 0.3\n";
  for (const char* integrator : {"", "integrator=hermite", "integrator=leapfrog dt=0.002"}) {
    const std::string options = std::string("until=10 ") + integrator;
    const World still = endOf(field + tracerAt({1, 0, 0}, {0, 0.7, 0}), options);
    const World moving =
        endOf(field + "velocity = [0, 0, 2]\n" + tracerAt({1, 0, 0}, {0, 0.7, 2}), options);
    EXPECT_LT(length(moving.bodies[0].position - still.bodies[0].position - Vec3d{0, 0, 20}), 1e-3)
        << integrator;
  }
}

TEST_P(Potentials, ATableGoesOnWhereTheyHadMovedTo) {
  const std::string field =
      "[[potential]]\nkind = \"plummer\"\nmass = 1\nscale = 0.3\nvelocity = [0, 0, 2]\n";
  const std::string path = testing::TempDir() + "in-potential-" + GetParam() + ".csv";
  Engine engine = open(field + tracerAt({1, 0, 0}, {0, 0.7, 2}), "until=1");
  advanced(engine, INT32_MAX);
  writeSnapshot(path, engine.snapshot());
  engine.setEnd({}, 2);
  EXPECT_LT(
      largestDistance(advanced(engine, INT32_MAX),
                      endOf(fmt::format("{}[[system]]\nfile = \"{}\"", field, path), "until=2"),
                      &Body::position),
      1e-5);
  std::filesystem::remove(path);
}

TEST_P(Potentials, ATurningBarKeepsTheJacobiIntegral) {
  Engine engine = open(
      "[[potential]]\nkind = \"logarithmic\"\nspeed = 1\nscale = 0.1\naxis_ratios = [0.8, 1]\n"
      "angular_velocity = [0, 0, 0.5]\n" +
          tracerAt({1, 0, 0}, {0, 0.8, 0}),
      "until=20");
  const auto energyAndJacobi = [&] {
    const Body body = engine.currentWorld().bodies[0];
    const double energy = 0.5 * dot(body.velocity, body.velocity) + engine.potentials()[0];
    return std::pair{energy, energy - 0.5 * cross(body.position, body.velocity).z};
  };
  const auto before = energyAndJacobi();
  advanced(engine, INT32_MAX);
  EXPECT_GT(std::abs(energyAndJacobi().first - before.first), 0.01);
  EXPECT_NEAR(energyAndJacobi().second, before.second, 1e-5);
}

TEST_P(Potentials, AnOrbitIsPlacedByItsPericentreAndApocentre) {
  Engine engine = open(std::string(galaxy) +
                           "[[body]]\nmass = 0\norbit = { pericentre = 5, apocentre = 20, "
                           "mean_anomaly = 100 }",
                       "dt=0.0005 until=0.4");
  double least = HUGE_VAL;
  double most = 0;
  while (!engine.atEnd()) {
    const double radius = length(advanced(engine, 1).bodies[0].position);
    least = std::min(least, radius);
    most = std::max(most, radius);
  }
  EXPECT_NEAR(least, 5, 0.01);
  EXPECT_NEAR(most, 20, 0.01);
}

TEST_P(Potentials, EachBodysOwnIsThatOfTheOthers) {
  for (const char* kernel : {"auto", "tree"}) {
    Engine engine = open("[[system]]\nscene = \"plummer\"\nbodies = 500\n",
                         fmt::format("softening=0.05 kernel={}", kernel));
    const std::vector<double> potentials = engine.potentials();
    const std::vector<Body>& bodies = engine.currentWorld().bodies;
    for (const int i : {0, 17, 499}) {
      double sum = 0;
      for (int j = 0; j < 500; ++j) {
        if (j != i)
          sum -= bodies[j].mass / std::hypot(length(bodies[j].position - bodies[i].position), 0.05);
      }
      EXPECT_NEAR(potentials[i], sum, 1e-3 * std::abs(sum)) << kernel;
    }
  }
}

TEST_P(Potentials, MistakesAreNamed) {
  for (const auto& [text, cause] : {
           std::pair{"kind = \"milky-way\"", "needs physical units"},
           {"kind = \"isochrone\"", "one of nfw"},
           {"kind = \"nfw\"\nmass = 1", "scale"},
           {"kind = \"plummer\"\nmass = 1\nscale = 1\nheight = 1", "height"},
       }) {
    EXPECT_THAT(failureOf([&, table = text] {
                  open(fmt::format("[[potential]]\n{}\n{}", table, tracerAt({1, 0, 0})));
                }),
                HasSubstr(cause));
  }
}

LOCKSTEP_ON_BOTH_BACKENDS(Potentials);

}  // namespace
}  // namespace lockstep::test
