#include "tests/support/reference.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace lockstep::test {
namespace {

using Wide = long double;
using Triple = std::array<Wide, 3>;

Triple between(Vec3d from, Vec3d to) {
  return {Wide{to.x} - from.x, Wide{to.y} - from.y, Wide{to.z} - from.z};
}
Wide squared(const Triple& v) { return v[0] * v[0] + v[1] * v[1] + v[2] * v[2]; }

Wide lengthOf(const Body& body, const Settings& settings) {
  if (settings.typeSoftening.contains(body.type)) return settings.typeSoftening.at(body.type);
  return settings.ownSoftening && body.softening >= 0 ? body.softening : settings.softening;
}

// ∫ 4π ρ(u) u^power du of the cubic spline's density, by Gauss's rule, which is exact for each
// piece.
Wide splineIntegral(int power, Wide from, Wide to) {
  if (from < 0.5L && to > 0.5L)
    return splineIntegral(power, from, 0.5L) + splineIntegral(power, 0.5L, to);
  Wide sum = 0;
  for (const int side : {-1, 0, 1}) {
    const Wide u = (from + to + side * std::sqrt(0.6L) * (to - from)) / 2;
    const Wide density = u < 0.5L ? 1 - 6 * u * u * (1 - u) : 2 * std::pow(1 - u, 3);
    sum += (side == 0 ? 8 : 5) * density * std::pow(u, power);
  }
  return 32 * sum * (to - from) / 18;
}

// Per unit of G and of both masses.
struct PairField {
  Wide accelerationOverDistance;
  Wide depth;
};

PairField fieldAt(Wide r2, Wide softening, SofteningLaw law) {
  const Wide r = std::sqrt(law == SofteningLaw::plummer ? r2 + softening * softening : r2);
  const Wide reach = 2.8L * softening;
  if (law == SofteningLaw::plummer || r >= reach) return {1 / (r * r * r), 1 / r};
  const Wide outside = splineIntegral(1, r / reach, 1) / reach;
  if (r == 0) return {0, outside};
  const Wide inside = splineIntegral(2, 0, r / reach);
  return {inside / (r * r * r), inside / r + outside};
}

struct SquaredError {
  Wide error;
  Wide size;
};

SquaredError errorOf(const Body& target, const World& world, const Settings& settings) {
  const Wide own = lengthOf(target, settings);
  const bool uniform = settings.typeSoftening.empty() && !settings.ownSoftening;
  Wide x = 0, y = 0, z = 0;
  for (const Body& source : world.bodies) {
    if (&source == &target || source.mass == 0) continue;
    const Wide dx = Wide{source.position.x} - target.position.x;
    const Wide dy = Wide{source.position.y} - target.position.y;
    const Wide dz = Wide{source.position.z} - target.position.z;
    const Wide softening = uniform ? own : std::max(own, lengthOf(source, settings));
    const Wide strength = Wide{settings.gravitationalConstant} * source.mass *
                          fieldAt(dx * dx + dy * dy + dz * dz, softening, settings.softeningLaw)
                              .accelerationOverDistance;
    x += strength * dx;
    y += strength * dy;
    z += strength * dz;
  }
  const Vec3d got = target.acceleration;
  return {squared({x - got.x, y - got.y, z - got.z}), squared({x, y, z})};
}

}  // namespace

double forceError(const World& world, double gravitationalConstant, double softening, int stride,
                  int first) {
  const Settings settings{{.gravitationalConstant = gravitationalConstant, .softening = softening}};
  std::vector<SquaredError> errors(divideRoundingUp(std::min(first, world.count()), stride));
#pragma omp parallel for
  for (std::size_t k = 0; k < errors.size(); ++k)
    errors[k] = errorOf(world.bodies[k * stride], world, settings);
  Wide error = 0;
  Wide size = 0;
  for (const SquaredError& each : errors) {
    error += each.error;
    size += each.size;
  }
  return static_cast<double>(std::sqrt(size > 0 ? error / size : error));
}

std::vector<double> forceErrors(const World& world, const Settings& settings, int stride) {
  World sources;
  std::vector<int> places;  // of the sampled bodies among them
  for (int i = 0; i < world.count(); ++i) {
    if (i % stride == 0) places.push_back(sources.count());
    if (i % stride == 0 || world.bodies[i].mass != 0) sources.bodies.push_back(world.bodies[i]);
  }
  std::vector<double> errors(places.size());
#pragma omp parallel for
  for (std::size_t k = 0; k < places.size(); ++k) {
    const SquaredError each = errorOf(sources.bodies[places[k]], sources, settings);
    const auto error = static_cast<double>(std::sqrt(each.error / each.size));
    errors[k] = std::isnan(error) ? HUGE_VAL : error;
  }
  std::sort(errors.begin(), errors.end());
  return errors;
}

double potentialEnergy(const World& world, const Settings& settings) {
  Wide sum = 0;
  for (int i = 0; i < world.count(); ++i) {
    for (int j = 0; j < i; ++j) {
      const Body& a = world.bodies[i];
      const Body& b = world.bodies[j];
      const Wide softening = std::max(lengthOf(a, settings), lengthOf(b, settings));
      sum +=
          Wide{a.mass} * b.mass *
          fieldAt(squared(between(a.position, b.position)), softening, settings.softeningLaw).depth;
    }
  }
  return static_cast<double>(-settings.gravitationalConstant * sum);
}

double potentialEnergy(const World& world, double gravitationalConstant, double softening) {
  return potentialEnergy(
      world, {{.gravitationalConstant = gravitationalConstant, .softening = softening}});
}

std::vector<std::pair<int, int>> touchingPairs(const World& world) {
  std::vector<std::pair<int, int>> pairs;
  for (int i = 0; i < world.count(); ++i) {
    const double radius = world.rigidBodies[i].shape.radius;
    for (int j = i + 1; j < world.count(); ++j) {
      const double other = world.rigidBodies[j].shape.radius;
      const Wide gap =
          std::sqrt(squared(between(world.bodies[i].position, world.bodies[j].position))) - radius -
          other;
      if (gap <= 1e-3 * std::min(radius, other)) pairs.emplace_back(i, j);
    }
    int partner = world.count();
    for (const Wall& wall : world.walls) {
      const Vec3d normal = wall.axis;
      const Triple d = between(wall.point, world.bodies[i].position);
      if (d[0] * normal.x + d[1] * normal.y + d[2] * normal.z - radius <= 1e-3 * radius)
        pairs.emplace_back(i, partner);
      ++partner;
    }
  }
  return pairs;
}

}  // namespace lockstep::test
