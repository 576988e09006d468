#include "engine/load/physics_chooser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/load/integrator_choice.hpp"
#include "sim/core/errors.hpp"
#include "sim/core/softening.hpp"
#include "sim/scene/median.hpp"
#include "sim/scene/nature.hpp"
#include "sim/scene/suggestions.hpp"
#include "sim/step/single_precision.hpp"

namespace lockstep {
namespace {

constexpr std::string_view whyLeapfrog = "the others follow only point masses, with no added force";

// Of the lengths that bodies have by their type, or bring themselves.
std::optional<double> medianLength(const World& world, const Settings& settings) {
  std::vector<double> lengths;
  for (const Body& body : world.bodies) {
    const auto ofType = settings.typeSoftening.find(typeOf(body));
    const double length = ofType != settings.typeSoftening.end() ? ofType->second : body.softening;
    if (length >= 0) lengths.push_back(length);
  }
  return lengths.empty() ? std::nullopt : std::optional(medianOf(std::move(lengths)));
}

// A pair takes the larger of its two lengths, so one point alone is softened by all that it meets.
bool hasUnsoftenedPair(const World& world, const Settings& settings) {
  int points = 0;
  bool attracts = false;
  for (const Body& body : world.bodies) {
    if (softeningOf(body, settings) > 0) continue;
    ++points;
    attracts = attracts || body.mass > 0;
  }
  return points > 1 && attracts && settings.gravitationalConstant != 0;
}

double gramsPerMass(const Options& options) {
  return (options.scale.physical() ? options.scale : options.units).massGrams;
}

// The best that can run. Without one, it notes why leapfrog stays.
std::optional<IntegratorChoice> takeIntegrator(RunSpec& scene, bool close, Platforms& platforms) {
  const std::vector<IntegratorChoice> choices = integratorsFor(scene.world, scene.options, close);
  const bool wantsSingle =
      scene.options.isGiven("precision") && scene.options.settings.precision == Precision::float32;
  std::string obstacle;
  for (const IntegratorChoice& choice : choices) {
    Options options = scene.options;
    options.settings.integrator = choice.integrator;
    const std::string reason = wantsSingle
                                   ? fmt::format("{} computes in double", nameOf(choice.integrator))
                                   : reasonUnavailable(platforms, options, workloadOf(scene.world));
    if (obstacle.empty()) obstacle = reason;
    if (!reason.empty()) continue;
    scene.options = std::move(options);
    scene.options.markChosen("integrator", choice.reason);
    return choice;
  }
  if (choices.empty()) return std::nullopt;
  if (scene.options.settings.relativity || scene.options.settings.collisions == Collisions::merge)
    throw InputError(obstacle);
  scene.notes.push_back(
      fmt::format("took leapfrog, of order 2, in place of the {} integrator that these bodies "
                  "would get, since {}",
                  nameOf(choices.front().integrator), obstacle.substr(0, obstacle.find(';'))));
  return std::nullopt;
}

// Under any integrator, since it may be switched to hermite later.
void suitEtaToOrbits(RunSpec& scene) {
  const std::optional<double> eta = etaFor(scene.world);
  if (!eta || scene.options.isGiven("eta")) return;
  scene.options.settings.eta = *eta;
  scene.options.markChosen("eta", "errors add up on orbits that repeat");
}

class PhysicsChooser {
 public:
  PhysicsChooser(RunSpec& scene, bool sampled, Platforms& platforms)
      : scene_(scene),
        settings_(scene.options.settings),
        platforms_(platforms),
        massive_(scene.world.count() - workloadOf(scene.world).massless),
        brought_(medianLength(scene.world, settings_)),
        // A code that softens nothing was following real bodies.
        nature_(natureOf(scene.world, {settings_.gravitationalConstant, gramsPerMass(scene.options),
                                       sampled && brought_ != 0.0})) {}

  void choose() {
    if (!given("softening")) chooseSoftening();
    if (!given("own-softening") && !scene_.options.isOverridden("softening")) {
      settings_.ownSoftening = std::ranges::any_of(scene_.world.bodies, &Body::bringsSoftening);
    }
    suitSofteningToKernels();
    const bool close = hasCloseEncounters();
    if (!given("integrator")) chooseIntegrator(close);
    if (close) suitEtaToOrbits(scene_);
    if (!given("dt")) chooseStep();
    if (!given("precision")) choosePrecision(close);
    warnIfUnbound();
    noteUnusedRadii();
    tellChoices();
  }

 private:
  [[nodiscard]] bool given(std::string_view name) const { return scene_.options.isGiven(name); }

  [[nodiscard]] std::string reasonUnavailableWith(const Settings& settings) const {
    Options options = scene_.options;
    options.settings = settings;
    return reasonUnavailable(platforms_, options, workloadOf(scene_.world));
  }

  void chooseSoftening() {
    World& world = scene_.world;
    const double smoothness = nature_.smoothness;
    std::string why = fmt::format("as {}, since {}",
                                  smoothness == 0   ? "real bodies"
                                  : smoothness == 1 ? "samples of a smooth system"
                                                    : "part way from real bodies to samples",
                                  nature_.reason);
    if (brought_) {
      settings_.softening = *brought_;
      why = "the median of the bodies' own lengths";
    } else if (const auto lengths = suggestTypeSoftening(world, smoothness); !lengths.empty()) {
      giveLengths(world, lengths);
      settings_.softening = medianLength(world, settings_).value_or(0);
      why = fmt::format("the median of {}, {}", formatTypeLengths(lengths), why);
    } else {
      settings_.softening = suggestSoftening(world, smoothness);
    }
    scene_.options.markChosen("softening", why);
    choices_.push_back(fmt::format("softening {:.4g} ({})", settings_.softening, why));
  }

  // A kernel that was named may take only one length.
  void suitSofteningToKernels() {
    const std::string reason = reasonUnavailableWith(settings_);
    if (reason.empty()) return;
    Settings plain = settings_;
    if (!scene_.options.isOverridden("own-softening")) plain.ownSoftening = false;
    if (!scene_.options.isOverridden("type-softening")) plain.typeSoftening.clear();
    if (!reasonUnavailableWith(plain).empty()) return;
    settings_ = plain;
    scene_.notes.push_back(
        fmt::format("all bodies share the softening {:.4g}, since {}", plain.softening, reason));
  }

  // Whether the result hangs on how single pairs pass or circle each other.
  [[nodiscard]] bool hasCloseEncounters() const {
    // Among more samples than this, a few points are left to leapfrog's inner steps.
    constexpr int largeCrowd = 3000;
    constexpr double shareThatSmooths = 0.1;
    const World& world = scene_.world;
    const auto isPoint = [&](const Body& body) { return softeningOf(body, settings_) == 0; };
    if ((massive_ < largeCrowd || std::ranges::all_of(world.bodies, isPoint)) &&
        hasUnsoftenedPair(world, settings_))
      return true;
    if (!nature_.nearerToPoints() || massive_ == 0) return false;
    // Stated lengths near a sample's make a crowd smooth, whatever its bodies are.
    const bool smoothable =
        given("softening") ? massive_ >= largeCrowd : brought_ && massive_ >= smallestCrowd;
    if (!smoothable) return true;
    return settings_.softening < shareThatSmooths * suggestSoftening(world);
  }

  void chooseIntegrator(bool close) {
    const std::optional<IntegratorChoice> choice = takeIntegrator(scene_, close, platforms_);
    if (choice)
      choices_.push_back(
          fmt::format("the {} integrator (since {})", nameOf(choice->integrator), choice->reason));
  }

  void chooseStep() {
    const TimeStep step = suggestTimeStep(scene_.world, settings_);
    settings_.dt = step.dt;
    // Here dt is only the interval between results, which one fast passage must not set for good.
    // Each ends an inner step, so there are fewer if nothing counts them.
    constexpr auto counting = std::to_array<std::string_view>(
        {"every", "diagnostics", "cluster", "video", "at", "substeps", "frames", "escape-radius"});
    const bool areCounted =
        std::ranges::any_of(counting, [&](std::string_view name) { return given(name); });
    const double mostIntervals = areCounted ? 1e6 : 1e4;
    const double span =
        std::abs(scene_.options.until.value_or(scene_.world.time) - scene_.world.time);
    if (settings_.integrator == Integrator::adaptive && span > mostIntervals * step.dt)
      settings_.dt = roundedToOneDigit(span / mostIntervals);
    if (!given("step-tolerance")) settings_.stepTolerance = step.tolerance;
    scene_.options.markChosen("dt", "it resolves the fastest motion of the bodies");
    choices_.push_back(fmt::format("dt {}", settings_.dt));
  }

  void choosePrecision(bool close) {
    const bool points = close || hasUnsoftenedPair(scene_.world, settings_);
    // In a potential, bodies are far from the origin and cannot be given a frame of their own.
    const bool inField = !scene_.world.potentials.empty();
    if (!points && !inField && floatsResolve(scene_.world, settings_)) return;
    settings_.precision = Precision::float64;
    const std::string why = points    ? "for close encounters"
                            : inField ? "for orbits in a potential"
                                      : "for a clump that lies far out";
    scene_.options.markChosen("precision", why);
    if (!followsEncounters(settings_.integrator))
      choices_.push_back(fmt::format("double precision ({})", why));
  }

  // A table or a Tipsy file that states no units has G = 1, which may not be what was meant.
  void warnIfUnbound() {
    constexpr double plausibleRatio = 30;
    if (scene_.options.scale.physical() || !scene_.world.potentials.empty()) return;
    const double ratio = estimateVirialRatio(scene_.world, settings_.gravitationalConstant);
    if (ratio <= plausibleRatio) return;
    scene_.notes.push_back(fmt::format(
        "with G = {:.6g} the bodies will fly apart, since their virial ratio is {:.2g}; if that is "
        "not meant, give the --units or --G that they were made for",
        settings_.gravitationalConstant, ratio));
  }

  void noteUnusedRadii() {
    if (given("collisions") || std::ranges::none_of(scene_.world.bodies, &Body::hasRadius)) return;
    scene_.notes.emplace_back("its radii are not used, unless you give --collisions merge");
  }

  void tellChoices() {
    if (choices_.empty()) return;
    const UnitLabels labels = labelsOf(scene_.options.units);
    const std::string units =
        labels.length.empty()
            ? (settings_.gravitationalConstant == 1 ? "N-body units" : "unnamed units")
            : fmt::format("{}, {} and {}, with time in {}", labels.length, labels.mass,
                          labels.velocity, labels.time);
    std::string list = choices_.back();
    choices_.pop_back();
    if (!choices_.empty()) list = fmt::format("{} and {}", fmt::join(choices_, ", "), list);
    scene_.notes.push_back(fmt::format("chose {}, with G = {:.6g} in {}", list,
                                       settings_.gravitationalConstant, units));
  }

  RunSpec& scene_;
  Settings& settings_;
  Platforms& platforms_;
  int massive_;
  std::optional<double> brought_;  // the median of the lengths that came with the bodies
  Nature nature_;
  std::vector<std::string> choices_;
};

}  // namespace

void chooseMissingPhysics(RunSpec& scene, bool sampled, Platforms& platforms) {
  PhysicsChooser(scene, sampled, platforms).choose();
}

void suitStepsToNewPhysics(RunSpec& scene) {
  Options& options = scene.options;
  const World& world = scene.world;
  Settings& settings = options.settings;
  const Integrator before = settings.integrator;
  const bool takesLeapfrog = !sharesKicks(before) && !options.isOverridden("integrator");
  if (takesLeapfrog) settings.integrator = Integrator::leapfrog;
  // Solids and their gravity are computed in the world's own units and frame.
  const bool mixed = std::ranges::any_of(
      world.rigidBodies, [](const RigidBody& each) { return each.shape.isPoint(); });
  if ((takesLeapfrog || mixed) && !options.isOverridden("precision"))
    settings.precision = Precision::float64;
  const bool setsTolerance = options.isOverridden("dt") || options.isOverridden("step-tolerance");
  if (settings.stepTolerance == 0 && (takesLeapfrog || !setsTolerance)) {
    const TimeStep step = suggestTimeStep(world, settings);
    settings.stepTolerance = step.tolerance;
    if (takesLeapfrog && !options.isOverridden("dt"))
      settings.dt = std::copysign(std::min(step.dt, std::abs(settings.dt)), settings.dt);
  }
  if (!takesLeapfrog) return;
  options.markChosen("integrator", std::string(whyLeapfrog));
  scene.notes.push_back(
      fmt::format("took leapfrog, of order 2, with dt {}, since the {} integrator follows only "
                  "point masses, with no added force",
                  settings.dt, nameOf(before)));
}

void leaveLeapfrog(RunSpec& scene, Platforms& platforms) {
  if (scene.options.origins["integrator"].note == whyLeapfrog && !scene.world.isRigid())
    takeIntegrator(scene, true, platforms);
}

void guardBuiltInStep(RunSpec& scene, Platforms& platforms) {
  const Options& options = scene.options;
  constexpr auto physics = std::to_array<std::string_view>(
      {"G", "units", "softening", "type-softening", "integrator", "relativity"});
  const auto changed = [&](std::string_view name) {
    return options.isOverridden(name) || options.schedule.changes(name);
  };
  Settings& settings = scene.options.settings;
  const auto choose = [&](bool points) {
    if (const auto choice = takeIntegrator(scene, points, platforms))
      scene.notes.push_back(fmt::format("chose the {} integrator (since {})",
                                        nameOf(choice->integrator), choice->reason));
  };
  if (std::ranges::none_of(physics, changed)) {
    // Many asteroids or a long run are too much for a scene's own `adaptive`.
    if (settings.integrator == Integrator::adaptive &&
        integratorsFor(scene.world, options, true).front().integrator == Integrator::wisdomHolman)
      choose(true);
    return;
  }
  const bool points = hasUnsoftenedPair(scene.world, settings);
  if (!options.isGiven("integrator") && !options.isOverridden("dt")) choose(points);
  if (points) suitEtaToOrbits(scene);
  if (!options.isOverridden("dt")) {
    const TimeStep step = suggestTimeStep(scene.world, settings);
    if (!options.isOverridden("step-tolerance")) settings.stepTolerance = step.tolerance;
    if (sumsOwnForces(settings.integrator) && options.sourceOf("integrator") != Source::input)
      settings.dt = step.dt;
    if (settings.integrator == Integrator::block) settings.dt *= blockStepFactor;
  }
  if (!options.isOverridden("precision") && points) settings.precision = Precision::float64;
}

}  // namespace lockstep
