// Close encounters, as in Chambers's (1999) hybrid integrator. Within a planet's *reach*, its pull
// passes smoothly from the kicks to the drift. That drift is then no Kepler orbit, and is
// integrated to near rounding. The map stays symplectic, since the split depends on distance alone.
#pragma once

#include "sim/core/merger.hpp"

namespace lockstep::planets {

// The share of a pair's attraction that the kicks take. It has three continuous derivatives.
LOCKSTEP_HD double farShare(double distance, double reach) {
  const double y = lesser(greater((distance / reach - 0.1) / 0.9, 0.0), 1.0);
  return y * y * y * y * (35 - y * (84 - y * (70 - 20 * y)));
}

// The two parts of 1 / distance³.
LOCKSTEP_HD double farStrength(double distance2, double reach) {
  const double distance = std::sqrt(distance2);
  const double strength = 1 / (distance2 * distance);
  return distance < reach ? farShare(distance, reach) * strength : strength;
}
LOCKSTEP_HD double nearStrength(double distance2, double reach) {
  const double distance = std::sqrt(distance2);
  return (1 - farShare(distance, reach)) / (distance2 * distance);
}

LOCKSTEP_HD Vec3d pullOfSun(Vec3d position, double attraction) {
  const double distance2 = dot(position, position);
  return (-attraction / (distance2 * std::sqrt(distance2))) * position;
}

// Whether a Kepler drift from `before` to `after` has come within `radii` of the sun.
LOCKSTEP_HD bool hitsSun(const RelativeState& before, const RelativeState& after, double attraction,
                         double radii, double step) {
  if (dot(after.position, after.position) < radii * radii) return true;
  const KeplerOrbit orbit(before, attraction);
  const bool turns = step * dot(before.position, before.velocity) < 0 &&
                     step * dot(after.position, after.velocity) > 0;
  return (turns || std::abs(step) > orbit.period()) && orbit.pericentre() < radii;
}

// The next part of a drift of which `left` remains. `timeScale` is the shortest of any pair.
LOCKSTEP_HD double innerStepWithin(double left, double timeScale) {
  constexpr double shareOfTimeScale = 0.2;
  return left / std::fmax(std::ceil(std::abs(left) / (shareOfTimeScale * timeScale)), 1.0);
}

// One body in `extrapolate`.
struct Extrapolated {
  RelativeState state;
  Vec3d position;  // where its acceleration is wanted
  Vec3d acceleration;
  // Beyond uniform motion: in one run of leapfrog, and the weighted sum of those.
  RelativeState change;
  RelativeState sum;
};

// A step of order 10: leapfrog in 1 to 5 parts, extrapolated to parts of no length.
// accelerate(time, half) sets each body's acceleration from its position. Its `change` of velocity
// lags behind that time by `half`.
template <class Accelerate>
LOCKSTEP_HD void extrapolate(Extrapolated* bodies, int count, double h, Accelerate accelerate) {
  constexpr int runs = 5;
  for (int i = 0; i < count; ++i) bodies[i].sum = {};
  for (int parts = 1; parts <= runs; ++parts) {
    const double part = h / parts;
    for (int i = 0; i < count; ++i) bodies[i].change = {};
    for (int taken = 0; taken < parts; ++taken) {
      const double time = (taken + 0.5) * part;
      for (Extrapolated* body = bodies; body < bodies + count; ++body) {
        body->change.position += (part / 2) * body->change.velocity;
        body->position =
            body->state.position + addScaled(body->change.position, time, body->state.velocity);
      }
      accelerate(time, part / 2);
      for (Extrapolated* body = bodies; body < bodies + count; ++body) {
        body->change.velocity += part * body->acceleration;
        body->change.position += (part / 2) * body->change.velocity;
      }
    }
    double above = 1;
    double below = 1;
    for (int other = 1; other <= runs; ++other) {
      above *= other == parts ? 1 : parts * parts;
      below *= other == parts ? 1 : parts * parts - other * other;
    }
    for (Extrapolated* body = bodies; body < bodies + count; ++body) {
      body->sum.position += (above / below) * body->change.position;
      body->sum.velocity += (above / below) * body->change.velocity;
    }
  }
  for (Extrapolated* body = bodies; body < bodies + count; ++body) {
    body->state.position += addScaled(body->sum.position, h, body->state.velocity);
    body->state.velocity += body->sum.velocity;
  }
}

}  // namespace lockstep::planets
