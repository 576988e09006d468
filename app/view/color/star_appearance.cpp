#include <glm/gtc/packing.hpp>

#include <algorithm>
#include <array>
#include <cfloat>

#include "app/view/color/appearance.hpp"
#include "app/view/color/lot.hpp"
#include "sim/core/parallel.hpp"

namespace lockstep {
namespace {

// Two systems get two hues, and added ones a third, so that the eye can follow where each one's
// stars end up. Stars vary a little in colour and much in brightness, as real ones do.
glm::vec4 starColor(const Body& body, float warmth, float luck) {
  if (body.component == Component::dark) return {0.56F, 0.42F, 0.95F, 0.16F};
  if (body.component == Component::gas) return {1.0F, 0.45F, 0.6F, 0.42F};
  if (body.mass == 0) return {0.8F, 0.74F, 0.66F, 0.08F + 0.13F * luck};
  const float brightness = 0.3F + 0.1F * luck + 0.6F * std::pow(luck, 40.0F);
  if (body.component == Component::bulge)
    return {1.0F, 0.8F + 0.1F * warmth, 0.55F + 0.2F * warmth, brightness};
  const float age = warmth * warmth * warmth * warmth;
  if (body.system == addedSystem)
    return {glm::mix(glm::vec3(0.35F, 0.95F, 0.7F), glm::vec3(0.9F, 1.0F, 0.9F), age), brightness};
  const bool second = body.system % 2 == 1;
  const glm::vec3 young = second ? glm::vec3(1.0F, 0.52F, 0.3F) : glm::vec3(0.4F, 0.62F, 1.0F);
  const glm::vec3 old = second ? glm::vec3(1.0F, 0.85F, 0.7F) : glm::vec3(1.0F, 0.95F, 0.9F);
  return {glm::mix(young, old, age), brightness};
}

// The order is chosen to suit the Sun and its planets.
constexpr std::array<glm::vec3, 9> beaconPalette{{{1.0F, 0.84F, 0.5F},
                                                  {0.55F, 0.85F, 0.8F},
                                                  {1.0F, 0.62F, 0.72F},
                                                  {0.4F, 0.66F, 1.0F},
                                                  {1.0F, 0.5F, 0.34F},
                                                  {0.95F, 0.76F, 0.58F},
                                                  {0.9F, 0.88F, 0.55F},
                                                  {0.55F, 0.9F, 1.0F},
                                                  {0.62F, 0.56F, 1.0F}}};

// Beacons are the notable bodies, drawn individually. Their sizes grow slowly with mass, to cover
// ten decades.
std::vector<render::Beacon> beaconsOf(const World& world) {
  const std::vector<int> notable = notableBodies(world);
  double heaviest = DBL_MIN;
  for (const int body : notable) heaviest = std::max(heaviest, world.bodies[body].mass);
  const double largest =
      world.count() > fewBodies ? 2.2 : std::min(2.0, 5 / std::sqrt(world.count()));
  std::vector<render::Beacon> beacons;
  beacons.reserve(notable.size());
  for (const int body : notable) {
    const double size = largest * std::pow(world.bodies[body].mass / heaviest, 0.09);
    beacons.push_back({body, static_cast<float>(std::max(size, 0.55))});
  }
  return beacons;
}

}  // namespace

render::Scenery starScenery(const World& world) {
  render::Scenery scenery{.beacons = beaconsOf(world)};
  scenery.colors = tabulate(world.count(), [&](int i) {
    const Body& body = world.bodies[i];
    return glm::packUnorm4x8(starColor(body, lotOf(body.id, 1), lotOf(body.id, 2)));
  });
  // A beacon is drawn with its own glow, so it is made faint in the star field.
  for (std::size_t i = 0; const render::Beacon& beacon : scenery.beacons)
    scenery.colors[beacon.body] =
        glm::packUnorm4x8({beaconPalette.at(i++ % beaconPalette.size()), 0.02F});
  return scenery;
}

std::vector<Swatch> swatchesOf(const BodyMetadata& metadata, bool withDarkMatter) {
  std::vector<Swatch> swatches;
  if (metadata.count() <= fewBodies) return swatches;
  const auto offer = [&](StarKind kind, std::string_view name, const Body& example) {
    if (metadata.has(kind)) swatches.push_back({name, starColor(example, 0.5F, 0)});
  };
  offer(StarKind::first, "stars", {.mass = 1});
  offer(StarKind::second, "second system", {.mass = 1, .system = 1});
  offer(StarKind::added, "added", {.mass = 1, .system = addedSystem});
  offer(StarKind::bulge, "bulge", {.mass = 1, .component = Component::bulge});
  if (withDarkMatter) offer(StarKind::dark, "dark matter", {.component = Component::dark});
  offer(StarKind::gas, "gas", {.component = Component::gas});
  offer(StarKind::massless, "test particles", {.mass = 0});
  return swatches;
}

}  // namespace lockstep
