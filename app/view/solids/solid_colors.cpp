#include "app/view/solids/solid_colors.hpp"

#include <glm/gtc/packing.hpp>

#include <algorithm>
#include <array>
#include <numeric>
#include <random>

#include "app/view/body_metadata.hpp"
#include "app/view/camera/coordinates.hpp"
#include "app/view/color/lot.hpp"
#include "sim/core/parallel.hpp"

namespace lockstep {
namespace {

constexpr std::array<glm::vec3, 5> solidPalette{{{0.2F, 0.52F, 0.72F},
                                                 {0.3F, 0.72F, 0.68F},
                                                 {0.95F, 0.8F, 0.48F},
                                                 {0.96F, 0.58F, 0.33F},
                                                 {0.88F, 0.35F, 0.32F}}};

constexpr glm::vec3 pointMass{1, 0.9F, 0.62F};

// Layers, as in a jar of sand, which show how a pile deforms.
glm::vec3 layerColor(float height) {
  const float place = glm::clamp(height, 0.0F, 0.999F) * (solidPalette.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return glm::mix(solidPalette.at(below), solidPalette.at(below + 1), glm::fract(place));
}

struct HeightRange {
  double lowest = HUGE_VAL;
  double highest = -HUGE_VAL;

  void include(double height) {
    lowest = std::min(lowest, height);
    highest = std::max(highest, height);
  }
};

bool wasAdded(const World& world, int body) {
  return world.bodies[body].system == addedSystem && !world.rigidBodies[body].shape.isPoint();
}

std::vector<std::uint32_t> startingColors(const World& world) {
  constexpr glm::vec3 neutral{0.56F, 0.58F, 0.63F};
  std::vector<bool> fixed(world.count());
  for (const KinematicBody& body : world.kinematicBodies) fixed[body.body] = true;
  const auto ownColor = [&](int i) { return world.material(world.rigidBodies[i].material).color; };

  HeightRange layers;
  int layered = 0;
  for (int i = 0; i < world.count(); ++i) {
    if (fixed[i] || ownColor(i) || world.rigidBodies[i].shape.isPoint() || wasAdded(world, i))
      continue;
    layers.include(world.bodies[i].position.z);
    ++layered;
  }
  const double depth = layers.highest - layers.lowest;

  std::minstd_rand engine(1);
  std::uniform_real_distribution<float> shade(0.86F, 1);
  const auto colorOf = [&](int i) -> glm::vec3 {
    if (world.rigidBodies[i].shape.isPoint()) return pointMass;
    if (const std::optional<Vec3d> own = ownColor(i))
      return (0.5F + shade(engine) / 2) * toGlm(*own);
    if (fixed[i]) return neutral;
    if (layered <= fewBodies) return solidPalette.at(i % solidPalette.size());
    // A single layer, such as a row of dominoes, is coloured by index instead of height.
    const double height = depth > world.rigidBodies[i].shape.innerRadius()
                              ? (world.bodies[i].position.z - layers.lowest) / depth
                              : static_cast<double>(i) / world.count();
    return shade(engine) * layerColor(static_cast<float>(height));
  };
  std::vector<std::uint32_t> colors(world.count());
  for (int i = 0; i < world.count(); ++i)
    colors[i] = glm::packUnorm4x8({colorOf(i), fixed[i] ? 0 : 1});
  return colors;
}

}  // namespace

SolidColors::SolidColors(const World& world, const DisplayMapping& mapping) {
  const std::vector<std::uint32_t> colors = startingColors(world);
  first_.reserve(colors.size());
  for (int i = 0; i < world.count(); ++i) {
    if (!wasAdded(world, i))
      first_.push_back({world.bodies[i].id, colors[i], world.rigidBodies[i].material});
  }
  std::ranges::sort(first_, {}, &Painted::id);

  // An earlier snapshot has the bodies that outlets have since taken.
  if (world.inlets.empty() && !world.outlets.empty()) grainsPerSweep_ = std::max(4, world.count());
  // A sweep is all that an inlet adds, or as much as makes a layer that shows well.
  const double layerVolume = 0.05 / std::pow(mapping.scale, 3);
  for (const Inlet& inlet : world.inlets) {
    const double radius = std::midpoint(inlet.grains.smallestRadius, inlet.grains.largestRadius);
    const double grains = std::min({inlet.count, inlet.rate * (inlet.until - inlet.start),
                                    layerVolume / Shape<double>::sphere(radius).volume()});
    grainsPerSweep_ = std::max({grainsPerSweep_, 4.0, grains});
  }
}

std::vector<std::uint32_t> SolidColors::of(const World& world) const {
  std::vector<std::uint32_t> colors(world.count());
  forEachStretch(world.count(), [&](int first, int end) {
    auto known = first_.begin();
    for (int i = first; i < end; ++i) {
      // Bodies keep their order, so the next one is usually the right one.
      const std::int64_t id = world.bodies[i].id;
      if (known == first_.end() || known->id != id)
        known = std::ranges::lower_bound(first_, id, {}, &Painted::id);
      if (known == first_.end() || known->id != id) {
        colors[i] = ofNewcomer(world, i);
        continue;
      }
      const int material = world.rigidBodies[i].material;
      const bool isRepainted = material != known->material && world.material(material).color;
      colors[i] = isRepainted ? ofNewcomer(world, i) : known->color;
      ++known;
    }
  });
  return colors;
}

// Grains go back and forth through the palette as they are poured. A thrown ball is white.
std::uint32_t SolidColors::ofNewcomer(const World& world, int body) const {
  if (world.rigidBodies[body].shape.isPoint()) return glm::packUnorm4x8({pointMass, 1});
  const std::int64_t id = world.bodies[body].id;
  const float shade = std::lerp(0.86F, 1.0F, lotOf(id));
  if (const std::optional<Vec3d> own = world.material(world.rigidBodies[body].material).color)
    return glm::packUnorm4x8({(0.5F + shade / 2) * toGlm(*own), 1});
  if (grainsPerSweep_ == 0 || wasAdded(world, body))
    return glm::packUnorm4x8({0.93F, 0.93F, 0.96F, 1});
  const double sweeps =
      (static_cast<double>(id) - static_cast<double>(first_.size())) / grainsPerSweep_;
  const auto height = static_cast<float>(std::abs(std::remainder(sweeps, 2)));
  return glm::packUnorm4x8({shade * layerColor(height), 1});
}

}  // namespace lockstep
