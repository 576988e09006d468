// Wisdom and Holman's map for the bodies that have mass, in democratic heliocentric coordinates:
// positions from the sun, and velocities from the barycentre. A step is
//
//   kick    the planets' pulls on each other, and the shift that the sun's recoil gives them all
//   drift   each on its Kepler orbit, or through a close encounter
//
// The map's state is not quite that of the bodies. A symplectic corrector converts between the two,
// and takes out every error that is of first order in the planets' masses. It runs only when the
// bodies are looked at, and on a copy.
#pragma once

#include <algorithm>
#include <span>

#include "sim/planets/test_particles.hpp"

namespace lockstep::planets {

struct Planet {
  RelativeState state;
  double attraction;  // G times the mass
  double mass;
  double radius;  // 0 unless bodies merge
  double reach;   // see encounter.hpp
  int body;
};

// A planet's drift is not finite, or it hit another that is a point.
struct Collision {
  int body;
};

// Enough steps to make the corrector's cost small, and few enough to take a moment.
inline int stepsInBatch(int massive, int massless) {
  const double pairs = 1.0 * massive * massive + 1e-3 * massive * massless;
  return static_cast<int>(std::clamp(1e6 / pairs, 16.0, 32768.0));
}

class PlanetMap {
 public:
  double gravitationalConstant = 0;
  bool merges = false;
  Sun sun{};
  double sunMass = 0;
  int sunBody = 0;
  RelativeState barycentre;
  std::vector<Planet> planets;
  double dt = 0;
  int halvings = 0;  // so that no planet passes its pericentre within a step

  [[nodiscard]] double step() const { return dt / (1 << halvings); }

  // From the bodies' own states, and back. The sun's is in place of the barycentre's. These two and
  // `advance` throw Collision.
  void enterMap(double newDt, int lastHalvings);
  void leaveMap();
  [[nodiscard]] bool needsOtherHalvings() const { return wantedHalvings() != halvings; }

  // Adds any mergers to those, and returns what they have added to the sun's state. Until
  // `dropAbsorbed`, an absorbed planet stays with no mass.
  RelativeState advance(Mergers& mergers);
  void dropAbsorbed();

  // Appends the planets at the next kick, or that long after it, and returns the indirect term.
  Vec3d appendPaths(std::vector<PlanetPath>& paths, double later = 0) const;
  // Makes the paths from one kick lead to those of the next.
  void aim(std::span<PlanetPath> paths, std::span<const PlanetPath> next) const;

 private:
  struct Pair {
    int first;
    int second;
  };

  struct Pull {
    Vec3d place;
    Vec3d acceleration;
  };

  [[nodiscard]] int wantedHalvings() const;
  [[nodiscard]] Vec3d recoil() const;
  void renewAccelerations(double lead);
  void kick(double h);
  void drift(double h, Mergers* mergers);
  void correct(double sign);
  RelativeState absorbIntoSun(Planet& planet, Mergers& mergers);

  // planet_encounters.cpp
  void findNearPairs(double h);
  void driftNearPlanets(double h, Mergers* mergers);
  void driftGroup(std::span<const int> members, double h, Mergers* mergers);

  std::vector<Pull> pulls_;
  std::vector<Pair> nearPairs_;
  std::vector<int> groupOf_;  // while there are near pairs: a planet of its group, or −1
};

}  // namespace lockstep::planets
