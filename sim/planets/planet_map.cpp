#include "sim/planets/planet_map.hpp"

#include <algorithm>
#include <array>

#include "sim/core/world.hpp"

namespace lockstep::planets {
namespace {

// A stage of a corrector kicks by ±`kick` after a drift by ±`drift`, both in steps.
struct CorrectorStage {
  double drift;
  double kick;
};

// Kicks at the steps integrate the perturbation by the trapezoidal rule, and the corrector adds the
// terms of Euler and Maclaurin. That asks for Σ kick drift^(2k−1) = B₂ₖ / 4k.
template <std::size_t count>
constexpr std::array<CorrectorStage, count> correctorOf() {
  constexpr std::array moments{1.0 / 24, -1.0 / 240, 1.0 / 504, -1.0 / 480};
  std::array<CorrectorStage, count> stages{};
  const auto driftOf = [](std::size_t stage) { return 0.5 * static_cast<double>(stage + 1); };
  for (std::size_t i = 0; i < count; ++i) {
    // The Lagrange polynomial in drift² that is 1 at this stage.
    std::array<double, count> basis{1};
    for (std::size_t j = 0; j < count; ++j) {
      if (j == i) continue;
      const double node = driftOf(j) * driftOf(j);
      for (std::size_t k = count; k-- > 0;)
        basis[k] =
            ((k > 0 ? basis[k - 1] : 0) - node * basis[k]) / (driftOf(i) * driftOf(i) - node);
    }
    stages[i].drift = driftOf(i);
    for (std::size_t k = 0; k < count; ++k) stages[i].kick += basis[k] * moments[k] / driftOf(i);
  }
  return stages;
}

// In a swarm, encounters limit the accuracy, and the finer corrections would only cost time.
constexpr std::size_t smallestSwarm = 32;

std::span<const CorrectorStage> correctorFor(std::size_t planets) {
  static constexpr auto ninthOrder = correctorOf<4>();
  static constexpr auto thirdOrder = correctorOf<1>();
  if (planets < smallestSwarm) return ninthOrder;
  return thirdOrder;
}

// Three Hill radii, and enough steps' way for the kicks to resolve the pull beyond. A light planet
// needs fewer of those, since its pull matters less.
double reachOf(const Planet& planet, const Sun& sun, double step) {
  const KeplerOrbit orbit(planet.state, sun.attraction);
  const double axis = orbit.binding() > 0 ? sun.attraction / orbit.binding() : HUGE_VAL;
  const double size = std::min(axis, 2 * orbit.distance());
  const double hill = std::cbrt(planet.attraction / (3 * sun.attraction));
  const double way = std::abs(step) * std::sqrt(sun.attraction / size);
  return std::max({3 * hill * size, std::clamp(60 * hill, 0.3, 2.0) * way, 3 * planet.radius});
}

}  // namespace

// Minus the sun's velocity from the barycentre.
Vec3d PlanetMap::recoil() const {
  Vec3d momentum{};
  for (const Planet& planet : planets) momentum += planet.attraction * planet.state.velocity;
  return (1 / sun.attraction) * momentum;
}

void PlanetMap::enterMap(double newDt, int lastHalvings) {
  double total = sun.attraction;
  RelativeState moments;
  for (Planet& planet : planets) {
    planet.state = planet.state - barycentre;
    total += planet.attraction;
    moments.position += planet.attraction * planet.state.position;
    moments.velocity += planet.attraction * planet.state.velocity;
  }
  barycentre.position += (1 / total) * moments.position;
  barycentre.velocity += (1 / total) * moments.velocity;
  for (Planet& planet : planets) {
    planet.state.velocity -= (1 / total) * moments.velocity;
    planet.state.velocity = sun.momentumFrom(planet.state);
  }
  dt = newDt;
  halvings = lastHalvings;
  halvings = wantedHalvings();
  for (Planet& planet : planets) planet.reach = reachOf(planet, sun, step());
  correct(1);
  kick(-step() / 2);
}

void PlanetMap::leaveMap() {
  kick(step() / 2);
  correct(-1);
  double total = sun.attraction;
  Vec3d moment{};
  for (Planet& planet : planets) {
    planet.state.velocity = sun.velocityFrom(planet.state);
    total += planet.attraction;
    moment += planet.attraction * planet.state.position;
  }
  const RelativeState ofSun = barycentre - RelativeState{(1 / total) * moment, recoil()};
  for (Planet& planet : planets) {
    planet.state.position += ofSun.position;
    planet.state.velocity += barycentre.velocity;
  }
  barycentre = ofSun;
}

// Its parts run forwards and then backwards, at half strength. So a sign of −1 undoes it exactly.
void PlanetMap::correct(double sign) {
  const std::span<const CorrectorStage> stages = correctorFor(planets.size());
  const std::size_t parts = 2 * stages.size();
  double drifted = 0;
  for (std::size_t i = 0; i < 2 * parts; ++i) {
    const std::size_t part = std::min(i, 2 * parts - 1 - i);
    const double side = part % 2 == 0 ? step() : -step();
    drift(side * stages[part / 2].drift - drifted, nullptr);
    drifted = side * stages[part / 2].drift;
    kick(sign / 2 * side * stages[part / 2].kick);
  }
  drift(-drifted, nullptr);
}

RelativeState PlanetMap::advance(Mergers& mergers) {
  const double h = step();
  kick(h);
  const std::vector<Planet> before = merges ? planets : std::vector<Planet>();
  drift(h, merges ? &mergers : nullptr);
  barycentre.position = addScaled(barycentre.position, h, barycentre.velocity);
  RelativeState jump;
  for (std::size_t i = 0; i < before.size(); ++i) {
    Planet& planet = planets[i];
    if (planet.mass == 0 ||
        !hitsSun(before[i].state, planet.state, sun.attraction, sun.radius + planet.radius, h))
      continue;
    const RelativeState own = absorbIntoSun(planet, mergers);
    jump = {jump.position + own.position, jump.velocity + own.velocity};
  }
  return jump;
}

void PlanetMap::dropAbsorbed() {
  std::erase_if(planets, [](const Planet& planet) { return planet.mass == 0; });
}

// At the places that the present accelerations lead to, times `lead`.
void PlanetMap::renewAccelerations(double lead) {
  const auto count = static_cast<int>(planets.size());
  for (int i = 0; i < count; ++i) {
    const Planet& planet = planets[i];
    const Vec3d place = pulls_[i].place =
        addScaled(planet.state.position, lead, pulls_[i].acceleration);
    Vec3d sum{};
    for (int j = 0; j < i; ++j) {
      const Vec3d d = pulls_[j].place - place;
      const Vec3d pull = farStrength(dot(d, d), std::max(planet.reach, planets[j].reach)) * d;
      sum += planets[j].attraction * pull;
      pulls_[j].acceleration -= planet.attraction * pull;
    }
    pulls_[i].acceleration = sum;
  }
}

// No corrector removes the error of second order in the masses, which is step² / 24 times
// Σ m (a² + w·Φ·w). Here a is the planets' pull, w the shift and Φ the sun's tide. So the kick
// subtracts it. The first term takes a second pass over the pairs, as in Wisdom, Holman and Touma
// (1996). The other would turn an inner planet's perihelion.
void PlanetMap::kick(double h) {
  const auto count = static_cast<int>(planets.size());
  for (Planet& planet : planets) sun.addRelativity(planet.state, h / 2);
  pulls_.assign(count, {});
  renewAccelerations(0);
  if (planets.size() < smallestSwarm) renewAccelerations(step() * step() / 12);

  const Vec3d w = recoil();
  const double weight = sun.attraction * step() * step() / 24;
  Vec3d shift = w;
  for (int i = 0; i < count; ++i) {
    RelativeState& state = planets[i].state;
    const Vec3d q = addScaled(state.position, h / 2, w);
    const double inverse2 = 1 / dot(q, q);
    const double tide = weight * inverse2 * std::sqrt(inverse2);
    const double along = dot(q, w) * inverse2;
    shift -= (2 * tide * planets[i].attraction / sun.attraction) * addScaled(w, -3 * along, q);
    pulls_[i].acceleration +=
        tide * addScaled((-6 * along) * w, 15 * along * along - 3 * dot(w, w) * inverse2, q);
    state.velocity = addScaled(state.velocity, h, pulls_[i].acceleration);
  }
  // The mean of the recoils before and after keeps the kick symmetric in time.
  shift += 0.5 * (recoil() - w);
  for (Planet& planet : planets) {
    planet.state.position = addScaled(planet.state.position, h, shift);
    sun.addRelativity(planet.state, h / 2);
  }
}

void PlanetMap::drift(double h, Mergers* mergers) {
  if (h == 0) return;
  findNearPairs(h);
  if (!nearPairs_.empty()) driftNearPlanets(h, mergers);
  for (std::size_t i = 0; i < planets.size(); ++i) {
    if (nearPairs_.empty() || groupOf_[i] < 0)
      planets[i].state = KeplerOrbit(planets[i].state, sun.attraction).after(h);
  }
  for (const Planet& planet : planets) {
    if (!std::isfinite(planet.state.velocity.x)) throw Collision{planet.body};
  }
}

// Returns what that adds to the sun's state.
RelativeState PlanetMap::absorbIntoSun(Planet& planet, Mergers& mergers) {
  const RelativeState before{{}, -recoil()};
  const Globe merged =
      mergers.merge({before, sunMass, sun.radius}, {planet.state, planet.mass, planet.radius},
                    planet.body, gravitationalConstant / length(planet.state.position));
  sunMass = merged.mass;
  sun.attraction = gravitationalConstant * sunMass;
  sun.radius = merged.radius;
  planet.mass = planet.attraction = 0;
  for (Planet& other : planets) other.state.position -= merged.state.position;
  return merged.state - before;
}

// The present number is kept unless it is well off, since each change errs a little.
int PlanetMap::wantedHalvings() const {
  // The step over the time q / v in which a planet passes its pericentre.
  constexpr double tooLong = 1;
  constexpr double wellResolved = 0.25;
  constexpr double stepsOfWarning = 16;
  const double mu = sun.attraction;
  // No ellipse passes it faster than in L³ / 4μ², where L is the angular momentum.
  const double safe = halvings > 0 ? HUGE_VAL : 4 * mu * mu * dt / tooLong;
  double worst = 0;
  int fastest = 0;
  for (const Planet& planet : planets) {
    const Vec3d momentum = cross(planet.state.position, planet.state.velocity);
    const double momentum2 = dot(momentum, momentum);
    if (momentum2 * momentum2 * momentum2 > safe * safe) continue;
    const KeplerOrbit orbit(planet.state, mu);
    const double r = orbit.distance();
    if (r * r * r > mu * stepsOfWarning * stepsOfWarning * dt * dt) continue;
    const double q = std::max(orbit.pericentre(), sun.radius);
    const double own = std::abs(dt) * std::sqrt(std::max(2 * mu / q - orbit.binding(), 0.0)) / q;
    if (own > worst) fastest = planet.body;
    worst = std::max(worst, own);
  }
  if (halvings == 0 && worst <= tooLong) return 0;
  const int wanted = worst > wellResolved ? std::ilogb(std::min(worst, 1e9) / wellResolved) + 1 : 0;
  if (wanted > MappingMemory::mostHalvings) throw Collision{fastest};
  return std::ldexp(worst, -halvings) > tooLong || wanted < halvings - 1 || wanted == 0 ? wanted
                                                                                        : halvings;
}

Vec3d PlanetMap::appendPaths(std::vector<PlanetPath>& paths, double later) const {
  const Vec3d w = recoil();
  Vec3d indirect{};
  for (const Planet& planet : planets) {
    const Vec3d velocity = planet.state.velocity + w;
    const Vec3d position = planet.state.position + (step() / 2) * w + later * velocity;
    paths.push_back({{position, velocity},
                     planet.attraction,
                     planet.reach,
                     planet.reach + 1.1 * std::abs(step()) * length(velocity),
                     planet.radius});
    indirect += pullOfSun(position, planet.attraction);
  }
  return indirect;
}

void PlanetMap::aim(std::span<PlanetPath> paths, std::span<const PlanetPath> next) const {
  for (std::size_t i = 0; i < paths.size(); ++i) {
    RelativeState& state = paths[i].state;
    for (int pass = 0; pass < 2; ++pass) {
      const Vec3d reached = KeplerOrbit(state, sun.attraction).after(step()).position;
      state.velocity += (1 / step()) * (next[i].state.position - reached);
    }
  }
}

}  // namespace lockstep::planets
