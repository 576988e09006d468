#include "app/measure/accuracy.hpp"

#include <algorithm>
#include <limits>

namespace lockstep {

double sampledForceError(const World& world, const Settings& settings) {
  constexpr int samples = 256;
  double error2 = 0;
  double exact2 = 0;
#pragma omp parallel for reduction(+ : error2, exact2)
  for (int i = 0; i < world.count(); i += world.count() / samples + 1) {
    Vec3d exact{};
    for (int j = 0; j < world.count(); ++j) {
      const Vec3d d = world.bodies[j].position - world.bodies[i].position;
      const double r2 = dot(d, d) + settings.softening * settings.softening;
      if (r2 > 0)
        exact += (settings.gravitationalConstant * world.bodies[j].mass / (r2 * std::sqrt(r2))) * d;
    }
    const Vec3d error = world.bodies[i].acceleration - exact;
    error2 += dot(error, error);
    exact2 += dot(exact, exact);
  }
  return std::sqrt(exact2 > 0 ? error2 / exact2 : error2);
}

Difference differenceBetween(const World& a, const World& b) {
  Difference difference{.distances = std::vector<double>(a.bodies.size())};
  for (int i = 0; i < a.count(); ++i) {
    const Body& p = a.bodies[i];
    const Body& q = b.bodies.at(i);
    if (p.position == q.position && p.velocity == q.velocity) continue;
    const double distance = length(p.position - q.position);
    ++difference.bodies;
    difference.largest = std::max(difference.largest, distance);
    difference.distances[i] = std::max(distance, std::numeric_limits<double>::min());
  }
  return difference;
}

}  // namespace lockstep
