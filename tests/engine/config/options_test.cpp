// Every option means the same however it is given. tests/python has the keywords.
#include <fmt/core.h>

#include "engine/library/access.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::test {
namespace {

class EveryOption : public InScratchFolder {
 protected:
  // Valid on the CPU, and not the option's default.
  static std::string anotherValue(const Option& option) {
    static const std::map<std::string_view, std::string> special{{"backend", "cpu"},
                                                                 {"kernel", "serial"},
                                                                 {"solver", "jor"},
                                                                 {"transfer", "copy"},
                                                                 {"sync", "auto"},
                                                                 {"reduce", "auto"},
                                                                 {"units", "pc"},
                                                                 {"input-units", "si"},
                                                                 {"camera", "10,20,3"},
                                                                 {"color-range", "1,2"},
                                                                 {"follow", "3"},
                                                                 {"size", "64x48"},
                                                                 {"capture-size", "64x48"},
                                                                 {"versus", "theta=0.25"},
                                                                 {"keyframe", "1:exposure=2"},
                                                                 {"at", "3:theta=0.25"},
                                                                 {"type-softening", "stars=0.25"}};
    if (const auto found = special.find(option.name); found != special.end()) return found->second;
    const ValueType& type = option.type;
    const std::string usual = option.textIn({});
    if (!type.extensions.empty())
      return "file" + std::string(type.extensions.substr(0, type.extensions.find(',')));
    if (!type.values.empty())
      return std::string(type.values[type.values[1].name == usual ? 0 : 1].name);
    if (type.parse == parser::onOff) return usual == "on" ? "off" : "on";
    return type.parse == parser::whole ? "7" : "0.25";
  }

  // The value of every option, since one may bear on others.
  static std::vector<std::pair<std::string, std::string>> allOf(const Options& options) {
    return layerOf(options).texts();
  }

  Options load(const std::string& input, const Layer& user) {
    return loadScene(input, user, platforms_).options;
  }

  Platforms platforms_;
};

TEST_F(EveryOption, MeansTheSameAsAFlagASceneKeyASettingAndALiveChange) {
  // It states all that loading would choose, since a live change chooses nothing anew.
  const std::string own =
      "[options]\nbackend = 'cpu'\ndt = 0.01\nsoftening = 0.1\nown-softening = false\nintegrator = "
      "'leapfrog'\nprecision = 'single'\n";
  write("own.toml", own + "[[system]]\nscene = 'cube'\nbodies = 20\n");
  write("planet.toml", R"(
    options = { units = "au-year", dt = 0.01, softening = 0, own-softening = false, integrator = "adaptive", precision = "double" }
    body = [{ mass = 1, position = [0, 0, 0], radius = 0.01 }, { mass = 0, orbit = { a = 1 } }])");
  for (const Option& option : optionTable()) {
    // It is only for tables, and table_forms_test.cpp has it.
    if (option.name == "columns") continue;
    const std::string name(option.name);
    const std::string input =
        name == "relativity" || name == "collisions" ? "planet.toml" : "own.toml";
    const std::string value = anotherValue(option);
    SCOPED_TRACE(fmt::format("{} = {}", name, value));
    const Options byFlag = load(input, {{name, value}});
    EXPECT_THAT(allOf(byFlag),
                testing::Contains(std::pair(name, Layer{{name, value}}.texts().at(0).second)));

    write("key.toml", fmt::format("base = '{}'\n[options]\n{} = '{}'\n", input, name, value));
    EXPECT_EQ(allOf(load("key.toml", {})), allOf(byFlag));

    const SettingValue typed = name == "at" ? SettingValue(value) : settingValueOf({name, value});
    EXPECT_EQ(allOf(load(input, layerFrom({{name, typed}}))), allOf(byFlag));

    if (option.effect == Effect::restart || option.effect == Effect::launch) continue;
    Simulation simulation(input);
    simulation.set({{name, typed}});
    EXPECT_EQ(allOf(SimulationAccess::readoutOf(simulation).options()), allOf(byFlag));
  }
}

TEST_F(EveryOption, IsAFlagOfTheProgram) {
  const std::string help = shell("$L run --help").out;
  for (const Option& option : optionTable())
    EXPECT_THAT(help, HasSubstr(fmt::format("--{} ", option.name)));
}

TEST(Layers, TheOrderWithinOneHasNoEffect) {
  const Options one =
      optionsFrom(parse("dt=1Myr step-tolerance=2 units=gadget G=5 softening=1 own-softening=on"));
  const Options other =
      optionsFrom(parse("own-softening=on softening=1 G=5 units=gadget step-tolerance=2 dt=1Myr"));
  EXPECT_EQ(layerOf(one).texts(), layerOf(other).texts());
  EXPECT_EQ(one.settings.stepTolerance, 2);
  EXPECT_EQ(one.settings.gravitationalConstant, 5);
  EXPECT_TRUE(one.settings.ownSoftening);
}

TEST(Layers, AnUpperOneResetsWhatGoesWithItsOptions) {
  const Options options =
      optionsFrom(parse("dt=2 softening=3 until=9"),
                  optionsFrom(parse("step-tolerance=1 own-softening=on steps=4")));
  EXPECT_EQ(options.settings.stepTolerance, 0);
  EXPECT_FALSE(options.settings.ownSoftening);
  EXPECT_FALSE(options.steps);
}

}  // namespace
}  // namespace lockstep::test
