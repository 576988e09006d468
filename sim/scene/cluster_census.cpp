#include "sim/scene/cluster_census.hpp"

#include "sim/core/parallel.hpp"
#include "sim/core/softening.hpp"
#include "sim/device/kepler_drift.hpp"
#include "sim/scene/neighbour_tree.hpp"

namespace lockstep {
namespace {

// A star, or the centre of mass of a bound pair.
struct Member {
  RelativeState state;
  double mass;
  double potential;  // of the other members
  int stars;
};

// Sorts them by their distance, and returns the inner half of their mass.
std::span<const Member> innerHalfOf(std::vector<Member>& members, Vec3d center) {
  std::ranges::sort(members, {},
                    [&](const Member& each) { return length(each.state.position - center); });
  double missing = 0;
  for (const Member& member : members) missing += member.mass / 2;
  auto end = members.begin();
  while (end != members.end() && missing > 0) missing -= (end++)->mass;
  return {members.begin(), end};
}

class CensusTaker {
 public:
  CensusTaker(const World& world, std::span<const double> potentials,
              const PhysicsSettings& settings)
      : world_(world), potentials_(potentials), settings_(settings) {
    for (int body = 0; body < world.count(); ++body) {
      if (world.bodies[body].mass == 0) continue;
      bodies_.push_back(body);
      places_.push_back(world.bodies[body].position);
    }
  }

  ClusterCensus take() {
    constexpr std::size_t fewestStars = 20;
    if (bodies_.size() < fewestStars) return {};
    findCore();
    std::vector<Member> members = findMembers();
    const double kT = weighBoundStars(members);
    for (HardBinary& binary : census_.binaries) binary.hardness /= kT;
    std::erase_if(census_.binaries, [](const HardBinary& binary) {
      return !(binary.hardness > 1 && binary.hardness < HUGE_VAL);
    });
    std::ranges::stable_sort(census_.binaries, std::greater(), &HardBinary::hardness);
    return std::move(census_);
  }

 private:
  [[nodiscard]] const Body& star(int index) const { return world_.bodies[bodies_[index]]; }

  void findCore() {
    constexpr std::size_t neighbours = 6;
    const auto count = static_cast<int>(places_.size());
    const NeighbourTree tree(places_);
    std::vector<double> densities(count);
    nearest_.resize(count);
    forEachIndex(count, [&](int i) {
      const auto found = tree.nearestTo<neighbours>(i);
      nearest_[i] = found.front().point;
      for (std::size_t k = 0; k + 1 < neighbours; ++k) densities[i] += star(found[k].point).mass;
      const double radius2 = found.back().distance2;
      densities[i] = radius2 > 0 ? densities[i] / (radius2 * std::sqrt(radius2)) : 0;
    });
    const double total = std::accumulate(densities.begin(), densities.end(), 0.0);
    if (total == 0) return;
    for (int i = 0; i < count; ++i) census_.center += (densities[i] /= total) * places_[i];
    double weight = 0;
    double spread = 0;
    for (int i = 0; i < count; ++i) {
      const Vec3d d = places_[i] - census_.center;
      weight += densities[i] * densities[i];
      spread += densities[i] * densities[i] * dot(d, d);
    }
    census_.coreRadius = std::sqrt(spread / weight);
  }

  // It lists every bound pair among the binaries, with its binding energy as its hardness.
  std::vector<Member> findMembers() {
    const double constant = settings_.gravitationalConstant;
    std::vector<Member> members;
    for (int i = 0; i < std::ssize(bodies_); ++i) {
      const Body& own = star(i);
      const Body& other = star(nearest_[i]);
      const double mass = own.mass + other.mass;
      const RelativeState apart{other.position - own.position, other.velocity - own.velocity};
      const KeplerOrbit orbit(apart, constant * mass);
      if (nearest_[nearest_[i]] != i || !(orbit.binding() > 0) ||
          softeningOf(own, settings_) + softeningOf(other, settings_) > 0) {
        members.push_back({{own.position, own.velocity}, own.mass, potentials_[bodies_[i]], 1});
      } else if (i < nearest_[i]) {
        const double share = other.mass / mass;
        members.push_back({{addScaled(own.position, share, apart.position),
                            addScaled(own.velocity, share, apart.velocity)},
                           mass,
                           potentials_[bodies_[i]] + constant * other.mass / orbit.distance(),
                           2});
        census_.binaries.push_back({own.id, other.id, constant * mass / orbit.binding(),
                                    orbit.eccentricity(), own.mass * share * orbit.binding() / 2});
      }
    }
    return members;
  }

  // Returns their kT.
  double weighBoundStars(std::vector<Member>& members) {
    double innerMass = 0;
    Vec3d momentum{};
    for (const Member& member : innerHalfOf(members, census_.center)) {
      innerMass += member.mass;
      momentum += member.mass * member.state.velocity;
    }
    const auto speed2 = [&](const Member& member) {
      const Vec3d v = member.state.velocity - (1 / innerMass) * momentum;
      return dot(v, v);
    };
    std::erase_if(members,
                  [&](const Member& member) { return speed2(member) / 2 + member.potential >= 0; });
    if (members.empty()) return 0;
    double stars = 0;
    double twiceKinetic = 0;
    for (const Member& member : members) {
      stars += member.stars;
      census_.boundMass += member.mass;
      twiceKinetic += member.mass * speed2(member);
    }
    const double radius =
        length(innerHalfOf(members, census_.center).back().state.position - census_.center);
    census_.halfMassRadius = radius;
    census_.relaxationTime =
        0.138 * stars / std::max(std::log(0.11 * stars), 1.0) * radius *
        std::sqrt(radius / (settings_.gravitationalConstant * census_.boundMass));
    return twiceKinetic / (3 * static_cast<double>(members.size()));
  }

  const World& world_;
  std::span<const double> potentials_;
  const PhysicsSettings& settings_;
  // For each star.
  std::vector<int> bodies_;
  std::vector<Vec3d> places_;
  std::vector<int> nearest_;
  ClusterCensus census_;
};

}  // namespace

ClusterCensus clusterCensusOf(const World& world, std::span<const double> potentials,
                              const PhysicsSettings& settings) {
  return CensusTaker(world, potentials, settings).take();
}

}  // namespace lockstep
