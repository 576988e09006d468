#include "sim/scene/nature.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "sim/scene/median.hpp"

namespace lockstep {
namespace {

constexpr double heaviestStarInGrams = 150 * 1.989e33;

// Ascending, and without the test particles.
std::vector<double> sortedMasses(const World& world) {
  std::vector<double> masses;
  for (const Body& body : world.bodies) {
    if (body.mass > 0) masses.push_back(body.mass);
  }
  if (!std::ranges::is_sorted(masses)) std::ranges::sort(masses);
  return masses;
}

double middleOf(const std::vector<double>& sorted) { return sorted[sorted.size() / 2]; }

// As suns do their planets and belts. One that lies far outside the rest counts only by its tide.
bool isDominatedByFew(const World& world, const std::vector<double>& masses) {
  constexpr int mostSuns = 100;
  const double heaviestOther = 100 * middleOf(masses);
  const auto suns = std::ranges::upper_bound(masses, heaviestOther);
  if (suns == masses.end() || masses.end() - suns > mostSuns) return false;
  const Bulk bulk = bulkOf(world, 0.5);
  double ruling = 0;
  for (const Body& body : world.bodies) {
    if (body.mass <= heaviestOther) continue;
    const double distance = length(body.position - bulk.center);
    ruling += body.mass * (distance > bulk.radius ? std::pow(bulk.radius / distance, 3) : 1);
  }
  return ruling > std::accumulate(masses.begin(), suns, 0.0);
}

// A sample has one mass for each of a few kinds, or masses that are much alike.
bool hasMassSpectrum(std::vector<double> masses) {
  constexpr int fewestValues = 32;
  constexpr double heavyOverUsual = 5;
  if (masses[masses.size() * 98 / 100] < heavyOverUsual * middleOf(masses)) return false;
  return std::unique(masses.begin(), masses.end()) - masses.begin() >= fewestValues;
}

// Σ m / r at a usual body, from some of the others.
double usualDepth(const std::vector<const Body*>& bodies) {
  const std::size_t stride = bodies.size() / 2048 + 1;
  std::vector<double> depths;
  for (std::size_t i = 0; i < bodies.size(); i += bodies.size() / 32 + 1) {
    double depth = 0;
    for (std::size_t j = 0; j < bodies.size(); j += stride) {
      const double distance = length(bodies[j]->position - bodies[i]->position);
      if (distance > 0) depth += static_cast<double>(stride) * bodies[j]->mass / distance;
    }
    depths.push_back(depth);
  }
  return medianOf(std::move(depths));
}

// Two like bodies that are bound, and far deeper in each other's potential than in that of all the
// rest. Among N samples, chance gives such a pair about once in N draws.
bool hasHardBinary(const World& world, double usualMass, double gravitationalConstant) {
  constexpr std::size_t mostTried = 64;
  std::vector<const Body*> bodies;
  for (const Body& body : world.bodies) {
    if (body.mass > 0) bodies.push_back(&body);
  }
  const double widest = usualMass / usualDepth(bodies);
  // A pair is as close along any line, and no lattice has its planes across this one.
  const Vec3d line = normalized(Vec3d{1, std::numbers::sqrt2, std::numbers::pi});
  std::vector<std::pair<double, const Body*>> along;
  along.reserve(bodies.size());
  for (const Body* body : bodies) along.emplace_back(dot(line, body->position), body);
  std::ranges::sort(along, {}, &std::pair<double, const Body*>::first);

  for (std::size_t i = 0; i < along.size(); ++i) {
    const std::size_t end = std::min(along.size(), i + mostTried);
    for (std::size_t j = i + 1; j < end && along[j].first - along[i].first < widest; ++j) {
      const Body& a = *along[i].second;
      const Body& b = *along[j].second;
      const double distance = length(b.position - a.position);
      const Vec3d passing = b.velocity - a.velocity;
      const double circular2 = gravitationalConstant * (a.mass + b.mass) / distance;
      // Much slower, they would be two particles that were put in one place.
      const bool orbits = dot(passing, passing) > circular2 / 100;
      if (distance < widest && orbits && dot(passing, passing) < 2 * circular2) return true;
    }
  }
  return false;
}

double rampOf(std::size_t count, double low, double high) {
  return std::clamp((static_cast<double>(count) - low) / (high - low), 0.0, 1.0);
}

}  // namespace

Nature natureOf(const World& world, const Provenance& provenance) {
  const std::vector<double> masses = sortedMasses(world);
  const double ifSampled = rampOf(masses.size(), 30, 100);
  if (ifSampled == 0) return {0, "so few masses make no smooth system"};

  const auto isGas = [](const Body& body) { return body.component == Component::gas; };
  if (provenance.fromSimulationCode && std::ranges::any_of(world.bodies, isGas))
    return {ifSampled, "some are gas"};
  if (isDominatedByFew(world, masses)) return {0, "a few of them hold most of the mass"};
  if (provenance.fromSimulationCode) return {ifSampled, "they are a simulation's particles"};
  if (2 * world.names.size() > masses.size()) return {0, "they have names"};

  const double usualGrams = provenance.gramsPerMass * middleOf(masses);
  if (usualGrams > 0 && usualGrams <= heaviestStarInGrams)
    return {0, "they are no heavier than stars"};
  if (hasHardBinary(world, middleOf(masses), provenance.gravitationalConstant))
    return {0, "some are in tight binaries"};
  if (usualGrams > 0) return {ifSampled, "they are heavier than stars"};
  if (hasMassSpectrum(masses)) return {0, "their masses have a spectrum, as stars do"};

  const double ifUnknown = rampOf(masses.size(), 1000, 5000);
  return {ifUnknown, ifUnknown == 0 ? "nothing shows that they sample a smooth system"
                                    : "they are many, and nothing shows that they are real"};
}

}  // namespace lockstep
