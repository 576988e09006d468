// Massless bodies under `wisdom-holman`. The host steps the planets and writes down where they
// were. Each particle then follows that ephemeris on its own, for many steps, in registers.
//
// Its position and velocity are both relative to the sun. So its kicks are the planets' tides,
// which vanish near the sun, and a close pericentre needs no short step.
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
      const bool isAlert = applyKick(state, kick, step, particle.radius);
      const RelativeState before = state;
      if (isAlert && meetsAny(particle, kick)) {
        particle = throughEncounter(particle, kick);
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

  [[nodiscard]] LOCKSTEP_HD RelativeState mapped(RelativeState state) const {
    state = corrected({state.position, sun.momentumFrom(state)}, 1);
    applyKick(state, 0, -step / 2);
    return state;
  }

  [[nodiscard]] LOCKSTEP_HD RelativeState unmapped(RelativeState state) const {
    applyKick(state, 0, step / 2);
    state = corrected(state, -1);
    return {state.position, sun.velocityFrom(state)};
  }

 private:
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

  LOCKSTEP_HD bool applyKick(RelativeState& state, int kick, double h, double radius = 0) const {
    sun.addRelativity(state, h / 2);
    const Tide tide =
        tideAt(state.position, kick, std::abs(step) * length(state.velocity) + radius);
    state.velocity = addScaled(state.velocity, h, tide.acceleration);
    sun.addRelativity(state, h / 2);
    return tide.isAlert;
  }

  [[nodiscard]] LOCKSTEP_HD RelativeState corrected(const RelativeState& state, double sign) const {
    const Vec3d now = tideAt(state.position, 0, 0).acceleration;
    const Vec3d later =
        tideAt(addScaled(state.position, moment * step, state.velocity), 1, 0).acceleration;
    const double weight = sign * step / 12;
    return {addScaled(state.position, -weight * step, now),
            addScaled(state.velocity, weight / moment, later - now)};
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

  [[nodiscard]] LOCKSTEP_HD_LARGE TestParticle throughEncounter(TestParticle particle,
                                                                int kick) const {
    const RelativeState start = particle.state;
    const auto forEachMet = [&](double time, auto visit) {
      for (int i = 0; i < planets; ++i) {
        const PlanetPath& path = paths[kick * planets + i];
        if (meets(start, path, particle.radius))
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
      extrapolate(&body, 1, h, [&](double time) {
        body.acceleration = pullOfSun(body.position, sun.attraction);
        forEachMet(done + time, [&](const PlanetPath& path, const RelativeState& planet) {
          const Vec3d d = planet.position - body.position;
          body.acceleration += (path.attraction * nearStrength(dot(d, d), path.reach)) * d;
        });
      });
      left -= h;
    }
    particle.state = body.state;
    return particle;
  }
};

}  // namespace lockstep::planets
