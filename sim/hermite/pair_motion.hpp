// The relative motion of a regularised pair. Its own orbit is followed exactly, in the universal
// anomaly, so all error is in proportion to the tide: the difference between the pulls of the other
// stars on its two members. γ is the tide over their own attraction.
//
//   resolved   The step is part of an orbit. The tide acts at its two ends, with the weights of
//              Hermite's quadrature, which is of fourth order and symmetric in time.
//   passage    The two stay so close during the step that the tide is left out. That carries them
//              through any pericentre, however deep.
//   averaged   The tide is weak all around the orbit. The step is that of the centre of mass, and
//              may hold any number of orbits. The nearest star's tide acts as its average over
//              one, and other stars see the pair as one point.
#pragma once

#include "sim/hermite/star.hpp"

namespace lockstep::hermite {

// The γ, at the widest separation in a step, below which those two modes are taken.
inline constexpr double averagedBelow = 1e-5;
inline constexpr double passageBelow = 1e-6;
// A pair forms once all else pulls by less than this share, and parts at a γ of twice that.
inline constexpr double joinBelow = 0.1;
// To be seen as a point, a pair must be this many times its size from the nearest star.
inline constexpr double farAsPoint = 30;

struct PairMotion {
  RelativeState state;
  Pull tide;
  double attraction;

  // The state after h, if the tide is then `later`.
  [[nodiscard]] LOCKSTEP_HD_LARGE RelativeState after(double h, PairMode mode,
                                                      const Pull& later) const {
    const double kick = mode == PairMode::resolved ? h / 2 : 0;
    const double weight = kick * h / 6;
    const RelativeState end = KeplerOrbit(kicked(state, tide, kick, weight), attraction).after(h);
    return kicked(end, later, kick, -weight);
  }

  [[nodiscard]] LOCKSTEP_HD RelativeState predicted(double h, PairMode mode) const {
    return after(h, mode, {addScaled(tide.acceleration, h, tide.jerk), tide.jerk});
  }

  // `neighbour` is the nearest star, from the centre of mass, with G times its mass in w.
  LOCKSTEP_HD_LARGE void correct(double h, PairMode mode, const Pull& later,
                                 Vec4<double> neighbour) {
    const double energy = ownEnergy() + tidalEnergy();
    state = after(h, mode, later);
    tide = later;
    if (mode == PairMode::resolved) return;
    // The others take no part in the tide's work, so the pair's orbit has to pay for all of it.
    const double wanted = energy - tidalEnergy();
    if (mode == PairMode::averaged && neighbour.w > 0) addAveragedTide(h, neighbour);
    for (int i = 0; i < 2; ++i) {
      const double growth = 1 + (wanted - ownEnergy()) / (dot(state.velocity, state.velocity) +
                                                          attraction / length(state.position));
      state = {growth * state.position, growth * state.velocity};
    }
  }

  [[nodiscard]] LOCKSTEP_HD double gamma() const {
    return length(tide.acceleration) * dot(state.position, state.position) / attraction;
  }

  // The separation within which γ stays below 1.
  [[nodiscard]] LOCKSTEP_HD double tidalRadius(Vec4<double> neighbour) const {
    const double distance = length(neighbour.xyz());
    const double gradient =
        std::fmax(length(tide.acceleration) / length(state.position),
                  neighbour.w > 0 ? 2 * neighbour.w / (distance * distance * distance) : 0);
    return std::cbrt(attraction / gradient);
  }

  // A lower bound on the time until the two are `limit` apart, or 0 if they already are.
  [[nodiscard]] LOCKSTEP_HD double timeWithin(double limit) const {
    const KeplerOrbit orbit(state, attraction);
    if (orbit.distance() >= limit) return 0;
    // They part no faster than on a radial orbit. Its speed times √r is largest at the limit.
    const double pace = std::sqrt(2 * attraction + std::fmax(-orbit.binding(), 0.0) * limit);
    return (limit * std::sqrt(limit) - orbit.distance() * std::sqrt(orbit.distance())) /
           (1.5 * pace);
  }

 private:
  static LOCKSTEP_HD RelativeState kicked(const RelativeState& from, const Pull& by, double kick,
                                          double weight) {
    return {addScaled(from.position, -weight, by.acceleration),
            from.velocity + addScaled(weight * by.jerk, kick, by.acceleration)};
  }

  // These two are for a unit of reduced mass.
  [[nodiscard]] LOCKSTEP_HD double ownEnergy() const {
    return dot(state.velocity, state.velocity) / 2 - attraction / length(state.position);
  }
  [[nodiscard]] LOCKSTEP_HD double tidalEnergy() const {
    return -dot(state.position, tide.acceleration) / 2;
  }

  // The rates of the orbit's elements are cubic in the sine and cosine of the eccentric anomaly. So
  // kicks at four equal angles, each weighted by the time that it stands for, give their averages.
  LOCKSTEP_HD void addAveragedTide(double h, Vec4<double> neighbour) {
    const double distance = length(neighbour.xyz());
    const Vec3d toward = (1 / distance) * neighbour.xyz();
    const double gradient = neighbour.w / (distance * distance * distance);
    const double weight =
        h * gradient * KeplerOrbit(state, attraction).binding() / (4 * attraction);
    for (int quarter = 0; quarter < 4; ++quarter) {
      const Vec3d r = state.position;
      state.velocity += (weight * length(r)) * addScaled(-r, 3 * dot(r, toward), toward);
      state = KeplerOrbit(state, attraction).afterQuarterTurn();
    }
  }
};

}  // namespace lockstep::hermite
