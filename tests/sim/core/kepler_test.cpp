#include "sim/core/kepler.hpp"

#include "tests/support/fixtures.hpp"

namespace lockstep::test {
namespace {

TEST(Kepler, TheAnglesTurnAnOrbitAsAstronomersDefineThem) {
  constexpr double quarter = std::numbers::pi / 2;
  // It rises through the xy plane at +y, and has its pericentre a quarter turn later, over the
  // pole.
  const RelativeState state = atMeanAnomaly({2, 0.5, quarter, quarter, quarter}, 0, 3);
  EXPECT_LT(length(state.position - Vec3d{0, 0, 2}), 1e-14);
  EXPECT_LT(length(state.velocity - Vec3d{0, -1.5, 0}), 1e-14);
}

TEST(Kepler, TheEquationIsSolvedOnEveryConic) {
  for (const double anomaly : {-3.1, -1e-3, 0.0, 1e-9, 0.7, 2.0, 3.14}) {
    for (const double e : {0.0, 0.3, 0.99, 0.9999}) {
      const Vec3d place = atMeanAnomaly({1 - e, e}, anomaly - e * std::sin(anomaly), 1).position;
      EXPECT_LT(
          length(place - Vec3d{std::cos(anomaly) - e, std::sqrt(1 - e * e) * std::sin(anomaly), 0}),
          1e-12);
    }
    for (const double e : {1.0001, 1.5, 30.0}) {
      const double h = 3 * anomaly;
      const Vec3d place = atMeanAnomaly({e - 1, e}, e * std::sinh(h) - h, 1).position;
      EXPECT_LT(length(place - Vec3d{e - std::cosh(h), std::sqrt(e * e - 1) * std::sinh(h), 0}),
                1e-11 * length(place));
    }
    const double d = 10 * anomaly;
    const Vec3d place = atMeanAnomaly({1, 1}, d + d * d * d / 3, 1).position;
    EXPECT_LT(length(place - Vec3d{1 - d * d, 2 * d, 0}), 1e-13 * length(place));
  }
}

TEST(Kepler, ElementsSurviveARoundTrip) {
  for (const double e : {0.0, 1e-9, 0.2, 0.95, 1.3, 8.0}) {
    for (const double inclination : {0.0, 0.4, 2.5, std::numbers::pi}) {
      const RelativeState state = atMeanAnomaly({1.7, e, inclination, 4, 5}, 2.2, 0.3);
      const OsculatingOrbit orbit = orbitOf(state, 0.3);
      EXPECT_NEAR(orbit.semiMajorAxis, 1.7 / (1 - e), 1e-11);
      EXPECT_NEAR(orbit.conic.eccentricity, e, 1e-13);
      EXPECT_NEAR(orbit.conic.inclination, inclination, 1e-13);
      if (e > 0.1) {
        EXPECT_NEAR(orbit.meanAnomaly, 2.2, 1e-12);
      }
      // Where an angle is undefined, the others must make up for it.
      const RelativeState again = atMeanAnomaly(orbit.conic, orbit.meanAnomaly, 0.3);
      EXPECT_LT(length(again.position - state.position), 1e-10) << e << ' ' << inclination;
      EXPECT_LT(length(again.velocity - state.velocity), 1e-12);
    }
  }
}

}  // namespace
}  // namespace lockstep::test
