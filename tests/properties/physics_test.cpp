#include <set>

#include "sim/collision/narrow_phase.hpp"
#include "sim/constraints/prox.hpp"
#include "sim/scene/random.hpp"
#include "tests/support/for_all.hpp"

namespace lockstep::test {
namespace {

// Often with zeros in it, where the operators' cases meet.
Vec3d anyPercussion(double scale) {
  const auto part = [&] {
    return anyInt(0, 4) == 0 ? 0 : anyReal(-1, 1) * scale * anySize(1e-3, 1);
  };
  return {part(), part(), part()};
}

// A point is the projection on a convex set if it is in the set, and from it no other member lies
// towards the original. The set of `prox` is the disk that its normal part allows.
template <class Real>
void checkProjections() {
  const double scale = anySize(1e-9, 1e9);
  const double rounding = 16 * std::numeric_limits<Real>::epsilon();
  const auto friction = static_cast<Real>(anyOf<double>({0, 1e-12, 10, anyReal(0, 2)}));
  const Vec3<Real> point = anyPercussion(scale).as<Real>();
  const Vec3d exact = point.template as<double>();
  const double size = length(exact);

  for (const bool onCone : {false, true}) {
    const auto project = [&](Vec3<Real> z, Real mu) {
      return onCone ? projectOnCone(z, mu) : prox(z, mu);
    };
    const Vec3d image = project(point, friction).template as<double>();
    RC_ASSERT(image.x >= 0);
    RC_ASSERT(tangentialLength(image) <= friction * image.x * (1 + rounding));
    RC_ASSERT(length(project(image.as<Real>(), friction).template as<double>() - image) <=
              rounding * size);
    if (!onCone) RC_ASSERT(image.x == std::max(exact.x, 0.0));

    const double normal = onCone ? anyReal(0, 2) * size : image.x;
    const double radius = friction * normal * anyOf<double>({1, anyReal(0, 1)});
    const double angle = anyOf<double>({std::atan2(exact.z, exact.y), anyReal(0, 7)});
    const Vec3d member{normal, radius * std::cos(angle), radius * std::sin(angle)};
    RC_ASSERT(dot(exact - image, member - image) <= rounding * size * (size + length(member)));
  }
}

TEST(ProxProperty, BothOperatorsAreProjections) {
  forAll(500, checkProjections<float>);
  forAll(500, checkProjections<double>);
}

class PhysicsProperty : public OnBackend {};
LOCKSTEP_ON_BOTH_BACKENDS(PhysicsProperty);

// Sizes differ up to 10,000 times, and each body lies about where it would touch an earlier one.
World anyClump() {
  const bool onlySpheres = anyFlag();
  const double largest = anySize(1, 1e4);
  const Vec3d center = anyVector(anySize(1, 1e5));
  World world;
  world.add({.mass = 1, .position = center}, anyRigidBody(1, onlySpheres));
  for (int left = anyInt(1, 60); left > 0; --left) {
    const int other = anyInt(0, world.count() - 1);
    // Equal bodies that just touch along an axis are as many cells apart as any can be.
    const RigidBody rigidBody =
        anyFlag() ? world.rigidBodies[other] : anyRigidBody(anySize(1, largest), onlySpheres);
    const double reach =
        rigidBody.shape.outerRadius() + world.rigidBodies[other].shape.outerRadius();
    const Vec3d direction =
        normalized(anyVector(anySize(0.01, 10)) + unitVector<double>(anyInt(0, 2)));
    const Vec3d offset = reach * (1.002 - anySize(1e-3, 0.5)) * direction;
    world.add({.mass = 1, .position = world.bodies[other].position + offset}, rigidBody);
  }
  return world;
}

TEST_P(PhysicsProperty, TheBroadPhaseFindsWhatBruteForceFinds) {
  std::size_t touching = 0;
  forAll(60, [&] {
    const World world = anyClump();
    const auto placed = [&](int i) {
      return PosedShape<double>{world.bodies[i].position, world.rigidBodies[i].orientation,
                                world.rigidBodies[i].shape};
    };
    std::multiset<std::pair<int, int>> expected;
    for (int a = 0; a < world.count(); ++a) {
      for (int b = a + 1; b < world.count(); ++b) {
        for (int point = collide(placed(a), placed(b)).count; point > 0; --point)
          expected.emplace(a, b);
      }
    }
    std::multiset<std::pair<int, int>> found;
    for (const CachedContact& contact : after(1, world, "precision=double iterations=1").contacts)
      found.emplace(contact.body, contact.partner);
    RC_ASSERT(found == expected);
    touching += expected.size();
  });
  EXPECT_GT(touching, 1000);
}

// As a share of Σ m |v|, at whichever end that is larger.
double momentumChange(const World& before, const World& after) {
  Vec3d change{};
  double scale = 0;
  for (int i = 0; i < before.count(); ++i) {
    const Body& early = before.bodies[i];
    const Body& late = after.bodies.at(i);
    change += late.mass * late.velocity - early.mass * early.velocity;
    scale += early.mass * std::max(length(early.velocity), length(late.velocity));
  }
  return length(change) / scale;
}

double roundingIn(const std::string& precision) { return precision == "single" ? 1e-5 : 1e-13; }

// The tree's forces are equal and opposite only at theta 0.
TEST_P(PhysicsProperty, GravityConservesMomentum) {
  forAll(60, [&] {
    Random random(anyInt(0, 1 << 30));
    World world;
    for (int left = anyInt(2, 300); left > 0; --left) {
      world.add({.mass = std::pow(10, random.uniform(-4, 0)),
                 .position = random.normalVector(),
                 .velocity = 0.01 * random.normalVector()});
    }
    const auto precision = anyOf<std::string>({"single", "double"});
    const std::string options = "theta=0 dt=0.01 softening=0.05 precision=" + precision +
                                " kernel=" + anyOf(variants(Axis::kernel)) +
                                anyOf<std::string>({" integrator=leapfrog", " integrator=euler"}) +
                                anyOf<std::string>({"", " softening-law=spline"});
    RC_LOG(options);
    RC_ASSERT(momentumChange(world, after(anyInt(1, 5), world, options)) < roundingIn(precision));
  });
}

// However far the solver is from converging.
TEST_P(PhysicsProperty, ContactConservesMomentum) {
  int withPercussions = 0;
  forAll(60, [&] {
    const World world = anyCrowdOfSolids();
    const auto precision = anyOf<std::string>({"single", "double"});
    const std::string options = "dt=0.01 softening=0.1 precision=" + precision +
                                " solver=" + anyOf(variants(Axis::solver)) +
                                " iterations=" + std::to_string(anyInt(1, 30)) +
                                anyOf<std::string>({" G=0", " G=1"});
    RC_LOG(options);
    const World later = after(anyInt(1, 10), world, options);
    RC_ASSERT(momentumChange(world, later) < roundingIn(precision));
    const auto pushes = [](const CachedContact& each) { return length(each.force) > 0; };
    withPercussions += std::ranges::any_of(later.contacts, pushes) ? 1 : 0;
  });
  EXPECT_GT(withPercussions, 30);
}

}  // namespace
}  // namespace lockstep::test
