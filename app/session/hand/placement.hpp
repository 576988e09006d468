// What the window's Add tool brings into a run: the edit that adds it, and the path that it will
// take. Whatever the user leaves open is chosen to suit the scene.
#pragma once

#include "engine/readout.hpp"

namespace lockstep {

enum class Thing { sphere, box, capsule, wall, star, planet, cluster, galaxy };

inline constexpr std::array<Variant, 8> things{{
    {"sphere", "A ball, as dense as the scene's own solids."},
    {"box", "A cube, as dense as the scene's own solids."},
    {"capsule", "A rod with round ends, as dense as the scene's own solids."},
    {"wall",
     "An upright plane. It faces the way of the drag, or after a click the middle of the view."},
    {"star", "A point mass that is heavy enough to disturb the others."},
    {"planet", "A light point mass. A click puts it on a circular orbit."},
    {"cluster", "A Plummer sphere."},
    {"galaxy", "A disk galaxy, with its bulge and its halo."},
}};

// Those that a run's kind of scene and integrator can take.
std::vector<Thing> thingsFor(const Workload& workload, const Settings& settings);

// In the world's coordinates.
struct Addition {
  Thing thing;
  Vec3d position;
  Vec3d drag;  // from there to the pointer
  Vec3d viewCenter;
  double viewSize;               // the height of the picture there
  std::optional<double> size{};  // a solid's radius, or half its side; a system's half-mass radius
  std::optional<double> mass{};
};

// It reads a run that stands still, and is good until that changes.
class Placer {
 public:
  explicit Placer(Readout& run);

  Assignment edit(const Addition& addition);
  // Of its centre, in free flight or among a few hundred bodies that stand for all.
  std::vector<Vec3d> path(const Addition& addition, const Platform& cpu);

 private:
  struct Start {
    Body body;
    double size;
    double span;  // of time, over which its path is shown
  };

  Start solidStart(const Addition& addition);
  [[nodiscard]] Start pointStart(const Addition& addition) const;
  [[nodiscard]] std::string systemTable(const Addition& addition, const Start& start) const;

  Readout& run_;
  World standIns_;  // for a world of point masses
  Body whole_;      // its mass, and the position and velocity of its centre of mass
  double systemMass_ = 0;
  double systemRadius_ = 0;
};

}  // namespace lockstep
