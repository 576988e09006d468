#include "app/view/color/appearance.hpp"

#include <glm/gtc/packing.hpp>

#include <algorithm>
#include <array>

#include "app/view/solids/solid_appearance.hpp"

namespace lockstep {
namespace {

constexpr std::array<Swatch, 3> differences{{{"as its twin", {0.35F, 0.55F, 1.0F}},
                                             {"barely apart", {1.0F, 0.85F, 0.3F}},
                                             {"far apart", {1.0F, 0.16F, 0.12F}}}};

}  // namespace

std::span<const Swatch> differenceSwatches() { return differences; }

render::Scenery sceneryOf(const World& world, const DisplayMapping& mapping) {
  return world.isOfSolids() ? SolidAppearance(world, mapping).sceneryOf(world, mapping)
                            : starScenery(world);
}

std::vector<std::uint32_t> differenceColors(const World& world, std::span<const double> distances,
                                            const DisplayMapping& mapping) {
  const auto& [same, barely, far] = differences;
  std::vector<std::uint32_t> colors;
  colors.reserve(distances.size());
  for (std::size_t i = 0; i < distances.size(); ++i) {
    // A logarithmic scale from 1e-7 of the view, which is a float's last digit, to 1e-3.
    const auto parted = static_cast<float>((std::log10(distances[i] * mapping.scale) + 7) / 4);
    const glm::vec3 color = distances[i] > 0
                                ? glm::mix(barely.color, far.color, glm::clamp(parted, 0.0F, 1.0F))
                                : same.color;
    colors.push_back(glm::packUnorm4x8({color, world.isRigid()    ? 1
                                               : distances[i] > 0 ? 0.5
                                                                  : 0.4}));
  }
  return colors;
}

}  // namespace lockstep
