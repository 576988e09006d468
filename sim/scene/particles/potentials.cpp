#include "sim/scene/particles/potentials.hpp"

#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

RelativeState rungeKuttaStep(const ExternalField& field, const RelativeState& at, double h) {
  const auto [x, v] = at;
  const Vec3d first = field.accelerationAt(x, 0);
  const Vec3d middle = field.accelerationAt(x + (h / 2) * addScaled(v, h / 4, first), 0);
  const Vec3d last = field.accelerationAt(x + h * addScaled(v, h / 2, middle), 0);
  return {x + h * addScaled(v, h / 6, first + 2.0 * middle),
          v + (h / 6) * (first + 4.0 * middle + last)};
}

// Follows an orbit away from its pericentre while goesOn(state, time) holds, and finds the moment
// at which it stops holding by halving the last step.
template <class GoesOn>
std::pair<RelativeState, double> followOrbit(const ExternalField& field, RelativeState state,
                                             double direction, GoesOn goesOn) {
  constexpr int mostSteps = 10000000;
  double time = 0;
  double share = 0.02;
  for (int step = 0; share > 1e-14; ++step) {
    if (step == mostSteps) throw InputError("that orbit is too eccentric to follow");
    const double h = direction * share / field.rateAt(state.position, state.velocity, 0);
    const RelativeState next = rungeKuttaStep(field, state, h);
    if (goesOn(next, time + h)) {
      state = next;
      time += h;
    } else {
      share /= 2;
    }
  }
  return {state, time};
}

}  // namespace

std::array<ExternalPotential, 3> milkyWay() {
  std::array<ExternalPotential, 3> parts{{{PotentialKind::cutOffBulge, 1, 1.9},
                                          {PotentialKind::miyamotoNagai, 1, 3, 0.28},
                                          {PotentialKind::nfw, 1, 16}}};
  constexpr std::array sharesOfForce{0.05, 0.6, 0.35};
  for (std::size_t i = 0; i < parts.size(); ++i) {
    parts.at(i).strength =
        sharesOfForce.at(i) * (220.0 * 220 / 8) / length(parts.at(i).accelerationAt({8, 0, 0}));
  }
  return parts;
}

RelativeState onOrbitIn(std::vector<ExternalPotential> parts, const Conic& conic,
                        double meanAnomaly, double distance) {
  const double e = conic.eccentricity;
  if (e >= 1) throw InputError("an orbit in a potential needs an e below 1");
  const RelativeState center{
      parts.front().position,
      parts.front().velocity + cross(parts.front().angularVelocity, parts.front().position)};
  for (ExternalPotential& part : parts) {
    part.position -= center.position;
    part.velocity = part.angularVelocity = {};
  }
  const ExternalField field{parts.data(), static_cast<int>(parts.size())};

  RelativeState state = atTrueAnomaly(conic, 0, 1);
  const double shrinkage = (1 - e) / (1 + e);
  const double rise =
      field.potentialAt((1 / shrinkage) * state.position, 0) - field.potentialAt(state.position, 0);
  const double speed2 = e > 1e-6 ? 2 * rise / (1 - shrinkage * shrinkage)
                                 : -dot(state.position, field.accelerationAt(state.position, 0));
  if (!(speed2 > 0)) throw InputError("the potentials hold nothing on that orbit");
  state.velocity = std::sqrt(speed2) * normalized(state.velocity);

  const double direction = distance > 0 || std::sin(meanAnomaly) < 0 ? -1 : 1;
  const auto recedes = [&](const RelativeState& at, double /*time*/) {
    return direction * dot(at.position, at.velocity) >= 0;
  };
  if (distance > 0) {
    state = followOrbit(field, state, direction, [&](const RelativeState& at, double time) {
              return recedes(at, time) && length(at.position) <= distance;
            }).first;
  } else if (const double angle = std::remainder(meanAnomaly, 2 * std::numbers::pi); angle != 0) {
    // A nearly circular orbit has no clear apocentre, and goes by its angle instead.
    const double halfPeriod = e > 0.01
                                  ? std::abs(followOrbit(field, state, direction, recedes).second)
                                  : std::numbers::pi * conic.pericentre / std::sqrt(speed2);
    state = followOrbit(field, state, direction, [&](const RelativeState& /*at*/, double time) {
              return std::abs(time) <= halfPeriod * std::abs(angle) / std::numbers::pi;
            }).first;
  }
  return {center.position + state.position, center.velocity + state.velocity};
}

}  // namespace lockstep
