#include "sim/collision/convex/mesh_contact.hpp"
#include "sim/scene/shapes/convex_hull.hpp"
#include "sim/scene/shapes/mass_properties.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::test {
namespace {

// The separating axis test, over every face and every pair of edges.
double largestSeparation(const ConvexPart& a, const ConvexPart& b) {
  double largest = -HUGE_VAL;
  const auto tryAxis = [&](Vec3d axis) {
    for (const Vec3d direction : {axis, -axis}) {
      double lowest = HUGE_VAL;
      double highest = -HUGE_VAL;
      for (const Vec3d& v : a.vertices) lowest = std::min(lowest, dot(v, direction));
      for (const Vec3d& v : b.vertices) highest = std::max(highest, dot(v, direction));
      largest = std::max(largest, lowest - highest);
    }
  };
  for (const ConvexPart* part : {&a, &b}) {
    for (const std::vector<int>& face : part->faces) tryAxis(part->normalOf(face));
  }
  const std::vector<std::array<int, 2>> edgesOfB = b.edges();
  for (const auto& [i, j] : a.edges()) {
    for (const auto& [k, l] : edgesOfB)
      tryAxis(normalized(cross(a.vertices[j] - a.vertices[i], b.vertices[l] - b.vertices[k])));
  }
  return largest;
}

template <class Real>
void checkAgainstEveryAxis(double tolerance) {
  Random random(5);
  for (int trial = 0; trial < 150; ++trial) {
    Compounds compounds;
    Shape<double> shapes[2];
    for (Shape<double>& shape : shapes)
      shape = addCompound(compounds, {randomStone(4 + trial % 9, 1 + trial % 7, random)}).shape;
    const CompoundArrays<Real> arrays(compounds);
    const auto tables = arrays.tables([](const auto& values) { return values.data(); });
    const Quaternion<double> turns[2]{random.orientation(), random.orientation()};
    const auto placed = [&](int i, Vec3d center) {
      ConvexPart part = compounds[i]->parts[0];
      for (Vec3d& v : part.vertices) v = center + rotated(shapes[i].outer * v, turns[i]);
      return part;
    };
    const auto convex = [&](int i, Vec3d center) {
      const Shape<Real> shape = shapes[i].as<Real>();
      return tables.convexOf(shape, tables.firstPartOf(shape), center.as<Real>(),
                             turns[i].as<Real>());
    };

    // The separation is convex along a line, so steps of its own length close in on an overlap.
    const double size = std::min(shapes[0].inner, shapes[1].inner);
    const double wanted = -size * std::pow(10, random.uniform(-4, -1.5));
    const Vec3d direction = random.direction();
    double distance = shapes[0].outer + shapes[1].outer;
    double gap = HUGE_VAL;
    for (int round = 0; round < 200 && gap > wanted / 2; ++round) {
      if (round > 0) distance -= gap - wanted;
      gap = largestSeparation(placed(0, {}), placed(1, distance * direction));
    }
    if (gap > 0) continue;

    PointSet<Real> points{.size = static_cast<Real>(size)};
    const Convex<Real> a = convex(0, {});
    const Convex<Real> b = convex(1, distance * direction);
    const FeaturePoint<Real> nearest = narrow::deepestPoint(a, b, points.size, points.reach());
    ASSERT_LE(nearest.gap, points.reach());
    narrow::convexAgainstConvex(a, b, nearest, points);
    double deepest = HUGE_VAL;
    for (int i = 0; i < points.count; ++i) {
      const FeaturePoint<Real>& point = points.points[i];
      deepest = std::min<double>(deepest, point.gap);
      const Vec3d onA = point.leverArm.template as<double>();
      EXPECT_NEAR(placed(0, {}).clearance(onA), 0, -gap + 0.01 * size) << trial;
      EXPECT_NEAR(placed(1, distance * direction).clearance(onA), 0, -gap + 0.01 * size) << trial;
    }
    // A point's own normal may be a little off the best axis.
    EXPECT_LE(deepest, gap + (closedGap / 4 + tolerance) * size) << trial;
    EXPECT_GE(deepest, gap / narrow::featureCosine - tolerance * size) << trial;
  }
}

TEST(ConvexShapes, TheDeepestPointIsThatOfTheSeparatingAxisTest) {
  checkAgainstEveryAxis<double>(1e-5);
  checkAgainstEveryAxis<float>(1e-4);
}

TEST(ConvexShapes, OnAFlatMeshEveryPointHasItsNormalHoweverTheShapeLies) {
  Random random(3);
  std::vector<Vec3d> vertices;
  std::vector<Triangle> triangles;
  for (int row = 0; row < 16; ++row) {
    const double y = row / 16.0 - 0.5;
    for (double x = -0.5, next = 0; x < 0.5; x = next) {
      next = x + (random.uniform() < 0.2 ? 1e-7 : random.uniform(0.005, 0.1));
      const int first = static_cast<int>(vertices.size());
      vertices.insert(vertices.end(),
                      {{x, y, 0}, {next, y, 0}, {next, y + 0.0625, 0}, {x, y + 0.0625, 0}});
      triangles.insert(triangles.end(),
                       {{first, first + 1, first + 2}, {first, first + 3, first + 2}});
    }
  }
  const TriangleMesh mesh(vertices, triangles);
  const CompoundArrays<double> arrays({});
  const auto tables = arrays.tables([](const auto& values) { return values.data(); });
  for (int trial = 0; trial < 3200; ++trial) {
    const auto shape =
        trial % 2 == 0 ? Shape<double>::box({0.05, 0.1, 0.2}) : Shape<double>::capsule(0.05, 0.2);
    const double sunk = std::array{-2e-4, 0.0, 1e-4, 2e-3}[trial / 2 % 4];
    const double tilt = std::array{0.0, 1e-7, 1e-3, 0.05}[trial / 8 % 4];
    const Quaternion<double> lying = composed(rotationBy(Vec3d{0, std::numbers::pi / 2, 0}),
                                              rotationBy(Vec3d{0, 0, random.uniform(0, 6)}));
    const Convex<double> convex =
        tables.convexOf(shape, tables.firstPartOf(shape), {},
                        composed(lying, rotationBy(tilt * random.direction())));
    const Vec3d center{random.uniform(-1.5, 1.5), random.uniform(-1.5, 1.5),
                       convex.radius - convex.support({0, 0, -1}).z - sunk};
    PointSet<double> points{.size = 0.05, .margin = 0.004};
    narrow::convexAgainstMesh(convex, {mesh.view(), 4, 0.25 * center, {0, 0, 0, 1}}, points);
    double deepest = HUGE_VAL;
    for (int i = 0; i < points.count; ++i) {
      ASSERT_GT(points.points[i].normal.z, 1 - 1e-9) << trial;
      deepest = std::min(deepest, points.points[i].gap);
    }
    ASSERT_NEAR(deepest, -sunk, points.closed() / 2) << trial;
  }
}

TEST(ConvexShapes, AFaceOfManyCornersKeepsItsOutline) {
  std::vector<Vec3d> rim;
  for (int i = 0; i < 200; ++i) {
    const double angle = std::numbers::pi * (i - i % 2) / 100;
    rim.push_back({std::cos(angle), std::sin(angle), i % 2 == 0 ? -0.5 : 0.5});
  }
  Compounds compounds;
  const Shape<double> drum = addCompound(compounds, {convexHullOf(rim)}).shape;
  const CompoundArrays<double> arrays(compounds);
  const auto tables = arrays.tables([](const auto& values) { return values.data(); });
  PointSet<double> points{.size = drum.inner};
  narrow::convexAgainstPlane(
      tables.convexOf(drum, tables.firstPartOf(drum), {0, 0, 0.5}, {0, 0, 0, 1}), {0, 0, 1},
      points);
  EXPECT_LE(points.count, 9);
  for (int degrees = 0; degrees < 360; degrees += 10) {
    const double angle = degrees * std::numbers::pi / 180;
    double furthest = 0;
    for (int i = 0; i < points.count; ++i)
      furthest =
          std::max(furthest, dot(points.points[i].leverArm, {std::cos(angle), std::sin(angle), 0}));
    EXPECT_GT(furthest, 0.9) << degrees;
  }
}

Vec3d sortedMomentsOf(const Shape<double>& shape) {
  const Vec3d inertia = shape.inertia();
  std::array moments{inertia.x, inertia.y, inertia.z};
  std::ranges::sort(moments);
  return {moments[0], moments[1], moments[2]};
}

TEST(MassProperties, APartHasThoseOfItsShapeWhereverItLies) {
  const Quaternion<double> turn = rotationBy(Vec3d{0.3, 1.1, -0.7});
  for (const Shape<double>& shape :
       {Shape<double>::sphere(2), Shape<double>::capsule(0.3, 1), Shape<double>::box({1, 2, 3})}) {
    Compounds compounds;
    const auto [made, center] = addCompound(compounds, {partOf(shape, {100, 5, -7}, turn)});
    EXPECT_NEAR(made.volume(), shape.volume(), 1e-12 * shape.volume());
    EXPECT_NEAR(made.innerRadius(), shape.innerRadius(), 1e-12);
    EXPECT_NEAR(made.outerRadius(), shape.outerRadius(), 1e-12);
    EXPECT_LT(length(center - Vec3d{100, 5, -7}), 1e-12);
    const Vec3d spin{1, -2, 0.5};
    EXPECT_LT(
        length(spinMomentum(made, compounds[0]->principal, spin) - spinMomentum(shape, turn, spin)),
        1e-11);
  }
}

TEST(MassProperties, ATetrahedronHasItsClosedForm) {
  Compounds compounds;
  const std::vector<Vec3d> points{{0, 0, 0}, {1, 0, 0}, {0.1, 0.1, 0.1}, {0, 1, 0}, {0, 0, 1}};
  const auto [shape, center] = addCompound(compounds, {convexHullOf(points)});
  EXPECT_EQ(compounds[0]->parts[0].vertices.size(), 4);
  EXPECT_NEAR(shape.volume(), 1.0 / 6, 1e-15);
  EXPECT_LT(length(center - Vec3d{0.25, 0.25, 0.25}), 1e-15);
  EXPECT_LT(length(sortedMomentsOf(shape) - Vec3d{1.0 / 16, 1.0 / 16, 1.0 / 10}), 1e-15);
}

TEST(MassProperties, WhereTwoPartsOverlapTheMassCountsOnce) {
  const auto volumeOf = [](std::vector<ConvexPart> parts) {
    Compounds compounds;
    return addCompound(compounds, std::move(parts)).shape.volume();
  };
  const Shape<double> ball = Shape<double>::sphere(1);
  const double lens = std::numbers::pi / 12 * (4 + 1) * (2 - 1) * (2 - 1);
  EXPECT_NEAR(volumeOf({partOf(ball), partOf(ball, {1, 0, 0})}), 2 * ball.volume() - lens,
              1e-5 * ball.volume());
  const Shape<double> capsule = Shape<double>::capsule(1, 2);
  EXPECT_NEAR(volumeOf({partOf(capsule), partOf(capsule, {0, 0, 1})}),
              Shape<double>::capsule(1, 2.5).volume(), 1e-4 * capsule.volume());

  const Shape<double> cube = Shape<double>::box({1, 1, 1});
  EXPECT_NEAR(volumeOf({partOf(cube), partOf(cube, {2, 0, 0})}), 16, 1e-12);
  Compounds compounds;
  const Shape<double> both = addCompound(compounds, {partOf(cube), partOf(cube, {1, 0, 0})}).shape;
  EXPECT_NEAR(both.volume(), 12, 1e-4);
  EXPECT_LT(length(sortedMomentsOf(both) - sortedMomentsOf(Shape<double>::box({1.5, 1, 1}))), 1e-5);
}

}  // namespace
}  // namespace lockstep::test
