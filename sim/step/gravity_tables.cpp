#include "sim/step/gravity_tables.hpp"

#include <algorithm>

#include "sim/core/parallel.hpp"
#include "sim/core/softening.hpp"

namespace lockstep {
namespace {

constexpr int masslessFamily = 7;

// The largest softening of each family but the last.
std::vector<double> familyBounds(const std::vector<double>& softenings) {
  std::vector<double> lengths;
  std::unique_copy(softenings.begin(), softenings.end(), std::back_inserter(lengths));
  std::sort(lengths.begin(), lengths.end());
  lengths.erase(std::unique(lengths.begin(), lengths.end()), lengths.end());

  const std::size_t families = std::min<std::size_t>(lengths.size(), masslessFamily);
  std::vector<double> bounds;
  for (std::size_t family = 1; family < families; ++family)
    bounds.push_back(lengths[family * lengths.size() / families - 1]);
  return bounds;
}

}  // namespace

GravityTables gravityTablesOf(const SceneData& scene, const PhysicsSettings& settings) {
  const int count = scene.count();
  const std::vector<double>& masses = scene.masses;
  const auto [lightest, heaviest] = positiveRangeOf(count, [&](int body) { return masses[body]; });
  GravityTables tables{.largestMass = heaviest, .masslessCount = countWhere(count, [&](int body) {
                                                  return masses[body] == 0;
                                                })};
  tables.equalMasses = tables.masslessCount == 0 && lightest == heaviest;
  for (int body = 0; body < count && tables.masslessCount > 0; ++body) {
    if (masses[body] != 0) tables.massive.push_back(body);
  }

  const auto softening = [&](int body) {
    return softeningOf(scene.types[body], scene.ownSoftenings[body], settings);
  };
  tables.firstSoftening = softening(0);
  if (countWhere(count, [&](int body) { return softening(body) != tables.firstSoftening; }) > 0)
    tables.softenings = tabulate(count, softening);

  const std::vector<double> bounds = settings.softeningLaw == SofteningLaw::plummer
                                         ? familyBounds(tables.softenings)
                                         : std::vector<double>();
  if (bounds.empty() && tables.masslessCount == 0) return tables;
  tables.families = tabulate(count, [&](int body) {
    const auto bound = std::ranges::lower_bound(bounds, softening(body));
    return static_cast<std::uint8_t>(masses[body] == 0 ? masslessFamily : bound - bounds.begin());
  });
  return tables;
}

}  // namespace lockstep
