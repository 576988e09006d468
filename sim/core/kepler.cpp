#include "sim/core/kepler.hpp"

#include <fmt/core.h>

#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

constexpr double fullCircle = 2 * std::numbers::pi;

// Solves Kepler's equation in the universal anomaly s, with the pericentre and the attraction as
// units: time = s + e s³ c₃((1 − e) s²). That is convex until the apocentre, so Newton's method
// descends steadily from an upper bound.
double universalAnomalyAt(double time, double e) {
  constexpr double pi = std::numbers::pi;
  const double root = std::sqrt(std::abs(1 - e));
  double s = std::fmin(time, std::cbrt(pi * pi * time / e));
  if (e != 1) s = std::fmin(s, (e < 1 ? pi : std::asinh(time * root)) / root);
  for (;;) {
    const Stumpff c = stumpff((1 - e) * s * s);
    const double next = s - (s + e * s * s * s * c.c3 - time) / (1 + e * s * s * c.c2);
    if (!(next < s)) return s;
    s = next;
  }
}

// Takes a state in the orbit's plane, with the pericentre on x and the same units.
RelativeState inSpace(const Conic& conic, Vec3d position, Vec3d velocity, double attraction) {
  const auto about = [](int axis, double angle) {
    return rotationBy(angle * unitVector<double>(axis));
  };
  const Quaternion<double> turn = composed(
      composed(about(2, conic.periapsis), about(0, conic.inclination)), about(2, conic.node));
  return {conic.pericentre * rotated(position, turn),
          std::sqrt(attraction / conic.pericentre) * rotated(velocity, turn)};
}

double withinCircle(double angle) {
  // Rounding would turn an angle of zero into almost a whole turn.
  const double signedAngle = std::remainder(angle, fullCircle);
  return signedAngle < -1e-13 ? signedAngle + fullCircle : std::fmax(signedAngle, 0.0) + 0.0;
}

}  // namespace

double pericentreOf(double semiMajorAxis, double eccentricity) {
  if (eccentricity == 1) throw InputError("a parabola has no a; give its pericentre");
  if (semiMajorAxis == 0 || (semiMajorAxis < 0 && eccentricity < 1))
    throw InputError("a must be above 0 for an ellipse, and not 0 for a hyperbola");
  return std::abs(semiMajorAxis * (1 - eccentricity));
}

double meanMotionOf(const Conic& conic, double attraction) {
  const double e = conic.eccentricity;
  return std::sqrt(attraction * (e == 1 ? 0.5 : std::pow(std::abs(1 - e), 3)) / conic.pericentre) /
         conic.pericentre;
}

RelativeState atMeanAnomaly(const Conic& conic, double meanAnomaly, double attraction) {
  const double e = conic.eccentricity;
  const double anomaly = e < 1 ? std::remainder(meanAnomaly, fullCircle) : meanAnomaly;
  const double meanMotion = meanMotionOf({1, e}, 1);
  const double s = std::copysign(universalAnomalyAt(std::abs(anomaly) / meanMotion, e), anomaly);
  const Stumpff c = stumpff((1 - e) * s * s);
  const double momentum = std::sqrt(1 + e);
  const double distance = 1 + e * s * s * c.c2;
  return inSpace(conic, {1 - s * s * c.c2, momentum * s * c.c1, 0},
                 {-s * c.c1 / distance, momentum * c.c0 / distance, 0}, attraction);
}

RelativeState atTrueAnomaly(const Conic& conic, double trueAnomaly, double attraction) {
  const double e = conic.eccentricity;
  const Vec3d outward{std::cos(trueAnomaly), std::sin(trueAnomaly), 0};
  return inSpace(conic, ((1 + e) / (1 + e * outward.x)) * outward,
                 (1 / std::sqrt(1 + e)) * Vec3d{-outward.y, e + outward.x, 0}, attraction);
}

double trueAnomalyAtDistance(const Conic& conic, double distance) {
  const double e = conic.eccentricity;
  const double latusRectum = conic.pericentre * (1 + e);
  const double apocentre = e < 1 ? latusRectum / (1 - e) : HUGE_VAL;
  constexpr double rounding = 1 + 1e-12;
  if (distance * rounding < conic.pericentre || distance > apocentre * rounding) {
    throw InputError(
        fmt::format("distance must be from the pericentre, {:.6g}, to the apocentre, {:.6g}",
                    conic.pericentre, apocentre));
  }
  return e == 0 ? 0 : -std::acos(std::clamp((latusRectum / distance - 1) / e, -1.0, 1.0));
}

OsculatingOrbit orbitOf(const RelativeState& state, double attraction) {
  const auto [position, velocity] = state;
  const double distance = length(position);
  const double receding = dot(position, velocity);
  const Vec3d momentum = cross(position, velocity);
  const double h = length(momentum);
  const double tilt = std::hypot(momentum.x, momentum.y);
  const double node = tilt > 1e-15 * h ? std::atan2(momentum.x, -momentum.y) : 0;
  const Vec3d toNode{std::cos(node), std::sin(node), 0};
  const Vec3d pole = h > 0 ? (1 / h) * momentum : unitVector<double>(2);
  const double fromNode = std::atan2(dot(position, cross(pole, toNode)), dot(position, toNode));

  const double eCos = h * h / (attraction * distance) - 1;
  const double eSin = h * receding / (attraction * distance);
  const double e = std::hypot(eCos, eSin);
  const double trueAnomaly = e > 1e-14 ? std::atan2(eSin, eCos) : fromNode;
  const double binding = 2 - distance * dot(velocity, velocity) / attraction;
  // So near a parabola, the axis and its mean anomaly would be little but rounding.
  const bool isParabola = std::abs(binding) < 1e-10;
  const double inverseAxis = isParabola ? 0 : binding / distance;
  // e sin E, or e sinh H.
  const double swing = receding * std::sqrt(std::abs(inverseAxis) / attraction);
  double meanAnomaly = 0;
  if (inverseAxis > 0) {
    // A nearly circular orbit's periapsis is mostly rounding, and its anomaly has to match that.
    const double eccentric = e < 0.5 ? std::atan2(std::sqrt(1 - e * e) * std::sin(trueAnomaly),
                                                  e + std::cos(trueAnomaly))
                                     : std::atan2(swing, 1 - distance * inverseAxis);
    meanAnomaly = withinCircle(eccentric - e * std::sin(eccentric));
  } else if (inverseAxis < 0) {
    meanAnomaly = swing - std::asinh(swing / e);
  } else {
    meanAnomaly = receding / h + std::pow(receding / h, 3) / 3;
  }
  return {{h * h / (attraction * (1 + e)), isParabola ? 1 : e, std::atan2(tilt, momentum.z),
           withinCircle(node), withinCircle(fromNode - trueAnomaly)},
          1 / inverseAxis,
          meanAnomaly};
}

void forEachOrbit(const World& world, double gravitationalConstant,
                  const std::function<void(const Body&, const OsculatingOrbit&)>& visit) {
  const auto heaviest = std::ranges::max_element(world.bodies, {}, &Body::mass);
  if (heaviest == world.bodies.end() || !(gravitationalConstant * heaviest->mass > 0))
    throw InputError("no body attracts the others, so they have no orbital elements");
  for (const Body& body : world.bodies) {
    if (&body == &*heaviest) continue;
    visit(body, orbitOf({body.position - heaviest->position, body.velocity - heaviest->velocity},
                        gravitationalConstant * (heaviest->mass + body.mass)));
  }
}

}  // namespace lockstep
