#include "tests/support/live_actions.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "app/session/outputs/setup.hpp"
#include "sim/scene/random.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::test {
namespace {

using Words = std::vector<std::string>;

// For the options that have no list of their own. No step has a reason to fail under these.
Words valuesToTry(std::string_view option) {
  const std::map<std::string_view, Words> values{
      {"threads", {"0", "1", "2", "3"}},
      {"streams", {"1", "2", "3", "8", "32"}},
      {"substeps", {"1", "2", "3", "8"}},
      {"iterations", {"1", "7", "20"}},
      {"reserve-iterations", {"0", "9"}},
      {"tol", {"0", "1e-6", "0.1"}},
      {"relaxation", {"0.3", "1"}},
      {"check-every", {"1", "5", "1000"}},
      {"abs-tol", {"0", "0", "1e-6"}},
      {"rel-tol", {"0", "0", "1e-3"}},
      {"bodies", {"0", "1", "2", "31", "33", "64", "255", "257"}},
      {"seed", {"0", "1", "77"}},
      {"dt", {"1e-4", "0.001", "0.002", "-0.001"}},
      {"step-tolerance", {"0", "0.01", "1"}},
      {"eta", {"0.005", "0.02", "0.1"}},
      {"escape-radius", {"0", "0", "3"}},
      // A conversion to units of another size would make the values of dt and G here absurd.
      {"units", {"nbody"}},
      {"G", {"0", "1e-4", "1"}},
      // With none, the cold bodies of `collapse` meet head on, and that step is refused.
      {"softening", {"0.003", "0.01", "0.1", "1"}},
      {"type-softening", {"none", "none", "halo=0.2,disk=0.05"}},
      {"theta", {"0", "0.3", "0.6", "1"}},
      {"color-range", {"auto", "0,1", "1e-9,1e9"}},
      {"exposure", {"-10", "0", "3"}},
      {"cut-depth", {"0", "0.5", "1"}},
      {"camera", {"auto", "30,20", "0,-90,0.001", "200,90,1e4,1,2,3"}},
      {"turntable", {"0", "-40"}},
      {"follow", {"none", "0", "30", "Earth"}},
      {"glide", {"0", "2"}},
      {"versus", {"none", "none", "none", "precision=double", "kernel=tree,theta=1", "solver=jor"}},
      {"cell-level", {"auto", "1", "7", "40"}},
      {"speed", {"1", "0.1", "4"}},
      {"title", {"", "A title"}},
      {"keyframe", {"none", "0:camera=0,0\n1:camera=90,40,9", "0.01:color=speed\n0.02:cut=x"}},
  };
  if (!values.contains(option))
    throw std::logic_error(fmt::format("the live actions need values to try for {}", option));
  return values.at(option);
}

Words valuesOf(const Option& option, Platforms& platforms, const Platform& platform) {
  Words names;
  const auto add = [&](std::span<const Variant> variants) {
    for (const Variant& variant : variants) names.emplace_back(variant.name);
  };
  add(option.type.values);
  if (option.name == "backend") names.insert(names.end(), 4, std::string(platform.name()));
  if (option.type.axis) {
    names.emplace_back(automatic);
    for (const Platform* each : platforms.all(0)) add(each->variants(*option.type.axis));
    for (int again = 0; again < 2; ++again) add(platform.variants(*option.type.axis));
  }
  if (option.placeholder == "on|off" || option.placeholder.empty()) return {"on", "off"};
  return names.empty() ? valuesToTry(option.name) : names;
}

template <class Item>
Item oneOf(const std::vector<Item>& items, Random& random) {
  return items.at(random.bits() % items.size());
}

// None of them puts a body where a step has a reason to fail.
LiveAction editOrRewinding(Random& random) {
  const std::string body = fmt::format("body = {}", random.bits() % 35);
  const std::string point = vectorText(0.3 * random.normalVector() + Vec3d{0, 0, 1});
  const auto edit = [](const char* verb, const std::string& keys) {
    return LiveAction{verb, keys, command::Edit{verb, "{ " + keys + " }"}};
  };
  const auto thing = Thing(random.bits() % things.size());
  const Addition addition{
      thing, 4.0 * random.direction() + Vec3d{0, 0, 5}, 0.1 * random.normalVector(), {}, 3};
  const auto back = -static_cast<std::int64_t>(random.bits() % 20);
  return oneOf<LiveAction>(
      {edit("remove", body),
       edit("hold", body + ", position = " + point),
       edit("release", ""),
       edit("stir", "radius = 1, velocity = [0.1, 0, 0.1], position = " + point),
       edit("copy", body + ", position = " + vectorText(addition.position)),
       edit("change", body + ", velocity = [0, 0.1, 0]"),
       edit("change", fmt::format("friction = {}, gravity = [0, 1, -9]", random.uniform(0, 1))),
       edit("remove", fmt::format("wall = {}", random.bits() % 6)),
       {"place", std::string(things.at(static_cast<std::size_t>(thing)).name),
        command::Place{addition}},
       {"rewind", std::to_string(back), command::Rewind{back, true}},
       {"undo", "", command::Undo{}},
       {"redo", "", command::Redo{}}},
      random);
}

}  // namespace

LiveActions::LiveActions(Platforms& platforms, const Platform& platform) {
  for (const Option& option : optionTable()) {
    if (option.effect == Effect::launch || option.effect == Effect::capture) continue;
    const std::string name(option.name);
    values_[name] = valuesOf(option, platforms, platform);
    const bool central = option.type.axis || name == "backend" || name == "precision" ||
                         name == "transfer" || name == "streams" || name == "block-size";
    options_.insert(options_.end(), central ? 5 : 1, name);
  }

  std::string folder = std::filesystem::temp_directory_path() / "lockstep-scenes-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) throw std::runtime_error("cannot make " + folder);
  folder_ = folder;
  const auto keep = [&](const Words& scenes, const std::string& options) {
    for (const std::string& scene : scenes) {
      writeSceneFile(fileOf(scene), {scene, parse("substeps=2 iterations=10 " + options)});
      scenes_.push_back(scene);
    }
  };
  keep({"galaxies", "plummer", "cube", "collapse", "disk", "planets"}, "bodies=100");
  keep({"pile", "avalanche", "hourglass", "drum", "rubble"}, "bodies=40");
  keep({"solar", "figure8", "cradle", "billiards"}, "");
}

LiveActions::~LiveActions() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string LiveActions::fileOf(std::string_view scene) const {
  return folder_ / fmt::format("{}.toml", scene);
}

LiveAction LiveActions::draw(std::uint64_t seed) const {
  Random random(seed);
  const bool paused = random.bits() % 2 == 0;
  const std::uint64_t percent = random.bits() % 100;
  if (percent < 5) {
    const std::string scene = percent == 0 && paused ? "missing" : oneOf(scenes_, random);
    return {"open", scene, command::Open{fileOf(scene), random.bits() % 4 != 0}, paused};
  }
  if (percent < 7) return {"restart", "", command::Restart{}, paused};
  if (percent < 8) return {"turn", "", command::TurnOver{}, paused};
  if (percent < 11) {
    return {"throw", "", command::ThrowBall{2.0 * random.direction(), 0.1 * random.normalVector()},
            paused};
  }
  if (percent < 16) {
    const std::vector<int> sides{1, 2, 17, 64, 121, 200, 321};
    const PictureSize size{oneOf(sides, random), oneOf(sides, random)};
    return {"resize", fmt::format("{}x{}", size.width, size.height), size, paused};
  }
  if (percent < 22) {
    const std::string option = oneOf(Words{"kernel", "sync", "solver"}, random);
    return {"cycle", option, command::Cycle{option, random.bits() % 2 == 0 ? 1 : -1}, paused};
  }
  if (percent >= 85) {
    LiveAction action = editOrRewinding(random);
    action.whilePaused = paused;
    return action;
  }
  const std::string option = oneOf(options_, random);
  const std::string value =
      oneOf(percent < 27 ? Words{"", "bogus", "nan", "1e999", "1,,"} : values_.at(option), random);
  if (optionNamed(option).effect == Effect::view)
    return {option, value, ViewChange{option, value}, paused};
  return {option, value, command::Change{option, value}, paused};
}

}  // namespace lockstep::test
