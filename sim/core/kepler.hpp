// Two-body orbits: from elements to a position and a velocity, and back. `attraction` is
// G (m₁ + m₂) throughout.
#pragma once

#include <functional>
#include <numbers>

#include "sim/core/world.hpp"
#include "sim/device/kepler_drift.hpp"

namespace lockstep {

inline constexpr double radiansPerDegree = std::numbers::pi / 180;

// A conic section in space. Its size is its pericentre, which a parabola has too. Angles are in
// radians, from the xy plane and the x axis.
struct Conic {
  double pericentre = 0;
  double eccentricity = 0;
  double inclination = 0;
  double node = 0;       // the longitude of the ascending node
  double periapsis = 0;  // the argument, from that node
};

// A hyperbola's semi-major axis may have either sign. Throws InputError if they make no orbit.
double pericentreOf(double semiMajorAxis, double eccentricity);

// The rate at which the mean anomaly grows.
double meanMotionOf(const Conic& conic, double attraction);
// For a hyperbola the mean anomaly is e sinh H − H, and for a parabola D + D³/3 with D = tan(ν/2).
RelativeState atMeanAnomaly(const Conic& conic, double meanAnomaly, double attraction);
RelativeState atTrueAnomaly(const Conic& conic, double trueAnomaly, double attraction);
// The true anomaly at which it is that far away, on its way in. Throws InputError if it never is.
double trueAnomalyAtDistance(const Conic& conic, double distance);

struct OsculatingOrbit {
  Conic conic;
  double semiMajorAxis;  // negative for a hyperbola, and infinite for a parabola
  double meanAnomaly;    // from 0 to 2π for an ellipse
};

// An orbit in the xy plane has its node on the x axis, and a circle its periapsis at the node.
OsculatingOrbit orbitOf(const RelativeState& state, double attraction);

// Calls visit(body, orbit) for each of the others, about the heaviest body. Throws InputError if
// nothing attracts.
void forEachOrbit(const World& world, double gravitationalConstant,
                  const std::function<void(const Body&, const OsculatingOrbit&)>& visit);

}  // namespace lockstep
