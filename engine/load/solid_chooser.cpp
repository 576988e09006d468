#include "engine/load/solid_chooser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "sim/core/softening.hpp"
#include "sim/scene/solids/self_gravity.hpp"
#include "sim/scene/suggestions.hpp"

namespace lockstep {
namespace {

// Most programs take rolling friction as a coefficient, so people will type one.
void noteLongLevers(RunSpec& scene) {
  const World& world = scene.world;
  double lever = 0;
  const auto include = [&](const Surface<double>& surface) {
    lever = std::max({lever, surface.rolling, surface.spinning});
  };
  for (const Material& material : world.materials) include(material.surface);
  for (const MaterialPair& pair : world.materialPairs) include(pair.surface);
  if (lever == 0) return;
  double largest = 0;
  forEachFreeRigidBody(world, [&](const Body&, const RigidBody& rigidBody) {
    largest = std::max(largest, rigidBody.shape.outerRadius());
  });
  for (const Inlet& inlet : world.inlets) largest = std::max(largest, inlet.grains.largestRadius);
  if (largest == 0 || lever <= largest) return;
  scene.notes.push_back(
      fmt::format("rolling and spinning friction are lengths, and {:.3g} exceeds the largest "
                  "radius, {:.3g}; if "
                  "it is a coefficient, multiply it by the grains' radius",
                  lever, largest));
}

// Of the bodies that can move.
double thinnestOf(const World& world) {
  double thinnest = HUGE_VAL;
  forEachFreeRigidBody(world, [&](const Body&, const RigidBody& rigidBody) {
    thinnest = std::min(thinnest, rigidBody.shape.innerRadius());
  });
  for (const Inlet& inlet : world.inlets) {
    for (int turn = 0; turn < std::ssize(inlet.grains.shapes); ++turn)
      thinnest =
          std::min(thinnest, inlet.grains.grain(turn, inlet.grains.smallestRadius).innerRadius());
  }
  return thinnest;
}

bool hasPointMasses(const World& world) {
  return std::ranges::any_of(world.rigidBodies,
                             [](const RigidBody& each) { return each.shape.isPoint(); });
}

// Beside a planet the grains of a pile would pass for a few points that plunge into each other.
// They come no nearer than their size, which is what a softening says.
TimeStep orbitStepOf(const World& world, Settings settings) {
  if (!hasPointMasses(world)) return suggestTimeStep(world, settings);
  World points{.bodies = world.bodies};
  for (int i = 0; i < points.count(); ++i) {
    Body& body = points.bodies[i];
    body.softening =
        std::max(softeningOf(body, settings), world.rigidBodies[i].shape.innerRadius());
  }
  settings.ownSoftening = true;
  settings.typeSoftening.clear();
  return suggestTimeStep(points, settings);
}

// Inner steps keep any dt right. This one seldom needs them, and shows the motion.
void chooseStep(const World& world, bool withTolerance, Settings& settings) {
  const double thinnest = thinnestOf(world);
  // A body falls 0.2% of its size in this long.
  double longest = 0.06 * std::sqrt(thinnest / length(world.field));
  if (settings.gravitationalConstant != 0 && world.count() > 1) {
    const TimeStep orbits = orbitStepOf(world, settings);
    longest = std::min(longest, orbits.dt);
    if (withTolerance) settings.stepTolerance = orbits.tolerance / 8;
  }
  if (std::isinf(longest))
    longest = std::min(settings.dt, thinnest / bulkOf(world, 0.5, &Body::velocity).radius);
  // Things of everyday size keep the everyday step.
  const double farLonger = hasPointMasses(world) && world.field == Vec3d{} ? 1 : 1e3;
  if (std::isnormal(longest) && (longest < settings.dt || longest > farLonger * settings.dt))
    settings.dt = roundedToOneDigit(std::pow(10, std::floor(std::log10(longest))));
}

// Mutual gravity is summed from positions in the run's precision.
bool liesFarOut(const World& world) {
  const Bulk bulk = bulkOf(world, 0.5);
  return length(bulk.center) > 1e3 * bulk.radius || bulk.radius > 1e4 * thinnestOf(world);
}

}  // namespace

void suitGravityToSolids(Options& options, const World& world) {
  if (options.sourceOf("G") != Source::chosen) return;
  options.settings.gravitationalConstant = gravitationalConstantForSolids(
      world, options.scale.physical() ? options.scale : options.units);
  options.markChosen("G", "solids attract each other only where that would move them");
}

void chooseMissingForSolids(RunSpec& scene) {
  const World& world = scene.world;
  if (!world.isRigid()) return;
  Options& options = scene.options;
  Settings& settings = options.settings;
  std::vector<std::string> choices;
  const bool hasPoints = hasPointMasses(world);
  if (hasPoints && !options.isGiven("own-softening") && !options.isOverridden("softening"))
    settings.ownSoftening =
        std::ranges::any_of(world.bodies, [](const Body& body) { return body.softening > 0; });

  if (hasPoints && options.sourceOf("G") == Source::chosen)
    choices.push_back(fmt::format("G = {:.6g} for all bodies", settings.gravitationalConstant));

  if (!options.isGiven("dt")) {
    const double usual = settings.dt;
    chooseStep(world, !options.isGiven("step-tolerance"), settings);
    options.markChosen("dt", "it suits the size and the motion of the bodies");
    if (settings.dt != usual) choices.push_back(fmt::format("dt {}", settings.dt));
  }

  // A light body between two loads feels their rounding, magnified by the ratio.
  const double ratio = massRatioOf(sceneDataOf(world));
  constexpr double mostInSingle = 3000;
  if (!options.isGiven("precision")) {
    std::string why;
    if (hasPoints) {
      why = "for point masses among solids";
    } else if (ratio > mostInSingle) {
      why = fmt::format("for masses {:.2g} times apart", ratio);
    } else if (settings.gravitationalConstant != 0 && world.count() > 1 && liesFarOut(world)) {
      why = "for the gravity of bodies that lie far out";
    }
    if (!why.empty()) {
      settings.precision = Precision::float64;
      options.markChosen("precision", why);
      choices.push_back(fmt::format("double precision ({})", why));
    }
  }

  // The iterations that carry a load through a light body grow with the root of the ratio.
  // A file's cap may have been copied from an easier scene, but the user's own is kept to.
  const bool capped =
      ratio > mostInSingle ? options.isOverridden("iterations") : options.isGiven("iterations");
  if (!capped && !options.isGiven("reserve-iterations"))
    settings.limits.reserveIterations = static_cast<int>(std::min(50 * std::sqrt(ratio), 1e7));

  if (!choices.empty()) scene.notes.push_back(fmt::format("chose {}", fmt::join(choices, " and ")));
  noteLongLevers(scene);
}

}  // namespace lockstep
