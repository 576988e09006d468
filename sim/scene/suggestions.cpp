#include "sim/scene/suggestions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <numeric>
#include <utility>

#include "sim/core/softening.hpp"
#include "sim/scene/median.hpp"
#include "sim/scene/random.hpp"

namespace lockstep {
namespace {

constexpr double sourceCount = 8192;

struct Pick {
  const Body* body;
  double weight;  // how many bodies it stands for

  [[nodiscard]] double mass() const { return weight * body->mass; }
};

template <class Chance>
std::vector<Pick> pickBodies(const World& world, Chance chanceOf) {
  Random random(1);
  std::vector<Pick> picks;
  // Chances are used up along the list, so that a draw is made only for each pick.
  double left = random.uniform();
  double drawn = left;
  for (const Body& body : world.bodies) {
    const double chance = chanceOf(body);
    if (chance >= 1) {
      picks.push_back({&body, 1});
    } else if (left -= chance; chance > 0 && left < 0) {
      picks.push_back({&body, 1 / chance});
      const double next = random.uniform();
      left += 1 - std::exchange(drawn, next) + next;
    }
  }
  return picks;
}

struct Census {
  int massive = 0;
  double mass = 0;
  double heaviest = 0;

  void include(const Body& body) {
    massive += body.mass > 0 ? 1 : 0;
    mass += body.mass;
    heaviest = std::max(heaviest, body.mass);
  }
  // Of being among about `picks`. It goes half by mass, so that no heavy body is missed.
  [[nodiscard]] double chanceOf(const Body& body, double picks) const {
    return body.mass > 0 ? picks / 2 * (1.0 / massive + body.mass / mass) : 0;
  }
};

Census censusOf(const World& world) {
  Census census;
  for (const Body& body : world.bodies) census.include(body);
  return census;
}

// Whether next to all the mass is in fewer bodies than a crowd.
bool isFewBodySystem(const World& world, const Census& census) {
  constexpr double dustShare = 1e-3;
  if (census.massive < smallestCrowd) return true;
  if (smallestCrowd * census.heaviest < (1 - dustShare) * census.mass) return false;
  // A heap of the largest masses, with the least on top.
  std::array<double, smallestCrowd - 1> largest{};
  for (const Body& body : world.bodies) {
    if (body.mass <= largest.front()) continue;
    std::ranges::pop_heap(largest, std::greater());
    largest.back() = body.mass;
    std::ranges::push_heap(largest, std::greater());
  }
  return std::accumulate(largest.begin(), largest.end(), 0.0) > (1 - dustShare) * census.mass;
}

double virialRatioOf(const World& world, const Census& census, double gravitationalConstant) {
  constexpr double pickCount = 2048;
  const std::vector<Pick> picks =
      pickBodies(world, [&](const Body& body) { return census.chanceOf(body, pickCount); });
  // By pairs, which leaves out the drift of the whole: 2T = Σ m m′ |v − v′|² / M.
  double motion = 0;
  double binding = 0;
  for (std::size_t i = 0; i < picks.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const double masses = picks[i].mass() * picks[j].mass();
      const Vec3d passing = picks[i].body->velocity - picks[j].body->velocity;
      const double distance = length(picks[i].body->position - picks[j].body->position);
      motion += masses * dot(passing, passing);
      if (distance > 0) binding += gravitationalConstant * masses / distance;
    }
  }
  const double ratio = motion / census.mass / binding;
  // Where both sums overflow, nothing is known.
  return binding > 0 && !std::isnan(ratio) ? ratio : 0;
}

// The median, over some of the bodies, of the side of the cube that each has to itself.
double usualSpacing(const std::vector<Pick>& picks) {
  constexpr std::size_t neighbours = 8;
  constexpr std::size_t probes = 128;
  std::vector<double> spacings;
  std::vector<double> distances2(picks.size());
  for (std::size_t i = 0; i < picks.size(); i += picks.size() / probes + 1) {
    std::ranges::transform(picks, distances2.begin(), [&](const Pick& other) {
      const Vec3d d = other.body->position - picks[i].body->position;
      return dot(d, d);
    });
    std::ranges::nth_element(distances2, distances2.begin() + neighbours);
    spacings.push_back(std::sqrt(distances2[neighbours]) *
                       std::cbrt(4 * std::numbers::pi / (3 * neighbours * picks[i].weight)));
  }
  return medianOf(std::move(spacings));
}

template <class Filter>
double crowdSoftening(const World& world, int members, Filter isMember) {
  constexpr double shareOfSpacing = 0.25;
  const std::vector<Pick> picks = pickBodies(world, [&](const Body& body) {
    return body.mass > 0 && isMember(body) ? sourceCount / members : 0;
  });
  return roundedToOneDigit(shareOfSpacing * usualSpacing(picks));
}

// The closest that the two would come if they were alone.
double pericenterOf(Vec3d offset, Vec3d velocity, double attraction) {
  const Vec3d spin = cross(offset, velocity);
  const double eccentricity = length((1 / attraction) * cross(velocity, spin) - normalized(offset));
  return dot(spin, spin) / (attraction * (1 + eccentricity));
}

// How fast things happen to one body. The rates are angular frequencies of circular orbits.
struct Pace {
  double acceleration = 0;
  double rate = 0;              // around the partner for which it is highest
  double rateAtPericenter = 0;  // of the orbit around that partner
};

Pace paceOf(const Body& body, const std::vector<Pick>& sources,
            const std::vector<double>& sourceSoftenings, const Settings& settings) {
  // A fall straight in has no pericentre that a step could resolve.
  constexpr double deepestPlunge = 0.02;
  const auto inverseCube = [](double r2) { return 1 / (r2 * std::sqrt(r2)); };
  const double own = softeningOf(body, settings);
  Vec3d pull{};
  double quickest = 0;
  const Body* partner = nullptr;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const Body& other = *sources[i].body;
    const Vec3d d = other.position - body.position;
    if (d == Vec3d{}) continue;
    const double softening = std::max(own, sourceSoftenings[i]);
    const double strength = inverseCube(dot(d, d) + softening * softening);
    pull += (sources[i].mass() * strength) * d;
    if ((body.mass + other.mass) * strength <= quickest) continue;
    quickest = (body.mass + other.mass) * strength;
    partner = &other;
  }
  if (partner == nullptr) return {};
  const double constant = settings.gravitationalConstant;
  const double attraction = constant * (body.mass + partner->mass);
  const Vec3d offset = partner->position - body.position;
  const double closest =
      std::max(deepestPlunge * length(offset),
               pericenterOf(offset, partner->velocity - body.velocity, attraction));
  return {constant * length(pull), std::sqrt(constant * quickest),
          std::sqrt(attraction * inverseCube(closest * closest + own * own))};
}

}  // namespace

double roundedToOneDigit(double value) {
  const std::string text = fmt::format("{:.0e}", value);
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

double suggestSoftening(const World& world) {
  const Census census = censusOf(world);
  if (isFewBodySystem(world, census)) return 0;
  return crowdSoftening(world, census.massive, [](const Body&) { return true; });
}

std::map<int, double> suggestTypeSoftening(const World& world) {
  constexpr double alikeWithin = 3;
  std::map<int, Census> types;
  for (const Body& body : world.bodies) types[typeOf(body)].include(body);
  std::erase_if(types, [](const auto& type) { return type.second.massive < smallestCrowd; });
  double lightest = HUGE_VAL;
  double heaviest = 0;
  for (const auto& [type, census] : types) {
    lightest = std::min(lightest, census.mass / census.massive);
    heaviest = std::max(heaviest, census.mass / census.massive);
  }
  std::map<int, double> lengths;
  if (heaviest < alikeWithin * lightest || isFewBodySystem(world, censusOf(world))) return lengths;
  for (const auto& [type, census] : types) {
    lengths[type] = crowdSoftening(world, census.massive, [wanted = type](const Body& body) {
      return typeOf(body) == wanted;
    });
  }
  return lengths;
}

void giveLengths(World& world, const std::map<int, double>& lengths) {
  for (Body& body : world.bodies) {
    const auto ofType = lengths.find(typeOf(body));
    if (ofType != lengths.end()) body.softening = ofType->second;
  }
}

double suggestTimeStep(const World& world, const Settings& settings) {
  constexpr double pairsTried = 4e6;
  constexpr double fallback = 0.01;
  const Census census = censusOf(world);
  if (census.massive == 0 || settings.gravitationalConstant == 0) return fallback;
  const std::vector<Pick> sources =
      pickBodies(world, [&](const Body& body) { return census.chanceOf(body, sourceCount); });
  // One that stands for many is as wide as they would be together.
  std::vector<double> softenings(sources.size());
  std::ranges::transform(sources, softenings.begin(), [&](const Pick& source) {
    return softeningOf(*source.body, settings) * std::cbrt(source.weight);
  });
  const double probeCount = pairsTried / static_cast<double>(sources.size());
  const std::vector<Pick> probes = pickBodies(world, [&](const Body& body) {
    return body.mass > 0 ? census.chanceOf(body, probeCount)
                         : probeCount / (world.count() - census.massive);
  });

  const bool few = isFewBodySystem(world, census);
  const bool adaptive = settings.integrator == Integrator::adaptive;
  std::vector<double> steps(probes.size());
#pragma omp parallel for if (world.count() >= smallestCrowd)
  for (std::size_t i = 0; i < probes.size(); ++i) {
    const Pace pace = paceOf(*probes[i].body, sources, softenings, settings);
    const double softening = softeningOf(*probes[i].body, settings);
    if (!few && softening > 0) {
      // Several steps to fall one softening length, and dozens for a pair's orbit.
      steps[i] = std::min(0.2 * std::sqrt(softening / pace.acceleration), 0.2 / pace.rate);
    } else if (few && !adaptive) {
      steps[i] = std::min(0.01 / pace.rate, 0.05 / pace.rateAtPericenter);
    } else {
      steps[i] = (adaptive ? 0.02 : 0.01) / pace.rate;
    }
  }
  std::erase_if(steps, [](double step) { return !std::isnormal(step); });
  if (steps.empty()) return fallback;
  // Its inner steps see to the quickest bodies, so the usual one sets the interval.
  if (adaptive) return roundedToOneDigit(medianOf(std::move(steps)));
  // A cold crowd will collapse, and then be far quicker than it starts.
  const double warmth =
      few ? 1 : std::clamp(virialRatioOf(world, census, settings.gravitationalConstant), 0.1, 1.0);
  return roundedToOneDigit(warmth * std::ranges::min(steps));
}

double estimateVirialRatio(const World& world, double gravitationalConstant) {
  return virialRatioOf(world, censusOf(world), gravitationalConstant);
}

}  // namespace lockstep
