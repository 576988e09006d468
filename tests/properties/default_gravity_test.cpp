// Random gravitational scenes at the defaults, against a much finer run in double and against the
// same scene in other units, moved, boosted or joined by distant bystanders.
#include <fmt/core.h>

#include "tests/support/default_runs.hpp"
#include "tests/support/for_all.hpp"

namespace lockstep::test {
namespace {

// With G = 1, and a size and a mass near 1.
World anyRealBodies() {
  Random random(anyInt(0, 1 << 30));
  const int count = anyOf<int>({anyInt(2, 20), anyInt(90, 110)});
  World world;
  if (anyFlag()) {
    world = makePlummerSphere(count, random.bits());
    if (anyFlag()) addSatellite(world, 1, 1.0 / count, anySize(0.01, 0.1), 0);
    return world;
  }
  world.add({.mass = 1});
  while (world.count() < count) {
    addSatellite(world, 1, std::pow(10, random.uniform(-12, -4)), random.uniform(0.3, 5),
                 random.angle());
    world.bodies.back().velocity += 0.1 * random.normalVector();
  }
  return world;
}

World anySample() {
  const int count = anyInt(100, 250);
  const auto make =
      anyOf<World (*)(int, std::uint64_t)>({makePlummerSphere, makeColdSphere, makeCube});
  World world = make(count, anyInt(0, 1 << 30));
  if (anyFlag())
    world.add({.mass = anySize(0.1, 0.9), .position = {1.5, 0, 0}, .velocity = {-2, 0.2, 0}});
  return world;
}

double medianDistance(const World& a, const World& b) {
  std::vector<double> distances;
  distances.reserve(a.bodies.size());
  for (int i = 0; i < a.count(); ++i)
    distances.push_back(length(a.bodies[i].position - b.bodies[i].position));
  std::ranges::sort(distances);
  return distances[distances.size() / 2];
}

class DefaultGravity : public OnBackend {
 protected:
  // The end of the run in other terms, turned back into those of the world as it is.
  World endInDisguise(const World& world, double until, std::optional<double> softening) {
    const bool rescaled = anyFlag();
    const double size = rescaled ? anySize(1e-12, 1e20) : 1;
    const double mass = rescaled ? anySize(1e-10, 1e33) : 1;
    const double speed = rescaled ? anySize(1e-4, 1e6) : 1;
    const Vec3d offset = anyFlag() ? anyVector(anySize(1, 1e6)) : Vec3d{};
    const Vec3d boost = anyFlag() ? anyVector(anySize(1, 1e4)) : Vec3d{};
    World other = world;
    for (int left = anyInt(0, 2); left > 0; --left) {
      other.add({.mass = anySize(1e-6, 0.1),
                 .position = anySize(1e7, 1e12) * normalized(anyVector(1) + Vec3d{2, 0, 0}),
                 .velocity = anyVector(10)});
    }
    for (Body& body : other.bodies) {
      body.mass *= mass;
      body.position = size * (body.position + offset);
      body.velocity = speed * (body.velocity + boost);
    }
    std::string options =
        fmt::format("G={} until={}", speed * speed * size / mass, until * size / speed);
    if (softening)
      options += fmt::format(" backend={} softening={}", GetParam(), *softening * size);
    RC_LOG(options);
    World end =
        finished(platforms(), withDefaults(platforms(), other, options, softening.has_value()))
            .world;
    end.bodies.resize(world.count());
    for (Body& body : end.bodies)
      body.position = (1 / size) * body.position - offset - until * boost;
    return end;
  }
};

TEST_P(DefaultGravity, RealBodiesFollowAMuchFinerRunInAnyDisguise) {
  forAll(12, [&] {
    const World world = anyRealBodies();
    const Finished run = finished(platforms(), withDefaults(platforms(), world, "until=0.1"));
    const World fine =
        after(INT32_MAX, world, "until=0.1 dt=1e-5 precision=double substeps=1000 instruments=off");
    RC_ASSERT(largestDistance(run.world, fine, &Body::position) < 1e-5);
    RC_ASSERT(std::abs(run.last.readings.energyError) <
              (run.settings.integrator == Integrator::adaptive ? 1e-11 : 1e-6));
    RC_ASSERT(largestDistance(run.world, endInDisguise(world, 0.1, {}), &Body::position) < 1e-6);
  });
}

// A bystander changes which bodies the softening is estimated from, so each disguise is given it.
TEST_P(DefaultGravity, SamplesFollowAMuchFinerRunInAnyDisguise) {
  forAll(12, [&] {
    const World world = anySample();
    const Finished run = finished(
        platforms(), withDefaults(platforms(), world, "until=1 backend=" + GetParam(), true));
    const double softening = run.settings.softening;
    RC_ASSERT(softening > 0);
    const World fine = after(
        INT32_MAX, world,
        fmt::format("until=1 dt=5e-4 precision=double substeps=1000 softening={}", softening));
    RC_ASSERT(std::abs(run.last.readings.energyError) < 2e-3);
    RC_ASSERT(medianDistance(run.world, fine) < softening / 10);
    RC_ASSERT(medianDistance(endInDisguise(world, 1, softening), fine) < softening / 10);
  });
}

LOCKSTEP_ON_BOTH_BACKENDS(DefaultGravity);

}  // namespace
}  // namespace lockstep::test
