// Massless bodies under `wisdom-holman`. The host steps the planets and writes down where they
// were. Each particle then follows that ephemeris on its own, for many steps, in registers.
//
// Its position and velocity are both relative to the sun. So its kicks are the planets' tides,
// which vanish near the sun. Kicks a step apart still cannot follow a pericentre that is faster
// than that. Through such a *passage*, it leaves the map and is integrated under all the forces.
#pragma once

#include "sim/device/pair_law.hpp"
#include "sim/planets/encounter.hpp"
#include "sim/planets/sun.hpp"

namespace lockstep::planets {

struct TestParticle {
  RelativeState state;  // as the map has it, before the next kick
  double radius;
  int body;
  bool isAbsorbed;
};

// A planet at one kick. On the Kepler orbit from that state, it reaches its place at the next.
struct PlanetPath {
  RelativeState state;
  double attraction;
  double reach;
  double alert;  // its reach, and its way in a step
  double radius;
};

struct Ephemeris {
  Sun sun;
  const PlanetPath* paths;  // [kick][planet]
  const Vec3d* indirect;    // at each kick: minus the sun's acceleration
  int planets;
  double step;
  bool merges;

  // Returns false if it has hit a body that is a point.
  LOCKSTEP_HD bool advance(TestParticle& particle, int steps) const {
    RelativeState& state = particle.state;
    for (int kick = 0; kick < steps && !particle.isAbsorbed; ++kick) {
      if (isInPassage(state)) {
        particle = throughPassage(particle, kick);
        continue;
      }
      Tide tide;
      applyKick(state, step, [&](Vec3d position, bool /*isLater*/) {
        tide = tideAt(position, kick, std::abs(step) * length(state.velocity) + particle.radius);
        return tide.acceleration;
      });
      const RelativeState before = state;
      if (tide.isAlert && meetsAny(particle, kick)) {
        particle = driftInParts(particle, kick, Part::near);
      } else {
        state = KeplerOrbit(before, sun.attraction).after(step);
      }
      if (merges && hitsSun(before, state, sun.attraction, sun.radius + particle.radius, step))
        particle.isAbsorbed = true;
    }
    return particle.isAbsorbed || isFinite(state.velocity);
  }

  // Between a body's own state and the map's, by the first term of the corrector. They take the
  // planets at kick 0, and a moment later at kick 1.
  static constexpr double moment = 1e-4;  // of a step

  [[nodiscard]] LOCKSTEP_HD RelativeState mapped(const RelativeState& state) const {
    return mapped({state.position, sun.momentumFrom(state)}, RecordedTide{*this});
  }

  [[nodiscard]] LOCKSTEP_HD RelativeState unmapped(RelativeState state) const {
    state = unmapped(state, RecordedTide{*this});
    return {state.position, sun.velocityFrom(state)};
  }

 private:
  // Of a planet's pull. Beyond its reach, all of it is far.
  enum class Part : std::uint8_t { near, far, whole };

  struct Tide {
    Vec3d acceleration;
    bool isAlert;  // it may come within a planet's reach, if it goes no further than `way`
  };

  [[nodiscard]] LOCKSTEP_HD Tide tideAt(Vec3d position, int kick, double way) const {
    Tide tide{indirect[kick], false};
    for (const PlanetPath* path = paths + kick * planets; path < paths + (kick + 1) * planets;
         ++path) {
      const Vec3d d = path->state.position - position;
      const double d2 = dot(d, d);
      double strength = inverseCube(d2);
      if (d2 < (path->alert + way) * (path->alert + way)) {
        tide.isAlert = true;
        strength = farStrength(d2, path->reach);
      }
      tide.acceleration = addScaled(tide.acceleration, path->attraction * strength, d);
    }
    return tide;
  }

  struct RecordedTide {
    const Ephemeris& ephemeris;
    LOCKSTEP_HD Vec3d operator()(Vec3d position, bool isLater) const {
      return ephemeris.tideAt(position, isLater ? 1 : 0, 0).acceleration;
    }
  };

  [[nodiscard]] LOCKSTEP_HD static Vec3d pullOf(const PlanetPath& path, Vec3d planet,
                                                Vec3d position, Part part) {
    const Vec3d d = planet - position;
    const double d2 = dot(d, d);
    if (part == Part::near) return (path.attraction * nearStrength(d2, path.reach)) * d;
    return (path.attraction * farStrength(d2, part == Part::far ? path.reach : 0)) * d +
           pullOfSun(planet, path.attraction);
  }

  // `tide` gives the acceleration at a position, now or a moment later.
  template <class TideOf>
  LOCKSTEP_HD void applyKick(RelativeState& state, double h, TideOf tide) const {
    // Deep in a passage, a kick is only ever undone again, and that of relativity is too large to
    // be.
    const bool isRelativistic =
        sun.inverseLight2 != 0 && 2 * timeScaleOf(state, sun.attraction) > std::abs(step);
    if (isRelativistic) sun.addRelativity(state, h / 2);
    state.velocity = addScaled(state.velocity, h, tide(state.position, false));
    if (isRelativistic) sun.addRelativity(state, h / 2);
  }

  template <class TideOf>
  [[nodiscard]] LOCKSTEP_HD RelativeState corrected(const RelativeState& state, double sign,
                                                    TideOf tide) const {
    const Vec3d now = tide(state.position, false);
    const Vec3d later = tide(addScaled(state.position, moment * step, state.velocity), true);
    const double weight = sign * step / 12;
    return {addScaled(state.position, -weight * step, now),
            addScaled(state.velocity, weight / moment, later - now)};
  }

  template <class TideOf>
  [[nodiscard]] LOCKSTEP_HD RelativeState mapped(RelativeState state, TideOf tide) const {
    state = corrected(state, 1, tide);
    applyKick(state, -step / 2, tide);
    return state;
  }

  template <class TideOf>
  [[nodiscard]] LOCKSTEP_HD RelativeState unmapped(RelativeState state, TideOf tide) const {
    applyKick(state, step / 2, tide);
    return corrected(state, -1, tide);
  }

  // Whether it could fly or fall to the sun in five steps, and its pericentre takes less than one.
  [[nodiscard]] LOCKSTEP_HD bool isInPassage(const RelativeState& state) const {
    const double time2 = 25 * step * step;
    const double r2 = dot(state.position, state.position);
    const double fall = time2 * sun.attraction;
    if (r2 > time2 * dot(state.velocity, state.velocity) && r2 * r2 * r2 > fall * fall)
      return false;
    // It takes L³ / (μ (1 + e))², for an angular momentum L.
    const Vec3d momentum = cross(state.position, state.velocity);
    const double l2 = dot(momentum, momentum);
    const double scale = sun.attraction * (1 + KeplerOrbit(state, sun.attraction).eccentricity());
    return l2 * std::sqrt(l2) < std::abs(step) * scale * scale;
  }

  [[nodiscard]] LOCKSTEP_HD_LARGE TestParticle throughPassage(TestParticle particle,
                                                              int kick) const {
    const auto tideAfter = [&](double time) {
      return [this, kick, time](Vec3d position, bool isLater) {
        Vec3d sum{};
        for (int i = 0; i < planets; ++i) {
          const PlanetPath& path = paths[kick * planets + i];
          const RelativeState planet = KeplerOrbit(path.state, sun.attraction).after(time);
          sum +=
              pullOf(path, addScaled(planet.position, isLater ? moment * step : 0, planet.velocity),
                     position, Part::far);
        }
        return sum;
      };
    };
    particle.state = unmapped(particle.state, tideAfter(0));
    particle.state.velocity = sun.velocityFrom(particle.state);
    particle = driftInParts(particle, kick, Part::whole);
    particle.state.velocity = sun.momentumFrom(particle.state);
    particle.state = mapped(particle.state, tideAfter(step));
    return particle;
  }

  [[nodiscard]] LOCKSTEP_HD bool meets(const RelativeState& start, const PlanetPath& path,
                                       double radius) const {
    const double reach = greater(path.reach, path.radius + radius);
    return closestApproach2(start - path.state, step) < reach * reach;
  }

  [[nodiscard]] LOCKSTEP_HD bool meetsAny(const TestParticle& particle, int kick) const {
    bool found = false;
    for (int i = 0; i < planets; ++i)
      found = found || meets(particle.state, paths[kick * planets + i], particle.radius);
    return found;
  }

  // A step under the sun and that part of the planets' pull.
  [[nodiscard]] LOCKSTEP_HD_LARGE TestParticle driftInParts(TestParticle particle, int kick,
                                                            Part part) const {
    const RelativeState start = particle.state;
    const auto forEachMet = [&](double time, auto visit) {
      for (int i = 0; i < planets; ++i) {
        const PlanetPath& path = paths[kick * planets + i];
        if (part == Part::whole || meets(start, path, particle.radius))
          visit(path, KeplerOrbit(path.state, sun.attraction).after(time));
      }
    };
    Extrapolated body{start};
    for (double left = step; left != 0 && !particle.isAbsorbed;) {
      const double done = step - left;
      double timeScale = timeScaleOf(body.state, sun.attraction);
      forEachMet(done, [&](const PlanetPath& path, const RelativeState& planet) {
        const RelativeState pair = body.state - planet;
        const double own = timeScaleOf(pair, path.attraction);
        timeScale = std::fmin(timeScale, own);
        if (merges && touchWithin(pair, path.radius + particle.radius, innerStepWithin(left, own)))
          particle.isAbsorbed = true;
      });
      const double h = innerStepWithin(left, timeScale);
      if (!(std::abs(left - h) < std::abs(left))) return {{{}, {NAN, NAN, NAN}}, 0, particle.body};
      const RelativeState before = body.state;
      extrapolate(&body, 1, h, [&](double time, double half) {
        body.acceleration = pullOfSun(body.position, sun.attraction);
        if (part == Part::whole) {
          body.acceleration += sun.relativisticPull(
              {body.position,
               addScaled(body.state.velocity + body.change.velocity, half, body.acceleration)});
        }
        forEachMet(done + time, [&](const PlanetPath& path, const RelativeState& planet) {
          body.acceleration += pullOf(path, planet.position, body.position, part);
        });
      });
      if (merges && hitsSun(before, body.state, sun.attraction, sun.radius + particle.radius, h))
        particle.isAbsorbed = true;
      left -= h;
    }
    particle.state = body.state;
    return particle;
  }
};

}  // namespace lockstep::planets
