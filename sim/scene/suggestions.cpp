#include "sim/scene/suggestions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <numeric>
#include <utility>

#include "sim/core/softening.hpp"
#include "sim/device/kepler_drift.hpp"
#include "sim/scene/median.hpp"
#include "sim/scene/planetary_scales.hpp"
#include "sim/scene/random.hpp"

namespace lockstep {
namespace {

constexpr double sourceCount = 8192;
constexpr int neighbours = 8;  // the spacing is estimated from this many nearest neighbours

double rounded(double value, int digits) {
  const std::string text = fmt::format("{:.{}e}", value, digits - 1);
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

struct Pick {
  const Body* body;
  double weight;  // how many bodies it stands for

  [[nodiscard]] double mass() const { return weight * body->mass; }
};

template <class Chance>
std::vector<Pick> pickBodies(const World& world, Chance chanceOf) {
  Random random(1);
  std::vector<Pick> picks;
  // Stratified sampling along the running sum of the chances, which needs one random number for
  // each pick and not for each body.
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
  // A body's probability of being in a sample of about `picks`. Half of the sample is weighted by
  // mass, so that no heavy body is missed.
  [[nodiscard]] double chanceOf(const Body& body, double picks) const {
    return body.mass > 0 ? picks / 2 * (1.0 / massive + body.mass / mass) : 0;
  }
};

Census censusOf(const World& world) {
  Census census;
  for (const Body& body : world.bodies) census.include(body);
  return census;
}

// Whether nearly all the mass is in fewer than smallestCrowd bodies.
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
  // Summing over pairs removes the motion of the centre of mass: 2T = Σ m m′ |v − v′|² / M.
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
  // The ratio is NaN if both sums overflow.
  return binding > 0 && !std::isnan(ratio) ? ratio : 0;
}

// The median interparticle spacing n^(-1/3), with the local number density n estimated from each
// probe's nearest neighbours.
double usualSpacing(const std::vector<Pick>& picks) {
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
double crowdSoftening(const World& world, int members, double smoothness, Filter isMember) {
  constexpr double shareOfSpacing = 0.25;
  const std::vector<Pick> picks = pickBodies(world, [&](const Body& body) {
    return body.mass > 0 && isMember(body) ? sourceCount / members : 0;
  });
  // Three digits and not one, because softening changes the physics, and so must not jump with the
  // count or the units.
  return rounded(smoothness * shareOfSpacing * usualSpacing(picks), 3);
}

// One body's acceleration and dynamical rates. The rates are angular frequencies of circular
// orbits.
struct TimeScales {
  double acceleration = 0;
  double rate = 0;              // around the partner for which it is highest
  double rateAtPericenter = 0;  // of the orbit around that partner
  bool plunges = false;         // the orbit is so radial that its pericentre was clamped
  double meanRate = 0;          // of that orbit if it is bound and slower, or else the present rate
};

TimeScales paceOf(const Body& body, const std::vector<Pick>& sources,
                  const std::vector<double>& sourceSoftenings, const Settings& settings) {
  // A radial orbit has no pericentre that a step could resolve, so clamp it to this fraction of the
  // distance.
  constexpr double deepestPlunge = 0.02;
  const auto inverseCube = [](double r2) { return 1 / (r2 * std::sqrt(r2)); };
  const double own = softeningOf(body, settings);
  Vec3d acceleration{};
  double quickest = 0;
  const Body* partner = nullptr;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const Body& other = *sources[i].body;
    const Vec3d d = other.position - body.position;
    if (d == Vec3d{}) continue;
    const double softening = std::max(own, sourceSoftenings[i]);
    const double strength = inverseCube(dot(d, d) + softening * softening);
    acceleration += (sources[i].mass() * strength) * d;
    if ((body.mass + other.mass) * strength <= quickest) continue;
    quickest = (body.mass + other.mass) * strength;
    partner = &other;
  }
  if (partner == nullptr) return {};
  const double constant = settings.gravitationalConstant;
  const double attraction = constant * (body.mass + partner->mass);
  const Vec3d offset = partner->position - body.position;
  const KeplerOrbit orbit({offset, partner->velocity - body.velocity}, attraction);
  const double pericenter = orbit.pericentre();
  const double closest = std::max(deepestPlunge * length(offset), pericenter);
  const double period = orbit.period();
  const double rate = std::sqrt(constant * quickest);
  return {constant * length(acceleration), rate,
          std::sqrt(attraction * inverseCube(closest * closest + own * own)), closest > pericenter,
          period < HUGE_VAL ? std::min(rate, 2 * std::numbers::pi / period) : rate};
}

// The Pace and the softening of each body in a sample.
std::vector<std::pair<TimeScales, double>> samplePaces(const World& world, const Census& census,
                                                       const Settings& settings) {
  constexpr double pairsTried = 4e6;
  // A few unsoftened bodies among softened ones have the shortest time scales, so all are sampled.
  const auto isPoint = [&](const Body& body) { return softeningOf(body, settings) == 0; };
  const auto points = std::ranges::count_if(world.bodies, isPoint);
  const auto isRare = [&](const Body& body) { return points < smallestCrowd && isPoint(body); };

  const std::vector<Pick> sources = pickBodies(world, [&](const Body& body) {
    return body.mass > 0 && isRare(body) ? 1 : census.chanceOf(body, sourceCount);
  });
  // A sample that stands for many bodies is softened over their combined volume.
  std::vector<double> softenings(sources.size());
  std::ranges::transform(sources, softenings.begin(), [&](const Pick& source) {
    return softeningOf(*source.body, settings) * std::cbrt(source.weight);
  });
  const double probeCount = pairsTried / static_cast<double>(sources.size());
  const std::vector<Pick> probes = pickBodies(world, [&](const Body& body) {
    if (isRare(body)) return 1.0;
    return body.mass > 0 ? census.chanceOf(body, probeCount)
                         : probeCount / (world.count() - census.massive);
  });

  std::vector<std::pair<TimeScales, double>> paces(probes.size());
#pragma omp parallel for if (world.count() >= smallestCrowd)
  for (std::size_t i = 0; i < probes.size(); ++i) {
    const Body& body = *probes[i].body;
    paces[i] = {paceOf(body, sources, softenings, settings), softeningOf(body, settings)};
  }
  std::erase_if(paces, [](const auto& each) { return !std::isnormal(each.first.rate); });
  return paces;
}

// The step tolerance for an orbit. On a circle, the two kicks of a step differ by v (ω dt)². This
// allows an orbit of 200 steps, or a few times the difference at the pericentre with this dt.
double orbitTolerance(const TimeScales& pace, double dt) {
  const double speed = pace.acceleration / pace.rate;
  const double atPericenter = speed * std::cbrt(pace.rateAtPericenter / pace.rate);
  return std::max(1e-3 * speed, 3 * atPericenter * std::pow(pace.rateAtPericenter * dt, 2));
}

// The dt for the adaptive integrator. Its inner steps resolve the fastest bodies, so dt is only the
// interval between results, and follows the median body. It is shortened if one interval would take
// more than about a second to compute.
double adaptiveInterval(const std::vector<std::pair<TimeScales, double>>& paces, double pairs) {
  constexpr double pairsInInterval = 3e7;  // summed over its inner steps
  std::vector<double> rates;
  rates.reserve(paces.size());
  double fastest = 0;
  for (const auto& [pace, softening] : paces) {
    rates.push_back(pace.meanRate);
    fastest = std::max(fastest, pace.rate);
  }
  const double innerStep = 0.2 / fastest;
  return std::min(0.02 / medianOf(rates), innerStep * std::max(1.0, pairsInInterval / pairs));
}

// For `hermite`, dt is the longest step. All stars meet at its end, which costs about a tenth more
// than letting them go on.
double hermiteInterval(const World& world, double mass, double gravitationalConstant) {
  const double radius = bulkOf(world, 0.5).radius;
  return 0.05 * radius * std::sqrt(radius / (gravitationalConstant * mass));
}

TimeStep stepForMutualGravity(const World& world, const Settings& settings) {
  constexpr TimeStep any{HUGE_VAL, 0};
  const Census census = censusOf(world);
  if (census.massive == 0 || settings.gravitationalConstant == 0) return any;
  if (settings.integrator == Integrator::wisdomHolman)
    return {planetaryScalesOf(world, settings.gravitationalConstant, settings.relativity).step, 0};
  const std::vector<std::pair<TimeScales, double>> paces = samplePaces(world, census, settings);
  if (paces.empty()) return any;

  const bool few = isFewBodySystem(world, census);
  const auto inCrowd = [&](double softening) { return !few && softening > 0; };
  double dt = HUGE_VAL;
  for (const auto& [pace, softening] : paces) {
    // In a softened system, take several steps to fall one softening length, and dozens for a
    // pair's orbit.
    dt = inCrowd(softening)
             ? std::min({dt, 0.2 * std::sqrt(softening / pace.acceleration), 0.2 / pace.rate})
             : std::min({dt, 0.01 / pace.rate, few ? 0.05 / pace.rateAtPericenter : HUGE_VAL});
  }

  // The tolerance must allow the motions that dt was chosen for.
  double ofCrowd = 0;
  double ofOrbits = 0;
  for (const auto& [pace, softening] : paces) {
    if (inCrowd(softening)) {
      ofCrowd = std::max(ofCrowd, 0.4 * std::sqrt(softening * pace.acceleration));
    } else {
      ofOrbits = std::max(ofOrbits, orbitTolerance(pace, few && !pace.plunges ? dt : 0));
    }
  }
  // A cold system, with a low virial ratio, will collapse. All its time scales then become far
  // shorter, so dt and the tolerance are reduced in advance.
  const double warmth =
      few ? 1 : std::clamp(virialRatioOf(world, census, settings.gravitationalConstant), 0.1, 1.0);
  // A heavy body also gets a tighter tolerance, since it perturbs many bodies and a close pair is
  // only two.
  const bool stirred = !few && census.heaviest > std::max(0.01, 5.0 / census.massive) * census.mass;
  const double tolerance = (stirred ? 0.1 : warmth) * std::min(ofCrowd > 0 ? ofCrowd : HUGE_VAL,
                                                               ofOrbits > 0 ? ofOrbits : HUGE_VAL);
  switch (settings.integrator) {
    case Integrator::adaptive:
      return {adaptiveInterval(paces, 1.0 * census.massive * world.count()), tolerance};
    case Integrator::hermite:
      return {hermiteInterval(world, census.mass, settings.gravitationalConstant), tolerance};
    case Integrator::block:
      return {blockStepFactor * dt, tolerance};
    default:
      return {warmth * dt, tolerance};
  }
}

// Shared steps follow the fastest of a sample of the bodies, and the others the median one. A thin
// disk is only crossed now and then, so the rates are those of circular orbits.
TimeStep stepForField(const World& world, Integrator integrator) {
  const ExternalField field = world.externalField();
  std::vector<double> rates;
  double speed = 0;
  for (int i = 0; i < world.count(); i += world.count() / 4096 + 1) {
    const Body& body = world.bodies[i];
    const double pull = length(field.accelerationAt(body.position, world.motionTime));
    const double radius =
        length(world.potentials.front().placeOf(body.position, world.motionTime).point);
    if (!(pull * radius > 0)) continue;
    rates.push_back(std::sqrt(pull / radius));
    speed = std::max(speed, std::sqrt(pull * radius));
  }
  if (rates.empty()) return {HUGE_VAL, 0};
  if (sharesKicks(integrator)) return {0.005 / std::ranges::max(rates), 1e-3 * speed};
  return {0.02 / medianOf(std::move(rates)), 1e-3 * speed};
}

}  // namespace

double roundedToOneDigit(double value) { return rounded(value, 1); }

double suggestSoftening(const World& world, double smoothness) {
  const Census census = censusOf(world);
  if (smoothness == 0 || census.massive <= neighbours) return 0;
  return crowdSoftening(world, census.massive, smoothness, [](const Body&) { return true; });
}

std::map<int, double> suggestTypeSoftening(const World& world, double smoothness) {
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
  if (heaviest < alikeWithin * lightest || smoothness == 0) return lengths;
  for (const auto& [type, census] : types) {
    lengths[type] =
        crowdSoftening(world, census.massive, smoothness,
                       [wanted = type](const Body& body) { return typeOf(body) == wanted; });
  }
  return lengths;
}

void giveLengths(World& world, const std::map<int, double>& lengths) {
  for (Body& body : world.bodies) {
    const auto ofType = lengths.find(typeOf(body));
    if (ofType != lengths.end()) body.softening = ofType->second;
  }
}

TimeStep suggestTimeStep(const World& world, const Settings& settings) {
  TimeStep step = stepForMutualGravity(world, settings);
  if (!world.potentials.empty()) {
    const TimeStep inField = stepForField(world, settings.integrator);
    step = {std::min(step.dt, inField.dt), step.tolerance > 0 ? step.tolerance : inField.tolerance};
  }
  if (!std::isnormal(step.dt)) return {0.01, 0};
  return {roundedToOneDigit(step.dt),
          std::isnormal(step.tolerance) ? roundedToOneDigit(step.tolerance) : 0};
}

double estimateVirialRatio(const World& world, double gravitationalConstant) {
  return virialRatioOf(world, censusOf(world), gravitationalConstant);
}

}  // namespace lockstep
