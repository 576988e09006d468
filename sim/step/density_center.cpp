#include "sim/step/density_center.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace lockstep {
namespace {

struct Moments {
  std::size_t members = 0;
  double weight = 0;
  Vec3d shift{};      // of the weighted mean, from the point that they were taken about
  double spread = 0;  // the root of the mean square distance from that point
};

// `kernel` gives a body's weight from its squared distance.
template <class Kernel>
Moments momentsAbout(Vec3d point, std::span<const Vec3d> places, std::span<const double> shares,
                     Kernel kernel) {
  Moments sums;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const Vec3d offset = places[i] - point;
    const double r2 = dot(offset, offset);
    const double weight = shares[i] * kernel(r2);
    if (!(weight > 0)) continue;
    ++sums.members;
    sums.weight += weight;
    sums.shift += weight * offset;
    sums.spread += weight * r2;
  }
  if (sums.members == 0) return sums;
  sums.shift = (1 / sums.weight) * sums.shift;
  sums.spread = std::sqrt(sums.spread / sums.weight);
  return sums;
}

}  // namespace

MassSample sampleByMass(std::span<const double> masses) {
  constexpr double mostPicks = 8192;
  const double total = std::accumulate(masses.begin(), masses.end(), 0.0);
  const auto count = static_cast<int>(masses.size());
  const double leastShare = count > mostPicks ? 1 / mostPicks : 0;
  MassSample sample;
  double gathered = 0;
  for (int body = 0; body < count; ++body) {
    const double share = masses[body] / total;
    if (!(share > 0)) continue;
    // A heavy body stands for itself, and a light one for the light ones since the last.
    if (share < leastShare && (gathered += share) < leastShare) continue;
    sample.bodies.push_back(body);
    sample.shares.push_back(share < leastShare ? std::exchange(gathered, 0) : share);
  }
  return sample;
}

// Shrinking spheres, as in Power et al. (2003), find the main clump. The last sphere holds too few
// bodies to be steady, so a smooth kernel of twice its size then settles the centre.
Vec3d densityCenter(std::span<const Vec3d> places, std::span<const double> shares) {
  constexpr double innerShare = 0.1;
  constexpr double shrinkage = 0.85;
  constexpr int mostSpheres = 200;
  constexpr int settlings = 6;
  const std::size_t fewest = std::min<std::size_t>(32, places.size() / 2 + 1);

  Vec3d center = momentsAbout({}, places, shares, [](double) { return 1; }).shift;
  double radius = HUGE_VAL;
  for (int sphere = 0; sphere < mostSpheres; ++sphere) {
    const Moments inside =
        momentsAbout(center, places, shares, [&](double r2) { return r2 <= radius * radius; });
    if (inside.members < fewest || inside.weight < innerShare) break;
    center += inside.shift;
    radius = std::min(shrinkage * radius, 2 * inside.spread);
  }
  for (int pass = 0; pass < settlings; ++pass) {
    center += momentsAbout(center, places, shares, [&](double r2) {
                const double falloff = 1 / (1 + r2 / (4 * radius * radius));
                return falloff * falloff;
              }).shift;
  }
  return center;
}

}  // namespace lockstep
