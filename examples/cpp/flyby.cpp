// Sends intruders of three masses past the same star cluster, and says how much each heats it.
#include <lockstep/lockstep.hpp>

#include <cstdio>

int main() try {
  lockstep::Simulation cluster("plummer", {{"bodies", 1024}});
  cluster.runUntil(1.0);
  const lockstep::State settled = cluster.saveState();
  const lockstep::Measurements before = cluster.measure();

  for (const double mass : {0.25, 0.5, 1.0}) {
    cluster.restore(settled);
    const lockstep::PointMass intruder{.mass = mass, .position = {-6, 2, 0}, .velocity = {3, 0, 0}};
    const std::vector<lockstep::BodyId> added = cluster.apply({.pointMasses = {intruder}});
    cluster.runUntil(5.0);
    cluster.apply({.removals = added});

    const lockstep::Measurements after = cluster.measure();
    const double gain =
        after.kineticEnergy + after.potentialEnergy - before.kineticEnergy - before.potentialEnergy;
    std::printf("an intruder of mass %.2f gave the cluster an energy of %.4f\n", mass, gain);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
