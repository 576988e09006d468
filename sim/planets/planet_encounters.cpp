// The drift of the planets that come within each other's reach: see encounter.hpp.
#include <algorithm>
#include <numeric>

#include "sim/planets/planet_map.hpp"

namespace lockstep::planets {
namespace {

bool comeNear(const Planet& a, const Planet& b, double h) {
  const double reach = std::max(a.reach, b.reach);
  const RelativeState pair = a.state - b.state;
  // (x + y)² ≤ 2 (x² + y²) rules out most pairs with no division.
  if (dot(pair.position, pair.position) >
      2 * (reach * reach + h * h * dot(pair.velocity, pair.velocity)))
    return false;
  return closestApproach2(pair, h) < reach * reach;
}

// The heavier survives, or else the earlier.
void merge(Planet& first, Planet& second, double gravitationalConstant, Mergers& mergers) {
  Planet& survivor = first.mass >= second.mass ? first : second;
  Planet& other = first.mass >= second.mass ? second : first;
  const Globe merged = mergers.merge(
      {survivor.state, survivor.mass, survivor.radius}, {other.state, other.mass, other.radius},
      other.body, gravitationalConstant / length(other.state.position - survivor.state.position));
  const double reach = std::cbrt(merged.mass / survivor.mass) * survivor.reach;
  survivor = {merged.state,  gravitationalConstant * merged.mass, merged.mass,
              merged.radius, std::max(reach, 3 * merged.radius),  survivor.body};
  other.mass = other.attraction = 0;
  other.state = merged.state;
}

}  // namespace

void PlanetMap::findNearPairs(double h) {
  nearPairs_.clear();
  for (int i = 1; i < std::ssize(planets); ++i) {
    for (int j = 0; j < i; ++j) {
      if (comeNear(planets[j], planets[i], h)) nearPairs_.push_back({j, i});
    }
  }
}

// Each group of planets that near pairs connect takes its own inner steps.
void PlanetMap::driftNearPlanets(double h, Mergers* mergers) {
  groupOf_.assign(planets.size(), -1);
  const auto rootOf = [&](int planet) {
    if (groupOf_[planet] < 0) groupOf_[planet] = planet;
    while (groupOf_[planet] != planet) planet = groupOf_[planet] = groupOf_[groupOf_[planet]];
    return planet;
  };
  for (const auto [first, second] : nearPairs_) {
    const int root = rootOf(first);
    groupOf_[rootOf(second)] = root;
  }
  std::vector<int> members;
  for (int planet = 0; planet < std::ssize(planets); ++planet) {
    if (groupOf_[planet] < 0) continue;
    groupOf_[planet] = rootOf(planet);
    members.push_back(planet);
  }
  const auto group = [&](int planet) { return groupOf_[planet]; };
  std::ranges::stable_sort(members, {}, group);
  for (auto first = members.begin(); first != members.end();) {
    const auto end = std::ranges::upper_bound(first, members.end(), group(*first), {}, group);
    driftGroup({first, end}, h, mergers);
    first = end;
  }
}

void PlanetMap::driftGroup(std::span<const int> members, double h, Mergers* mergers) {
  const auto count = static_cast<int>(members.size());
  const auto member = [&](int i) -> Planet& { return planets[members[i]]; };
  std::vector<Pair> pairs;
  const auto listPairs = [&](double left) {
    pairs.clear();
    for (int i = 1; i < count; ++i) {
      for (int j = 0; j < i; ++j) {
        if (member(i).attraction > 0 && member(j).attraction > 0 &&
            comeNear(member(j), member(i), left))
          pairs.push_back({j, i});
      }
    }
  };
  std::vector<Extrapolated> bodies(count);
  const auto accelerate = [&](double /*time*/, double /*half*/) {
    for (Extrapolated& body : bodies) body.acceleration = pullOfSun(body.position, sun.attraction);
    for (const auto [j, i] : pairs) {
      const Vec3d d = bodies[j].position - bodies[i].position;
      const Vec3d pull = nearStrength(dot(d, d), std::max(member(i).reach, member(j).reach)) * d;
      bodies[i].acceleration += member(j).attraction * pull;
      bodies[j].acceleration -= member(i).attraction * pull;
    }
  };

  listPairs(h);
  for (double left = h; left != 0;) {
    double timeScale = HUGE_VAL;
    int fastest = 0;
    const auto offer = [&](double own, int i) {
      if (own < timeScale) fastest = i;
      timeScale = std::min(timeScale, own);
    };
    for (int i = 0; i < count; ++i) offer(timeScaleOf(member(i).state, sun.attraction), i);
    for (const auto [j, i] : pairs)
      offer(timeScaleOf(member(i).state - member(j).state,
                        member(i).attraction + member(j).attraction),
            i);
    const double inner = innerStepWithin(left, timeScale);

    const auto touching = std::ranges::find_if(pairs, [&](Pair pair) {
      const Planet& a = member(pair.first);
      const Planet& b = member(pair.second);
      return mergers != nullptr && touchWithin(a.state - b.state, a.radius + b.radius, inner);
    });
    if (touching != pairs.end()) {
      merge(member(touching->first), member(touching->second), gravitationalConstant, *mergers);
      listPairs(left);
      continue;
    }
    if (!(std::abs(left - inner) < std::abs(left))) throw Collision{member(fastest).body};
    for (int i = 0; i < count; ++i) bodies[i].state = member(i).state;
    extrapolate(bodies.data(), count, inner, accelerate);
    for (int i = 0; i < count; ++i) member(i).state = bodies[i].state;
    left -= inner;
  }
}

}  // namespace lockstep::planets
