#include "sim/scene/nature.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <optional>

#include "sim/scene/median.hpp"

namespace lockstep {
namespace {

constexpr double heaviestStarInGrams = 150 * 1.989e33;
// Up to this mass, the bodies could be the real members of a cluster of black holes.
constexpr double heaviestInClusterInGrams = 1e4 * 1.989e33;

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

// Whether a few heavy bodies dominate the rest, as a sun does its planets. A heavy body far outside
// the rest counts only by its tidal field, which falls as 1 / r³.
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

// Whether the masses are spread as real stars' are. A simulation's particles have only a few
// distinct masses, or masses that are much alike.
bool hasMassSpectrum(std::vector<double> masses) {
  constexpr int fewestValues = 32;
  constexpr double heavyOverUsual = 5;
  if (masses[masses.size() * 98 / 100] < heavyOverUsual * middleOf(masses)) return false;
  return std::unique(masses.begin(), masses.end()) - masses.begin() >= fewestValues;
}

// The median depth of the potential, Σ m / r, estimated from a subset of the bodies.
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

struct Pair {
  const Body* a;
  const Body* b;

  [[nodiscard]] double mass() const { return a->mass + b->mass; }
  [[nodiscard]] double distance() const { return length(b->position - a->position); }
  [[nodiscard]] Vec3d mean(Vec3d Body::*quantity) const {
    return a->*quantity + (b->mass / mass()) * (b->*quantity - a->*quantity);
  }
  // The square of their relative speed over that of a circular orbit. They are bound below 2.
  [[nodiscard]] double heat(double gravitationalConstant) const {
    const Vec3d passing = b->velocity - a->velocity;
    return dot(passing, passing) * distance() / (gravitationalConstant * mass());
  }
};

// Whether the two outweigh all else that is as near to their centre as they are to each other.
bool rulesItsOrbit(const Pair& pair, const World& world) {
  const Vec3d center = pair.mean(&Body::position);
  const double reach = pair.distance();
  double others = 0;
  for (const Body& body : world.bodies) {
    if (&body == pair.a || &body == pair.b || length(body.position - center) > reach) continue;
    others += body.mass;
    if (others > pair.mass()) return false;
  }
  return true;
}

// Looks for a binary among the bodies that have names or unusual masses. Those are individual
// objects, and not samples of a smooth system.
bool hasBinaryThatStandsOut(const World& world, const std::vector<double>& masses,
                            double gravitationalConstant) {
  constexpr double contrast = 5;
  constexpr std::size_t mostTried = 1000;
  const std::size_t few = std::min<std::size_t>(100, masses.size() / 10);
  const double light = masses[few] / contrast;
  const double heavy = masses[masses.size() - 1 - few] * contrast;
  std::vector<const Body*> bodies;
  for (const Body& body : world.bodies) {
    if (body.mass > heavy || (body.mass > 0 && body.mass < light)) bodies.push_back(&body);
  }
  for (const auto& [index, name] : world.names) {
    if (index < world.count() && bodies.size() < mostTried) bodies.push_back(&world.bodies[index]);
  }
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const Pair pair{bodies[i], bodies[j]};
      if (pair.mass() > 0 && pair.distance() > 0 && pair.heat(gravitationalConstant) < 2 &&
          rulesItsOrbit(pair, world))
        return true;
    }
  }
  return false;
}

// Each body with its nearest bound partner, if it has one near by.
std::vector<Pair> boundPairsOf(const std::vector<const Body*>& bodies,
                               double gravitationalConstant) {
  constexpr std::size_t mostTried = 64;
  // Sort by the projection on a line, where a close pair stays close. The direction is irrational,
  // so that no plane of a lattice projects to a single point.
  const Vec3d line = normalized(Vec3d{1, std::numbers::sqrt2, std::numbers::pi});
  std::vector<std::pair<double, const Body*>> along;
  along.reserve(bodies.size());
  for (const Body* body : bodies) along.emplace_back(dot(line, body->position), body);
  std::ranges::sort(along, {}, &std::pair<double, const Body*>::first);

  std::vector<Pair> pairs;
  for (std::size_t i = 0; i < along.size(); ++i) {
    std::optional<Pair> nearest;
    for (std::size_t j = i + 1; j < std::min(along.size(), i + mostTried); ++j) {
      const Pair pair{along[i].second, along[j].second};
      const double heat = pair.heat(gravitationalConstant);
      // A much slower pair is more likely two particles that were placed together than an orbit.
      if (heat > 0.01 && heat < 2 && (!nearest || pair.distance() < nearest->distance()))
        nearest = pair;
    }
    if (nearest) pairs.push_back(*nearest);
  }
  return pairs;
}

// The number of pairs this close and this slow that random sampling would give, if the whole system
// had the density and velocity dispersion of this pair's neighbours.
double expectedByChance(const Pair& pair, const std::vector<const Body*>& bodies,
                        double gravitationalConstant) {
  constexpr int neighbours = 16;
  const Vec3d center = pair.mean(&Body::position);
  std::vector<std::pair<double, const Body*>> around;
  around.reserve(bodies.size());
  for (const Body* body : bodies) {
    if (body != pair.a && body != pair.b)
      around.emplace_back(length(body->position - center), body);
  }
  std::ranges::partial_sort(around, around.begin() + neighbours, {},
                            &std::pair<double, const Body*>::first);
  around.resize(neighbours);
  double spread2 = 0;
  for (const auto& [distance, body] : around) {
    const Vec3d passing = body->velocity - pair.mean(&Body::velocity);
    spread2 += dot(passing, passing) / neighbours;
  }
  const double escape2 = 2 * gravitationalConstant * pair.mass() / pair.distance();
  const double soClose = neighbours * std::pow(pair.distance() / around.back().first, 3);
  const double soSlow = escape2 < spread2 ? std::pow(escape2 / spread2, 1.5) : 1;
  return static_cast<double>(bodies.size()) / 2 * soClose * soSlow;
}

// Whether some bound pair is unlikely to come from sampling a smooth system. Either the two are
// deeper in each other's potential than in that of all the rest, which happens in about one in N
// sets of N samples, or they are too isolated to have met by chance.
bool hasHardBinary(const World& world, double usualMass, double gravitationalConstant) {
  constexpr std::size_t mostTried = 32;
  constexpr double unlikely = 1e-3;
  std::vector<const Body*> bodies;
  for (const Body& body : world.bodies) {
    if (body.mass > 0) bodies.push_back(&body);
  }
  const double widest = usualMass / usualDepth(bodies);
  std::vector<Pair> pairs = boundPairsOf(bodies, gravitationalConstant);
  std::ranges::sort(pairs, {}, &Pair::distance);
  pairs.resize(std::min(pairs.size(), mostTried));
  return std::ranges::any_of(pairs, [&](const Pair& pair) {
    return pair.distance() < widest ||
           expectedByChance(pair, bodies, gravitationalConstant) < unlikely;
  });
}

double rampOf(std::size_t count, double low, double high) {
  return std::clamp((static_cast<double>(count) - low) / (high - low), 0.0, 1.0);
}

}  // namespace

Nature natureOf(const World& world, const Evidence& evidence) {
  const std::vector<double> masses = sortedMasses(world);
  const double ifSampled = rampOf(masses.size(), 30, 100);
  if (ifSampled == 0) return {0, "so few masses make no smooth system"};

  const auto isGas = [](const Body& body) { return body.component == Component::gas; };
  if (evidence.fromSimulationCode && std::ranges::any_of(world.bodies, isGas))
    return {ifSampled, "some are gas"};
  if (isDominatedByFew(world, masses)) return {0, "a few of them hold most of the mass"};
  if (evidence.fromSimulationCode) return {ifSampled, "they are a simulation's particles"};
  if (2 * world.names.size() > masses.size()) return {0, "they have names"};

  const double usualGrams = evidence.gramsPerMass * middleOf(masses);
  if (usualGrams > 0 && usualGrams <= heaviestStarInGrams)
    return {0, "they are no heavier than stars"};
  if (hasHardBinary(world, middleOf(masses), evidence.gravitationalConstant))
    return {0, "some are in tight binaries"};
  if (hasBinaryThatStandsOut(world, masses, evidence.gravitationalConstant))
    return {0, "two that stand out from the rest are a binary"};

  const bool spectrum = hasMassSpectrum(masses);
  const double ifUnknown = spectrum ? 0 : rampOf(masses.size(), 1000, 5000);
  if (usualGrams > heaviestInClusterInGrams) {
    const double weight = std::min(1.0, std::log10(usualGrams / heaviestInClusterInGrams));
    return {std::lerp(ifUnknown, ifSampled, weight), "they are heavier than stars"};
  }
  if (spectrum) return {0, "their masses have a spectrum, as stars do"};
  return {ifUnknown, ifUnknown == 0 ? "nothing shows that they sample a smooth system"
                                    : "they are many, and nothing shows that they are real"};
}

}  // namespace lockstep
