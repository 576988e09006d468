#include <fmt/core.h>
#include <omp.h>

#include <numbers>

#include "sim/scene/nature.hpp"
#include "sim/scene/particles/generators.hpp"
#include "sim/scene/particles/placement.hpp"
#include "sim/scene/solids/piles.hpp"
#include "sim/scene/suggestions.hpp"
#include "tests/support/disk_shape.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/rigid_worlds.hpp"

namespace lockstep::test {
namespace {

// Around the origin, of the bodies of one type.
double radiusHolding(const World& world, int type, double share) {
  std::vector<double> radii;
  for (const Body& body : world.bodies) {
    if (body.type == type) radii.push_back(length(body.position));
  }
  std::ranges::sort(radii);
  return radii.at(static_cast<std::size_t>(share * radii.size()));
}

TEST(Scenes, HaveExactlyTheirBodiesAndFollowTheirSeed) {
  for (const Generator& generator : generators()) {
    SCOPED_TRACE(generator.variant.name);
    for (const int bodies : {0, 1, 2, 31, 257}) {
      const Resolution resolution = generator.resolutionFor(bodies);
      ASSERT_TRUE(std::isnormal(resolution.dt) && std::isfinite(resolution.softening));
      const World world = generator.make(bodies, 1, resolution.softening);
      ASSERT_EQ(world.count(), bodies);
      for (std::int64_t id = 0; const Body& body : world.bodies) {
        ASSERT_TRUE(isFinite(body.position) && isFinite(body.velocity) && body.mass >= 0);
        ASSERT_TRUE(body.id == id++ && body.type >= 0);
      }
    }
    EXPECT_FALSE(sameBits(generator.make(50, 1, 0), generator.make(50, 2, 0)));
  }
}

TEST(Scenes, DoNotDependOnTheThreads) {
  const int usual = omp_get_max_threads();
  for (const Generator& generator : generators()) {
    omp_set_num_threads(1);
    const World alone = generator.make(20000, 1, 0);
    omp_set_num_threads(3);
    EXPECT_TRUE(sameBits(alone, generator.make(20000, 1, 0))) << generator.variant.name;
  }
  omp_set_num_threads(usual);
}

TEST(Scenes, TheDiskHasItsStatedShapeAtAnyTilt) {
  World tilted;
  addSystem(tilted, makeDiskGalaxy(100000, 1, 0.03),
            {.offset = {5, 0, 0}, .tilt = rotationBy(Vec3d{1, 1, 0}), .sizeScale = 2});
  const DiskShape shape = measureDisk(tilted);
  EXPECT_NEAR(shape.scaleLength, 2, 0.02);
  EXPECT_NEAR(shape.thickness, 0.4, 0.008);
  EXPECT_LT(shape.barStrength, 0.02);
  for (Body& body : tilted.bodies) body.position.x *= 3;
  EXPECT_GT(measureDisk(tilted).barStrength, 0.2);
  EXPECT_THAT(failureOf([] { measureDisk(makeCube(9, 1)); }), HasSubstr("disk's type"));
}

TEST(Scenes, ThePlanetsAreWhereTheyWereInTheYear2000) {
  const World world = makeSolarSystem(500, 1);
  const auto fromSun = [&](int body) {
    return world.bodies[body].position - world.bodies[0].position;
  };
  // JPL's ephemeris, in au.
  EXPECT_LT(length(fromSun(1) - Vec3d{-0.1301, -0.4473, -0.0246}), 2e-4);
  EXPECT_LT(length(fromSun(3) - Vec3d{-0.1772, 0.9672, 0}), 2e-4);
  EXPECT_LT(length(fromSun(5) - Vec3d{4.001, 2.939, -0.102}), 0.01);
  EXPECT_NEAR(totalMass(world), 1.0013418, 1e-7);
  for (int i = 9; i < world.count(); ++i) {
    ASSERT_EQ(world.bodies[i].mass, 0);
    ASSERT_NEAR(length(fromSun(i)), 2.8, 1.1);
  }
}

class RunningScenes : public OnBackend {
 protected:
  Engine open(const std::string& name, const std::string& options) {
    return {platforms(),
            loadScene(name, parse("backend=" + GetParam() + " " + options), platforms())};
  }
};

TEST_P(RunningScenes, ThePlummerSpheresLagrangianRadiiHoldStill) {
  Engine simulation = open("plummer", "bodies=3000 dt=0.025 softening=0.03");
  const World start = simulation.world();
  const World end = advanced(simulation, 120);
  for (const double share : {0.1, 0.5, 0.9})
    EXPECT_NEAR(radiusHolding(end, 4, share) / radiusHolding(start, 4, share), 1, 0.1) << share;
}

// With no pressure, a uniform ball is at half its size after (1/2 + π/4) / √2.
TEST_P(RunningScenes, TheColdBallFallsFreely) {
  Engine simulation = open("collapse", "bodies=2000 dt=0.01 until=0.909");
  EXPECT_EQ(kineticEnergy(simulation.world()), 0);
  EXPECT_NEAR(radiusHolding(advanced(simulation, 100), 4, 0.5), 0.5 * std::cbrt(0.5), 0.03);
}

// A rotation takes 12.8. On the CPU a few bodies, which scatter each other, show only that the
// start is in balance.
TEST_P(RunningScenes, TheDiskStaysInEquilibrium) {
  const bool full = GetParam() == "cuda";
  Engine simulation = open("disk", full ? "bodies=1e6 kernel=tree" : "bodies=8000 dt=0.08");
  const World start = simulation.world();
  const DiskShape first = measureDisk(start);
  for (int leg = 0; leg < (full ? 5 : 1); ++leg) {
    const World now = advanced(simulation, full ? 640 : 40);
    const DiskShape shape = measureDisk(now);
    fmt::print(
        "t = {:.1f}: scale length {:.4f} of {:.4f}, thickness {:.4f} of {:.4f}, bar {:.3f}\n",
        now.time, shape.scaleLength, first.scaleLength, shape.thickness, first.thickness,
        shape.barStrength);
    EXPECT_NEAR(shape.scaleLength / first.scaleLength, 1, 0.1);
    EXPECT_NEAR(shape.thickness / first.thickness, 1, 0.1);
    EXPECT_LT(shape.barStrength, 0.15);
    for (const int type : {1, 3})
      EXPECT_NEAR(radiusHolding(now, type, 0.5) / radiusHolding(start, type, 0.5), 1, 0.15) << type;
  }
}

TEST_P(RunningScenes, TheGalaxiesThrowOutTails) {
  Engine simulation = open("galaxies", "bodies=1500 dt=0.08");
  const auto farStars = [](const World& world, int system) {
    World galaxy = world;
    std::erase_if(galaxy.bodies,
                  [&](const Body& body) { return body.system != system || body.type != 2; });
    const Vec3d center = bulkOf(galaxy, 0.5).center;
    const auto isFar = [&](const Body& body) { return length(body.position - center) > 10; };
    return 1.0 * std::ranges::count_if(galaxy.bodies, isFar) / galaxy.count();
  };
  EXPECT_EQ(farStars(simulation.world(), 0), 0);
  const World later = advanced(simulation, 400);
  for (const int system : {0, 1}) EXPECT_GT(farStars(later, system), 0.05) << system;
}

LOCKSTEP_ON_BOTH_BACKENDS(RunningScenes);

World fewBodySceneAt(const std::string& name, const std::string& options) {
  Platforms platforms;
  Engine simulation(platforms, loadScene(name, parse("backend=cpu " + options), platforms));
  return advanced(simulation, 10000);
}

TEST(Scenes, TheFigureEightComesBackToItsStart) {
  const World start = makeFigureEight(3, 1);
  EXPECT_NEAR(kineticEnergy(start) + potentialEnergy(start, 1, 0), -1.2871419918, 1e-9);
  EXPECT_LT(largestDistance(fewBodySceneAt("figure8", "until=6.32591398"), start, &Body::position),
            1e-7);
}

// As Szebehely and Peters found: the lightest leaves into the first quadrant, and the others pair.
TEST(Scenes, ThePythagoreanTripleBreaksUp) {
  const World end = fewBodySceneAt("pythagorean", "until=70");
  EXPECT_NEAR(kineticEnergy(end) + potentialEnergy(end, 1, 0), -769.0 / 60, 1e-7);
  EXPECT_GT(end.bodies[0].position.x, 3);
  EXPECT_GT(end.bodies[0].position.y, 15);
  EXPECT_LT(length(end.bodies[1].position - end.bodies[2].position), 1.2);
}

TEST(Scenes, TheEarthIsBackAfterAYear) {
  const World start = makeSolarSystem(9, 1);
  const World end = fewBodySceneAt("solar", "bodies=9 until=1");
  EXPECT_LT(length(end.bodies[3].position - end.bodies[0].position - start.bodies[3].position +
                   start.bodies[0].position),
            1e-3);
}

TEST(Scenes, ThePlummerSphereIsInHenonUnitsAndVirialEquilibrium) {
  const World world = makePlummerSphere(6000, 1);
  const double potential = potentialEnergy(world, 1, 0);
  EXPECT_NEAR(totalMass(world), 1, 1e-12);
  EXPECT_NEAR(kineticEnergy(world) + potential, -0.25, 0.015);
  EXPECT_NEAR(2 * kineticEnergy(world) / -potential, 1, 0.04);
}

TEST(Scenes, ThePileIsADensePackingWithNoOverlap) {
  const World world = makePile(3000, 1);
  const double inner = 0.6 * std::abs(world.walls[1].point.x);
  double rigidBody = 0;
  for (int i = 0; i < world.count(); ++i) {
    const Vec3d at = world.bodies[i].position;
    const double radius = world.rigidBodies[i].shape.radius;
    for (int j = 0; j < i; ++j)
      ASSERT_GT(length(at - world.bodies[j].position),
                radius + world.rigidBodies[j].shape.radius - 1e-12);
    for (const Wall& plane : world.walls)
      ASSERT_GT(dot(at - plane.point, plane.axis), radius - 1e-12);
    if (std::abs(at.x) < inner && std::abs(at.y) < inner && at.z > 0.2 && at.z < 0.8)
      rigidBody += 4 * std::numbers::pi / 3 * std::pow(radius, 3);
  }
  EXPECT_NEAR(rigidBody / (4 * inner * inner * 0.6), 0.58, 0.03);
}

// A shallow pile, so that few spheres cover nine patches.
TEST(Scenes, AWidePileIsLevelHasNoOverlapAndIsTheSameOnAnyThreads) {
  const auto packedBy = [](int threads) {
    const int usual = omp_get_max_threads();
    omp_set_num_threads(threads);
    World world;
    addPile(world, {.count = 21'000, .deepest = 3.5}, 1,
            [](std::string_view work, double share, double) {
              EXPECT_EQ(work, "the pile's packing");
              EXPECT_LT(share, 1);
              return 0.0;
            });
    omp_set_num_threads(usual);
    return world;
  };
  World world = packedBy(3);
  EXPECT_TRUE(sameBits(world, packedBy(1)));
  const double width = -2 * world.walls[1].point.x;
  ASSERT_GT(width, 3 * 20 * 0.12);

  std::vector<Vec4<double>> balls;
  balls.reserve(world.count());
  for (int i = 0; i < world.count(); ++i)
    balls.push_back(extend(world.bodies[i].position, world.rigidBodies[i].shape.radius));
  std::ranges::sort(balls, {}, &Vec4<double>::x);
  std::array<double, 18> volumes{};  // in strips, of which some lie along the patches' borders
  for (auto ball = balls.begin(); ball != balls.end(); ++ball) {
    for (auto other = ball + 1; other != balls.end() && other->x < ball->x + 0.12; ++other)
      ASSERT_GT(length(ball->xyz() - other->xyz()), ball->w + other->w - 1e-12);
    volumes.at(static_cast<int>((ball->x / width + 0.5) * volumes.size())) += std::pow(ball->w, 3);
  }
  const auto [least, most] = std::ranges::minmax(std::span(volumes).subspan(1, 16));
  EXPECT_LT(most / least, 1.1);
}

TEST(Suggestions, ResolveAPlanetsOrbit) {
  World world;
  world.add({.mass = 1});
  world.add({.mass = 0, .position = {4, 0, 0}, .velocity = {0, 0.5, 0}});
  EXPECT_EQ(natureOf(world, {}).smoothness, 0);
  EXPECT_EQ(suggestTimeStep(world, {}).dt, 0.08);
  EXPECT_EQ(suggestTimeStep(world, {{.gravitationalConstant = 0.25}}).dt, 0.2);
  // An eccentric orbit is quickest far from where it starts.
  world.bodies[1].velocity.y = 0.2;
  EXPECT_EQ(suggestTimeStep(world, {}).dt, 0.01);
}

TEST(Suggestions, MassesWhoseProductsOverflowGetTheStepOfAColdCrowd) {
  World cold = makeCube(300, 1);
  World heavy = cold;
  for (Body& body : heavy.bodies) {
    body.mass *= 1e200;
    body.velocity = body.position;
  }
  EXPECT_NEAR(suggestTimeStep(heavy, {}).dt / suggestTimeStep(cold, {}).dt, 1e-100, 1e-110);
}

TEST(Suggestions, FindMercuryAmongManyAsteroids) {
  const World world = makeSolarSystem(1000000, 1);
  EXPECT_EQ(natureOf(world, {}).smoothness, 0);
  EXPECT_EQ(suggestTimeStep(world, {{.gravitationalConstant = 39.48}}).dt, 0.0005);
}

TEST(Suggestions, FollowTheSpacingOfACrowdAndNotItsExtent) {
  EXPECT_NEAR(suggestSoftening(makeCube(1000, 1)), 0.05, 0.005);
  EXPECT_NEAR(suggestSoftening(makeCube(125000, 1)), 0.01, 0.001);
  World pair;
  for (const double x : {-1e3, 1e3}) addSystem(pair, makeCube(1000, 1), {.offset = {x, 0, 0}});
  EXPECT_NEAR(suggestSoftening(pair), 0.05, 0.005);

  EXPECT_TRUE(suggestTypeSoftening(pair).empty());
  const std::map<int, double> lengths = suggestTypeSoftening(makeDiskGalaxy(5000, 1, 0.1));
  EXPECT_GT(lengths.at(1), 2 * lengths.at(2));
  EXPECT_NEAR(estimateVirialRatio(makePlummerSphere(50000, 1), 0.5), 2, 0.1);
}

}  // namespace
}  // namespace lockstep::test
