#include "app/control/scene_options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/control/option_layers.hpp"
#include "app/control/option_values.hpp"
#include "app/io/gadget.hpp"
#include "sim/core/errors.hpp"
#include "sim/core/softening.hpp"
#include "sim/scene/median.hpp"
#include "sim/scene/suggestions.hpp"

namespace lockstep {
namespace {

// Why the options, or a change that they schedule, cannot run. Empty if they can.
std::string obstacleTo(const Options& options, const Workload& workload, Platforms& platforms) {
  return obstacleOnSchedule(platforms, options,
                            [&](const Options& each) { makePlan(platforms, each, workload); });
}

bool dependsOnMachine(const Assignment& option) {
  return optionNamed(option.name).axis || option.name == "backend" || option.name == "block-size" ||
         option.name == "threads";
}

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

// As the option spells it.
std::string typeName(int type) {
  const std::string entry = formatTypeLengths({{type, 0}});
  return entry.substr(0, entry.find('='));
}

class PhysicsChooser {
 public:
  PhysicsChooser(Scene& scene, const Assignments& own, const Assignments& user,
                 Platforms& platforms)
      : scene_(scene),
        settings_(scene.options.settings),
        own_(own),
        user_(user),
        platforms_(platforms) {}

  void choose() {
    if (!given("softening")) chooseSoftening();
    if (!given("own-softening") && !assigns(user_, "softening")) {
      settings_.ownSoftening = std::ranges::any_of(
          scene_.world.bodies, [](const Body& body) { return body.softening >= 0; });
    }
    suitSofteningToKernels();
    if (!given("integrator") && !given("dt")) chooseIntegrator();
    if (!given("dt")) {
      settings_.dt = suggestTimeStep(scene_.world, settings_);
      choices_.push_back(fmt::format("dt {}", settings_.dt));
    }
    warnIfUnbound();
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

 private:
  [[nodiscard]] bool given(std::string_view name) const {
    return assigns(own_, name) || assigns(user_, name);
  }

  [[nodiscard]] std::string obstacleWith(const Settings& settings) const {
    Options options = scene_.options;
    options.settings = settings;
    return obstacleTo(options, workloadOf(scene_.world), platforms_);
  }

  // Tables and most binary files do not say what their units are.
  void warnIfUnbound() {
    constexpr double plausibleRatio = 30;
    const double ratio = estimateVirialRatio(scene_.world, settings_.gravitationalConstant);
    if (ratio <= plausibleRatio) return;
    scene_.notes.push_back(fmt::format(
        "with G = {:.6g} the bodies will fly apart, since their virial ratio is {:.2g}; if that is "
        "not meant, give the --units or --G that they were made for",
        settings_.gravitationalConstant, ratio));
  }

  void chooseSoftening() {
    // The adaptive integrator follows close passes, and is quick enough for a small cluster.
    constexpr int largestUnsoftened = 1000;
    World& world = scene_.world;
    std::string source;
    if (const std::optional<double> median = medianLength(world, settings_)) {
      settings_.softening = *median;
      source = " (the median of the bodies' own lengths)";
    } else if (settings_.integrator == Integrator::adaptive && world.count() <= largestUnsoftened) {
      settings_.softening = 0;
    } else if (const auto lengths = suggestTypeSoftening(world); !lengths.empty()) {
      giveLengths(world, lengths);
      settings_.softening = medianLength(world, settings_).value_or(0);
      source = fmt::format(" (the median of {})", formatTypeLengths(lengths));
    } else {
      settings_.softening = suggestSoftening(world);
    }
    choices_.push_back(fmt::format("softening {:.4g}{}", settings_.softening, source));
  }

  // A kernel that was named may take only one length.
  void suitSofteningToKernels() {
    const std::string obstacle = obstacleWith(settings_);
    if (obstacle.empty()) return;
    Settings plain = settings_;
    if (!assigns(user_, "own-softening")) plain.ownSoftening = false;
    if (!assigns(user_, "type-softening")) plain.typeSoftening.clear();
    if (!obstacleWith(plain).empty()) return;
    settings_ = plain;
    scene_.notes.push_back(
        fmt::format("all bodies share the softening {:.4g}, since {}", plain.softening, obstacle));
  }

  // No fixed step is right for the close passes of unsoftened points.
  void chooseIntegrator() {
    constexpr int mostPairs = 100000;
    const bool wantsSingle = given("precision") && settings_.precision == Precision::float32;
    const auto softened = [&](const Body& body) { return softeningOf(body, settings_) > 0; };
    const std::int64_t massive = scene_.world.count() - workloadOf(scene_.world).massless;
    const bool small = massive < smallestCrowd && massive * scene_.world.count() <= mostPairs;
    if (!small || wantsSingle || settings_.kernel != automatic ||
        std::ranges::any_of(scene_.world.bodies, softened))
      return;
    Settings adaptive = settings_;
    adaptive.integrator = Integrator::adaptive;
    if (!obstacleWith(adaptive).empty()) return;
    settings_ = adaptive;
    choices_.emplace_back("the adaptive integrator");
  }

  Scene& scene_;
  Settings& settings_;
  const Assignments& own_;
  const Assignments& user_;
  Platforms& platforms_;
  std::vector<std::string> choices_;
};

}  // namespace

void resumeOptions(Scene& scene, const Assignments& stored, const Assignments& user,
                   Platforms& platforms) {
  const Workload workload = workloadOf(scene.world);
  const auto withUser = [&](const Assignments& own) { return optionsOfRun(own, user); };
  scene.savedSettings = optionsFrom(stored).settings;
  scene.options = withUser(stored);
  if (obstacleTo(scene.options, workload, platforms).empty()) return;

  Assignments kept = stored;
  std::erase_if(kept, dependsOnMachine);
  scene.options = withUser(kept);
  // Then the fault is not with what was stored.
  if (!obstacleTo(scene.options, workload, platforms).empty()) return;
  for (const Assignment& option : stored) {
    if (!dependsOnMachine(option) || option.value == notUsed) continue;
    kept.push_back(option);
    const std::string obstacle = obstacleTo(withUser(kept), workload, platforms);
    if (obstacle.empty()) continue;
    kept.pop_back();
    scene.notes.push_back(fmt::format("took auto in place of the saved {} {}, since {}",
                                      option.name, option.value, obstacle));
  }
  scene.options = withUser(kept);
}

void noteAbsentTypes(Scene& scene) {
  std::map<int, double> unused = scene.options.settings.typeSoftening;
  if (unused.empty() || scene.world.bodies.empty()) return;
  const std::vector<std::uint64_t> counts = countByType(scene.world);
  std::vector<std::string> present;
  for (int type = 0; type < std::ssize(counts); ++type) {
    if (counts[type] == 0) continue;
    present.push_back(typeName(type));
    unused.erase(type);
  }
  if (unused.empty()) return;
  scene.notes.push_back(fmt::format("type-softening {} applies to no body; the types here are: {}",
                                    formatTypeLengths(unused), fmt::join(present, ", ")));
}

void chooseMissingPhysics(Scene& scene, const Assignments& own, const Assignments& user,
                          Platforms& platforms) {
  PhysicsChooser(scene, own, user, platforms).choose();
}

}  // namespace lockstep
