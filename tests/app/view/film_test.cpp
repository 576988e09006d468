// Keyframes, slow motion, titles, the automatic camera, the split picture and the light theme.
#include "app/view/film/director.hpp"
#include "engine/io/scene/header.hpp"
#include "tests/support/picture_fixture.hpp"

namespace lockstep::test {
namespace {

Keyframes keyframesIn(std::string_view text) {
  return optionsFrom(readSceneHeader(parseToml(text)).options).viewSettings.keyframes;
}

constexpr std::string_view twoTurns = R"(base = "plummer"
[[keyframe]]
time = 1
camera = [0, 10, 2]
exposure = 1
title = "First: a = b"
[[keyframe]]
time = 5
camera = "720,30,8"
[[keyframe]]
time = 3
camera = "360,30,4"
exposure = 3
title = ""
)";

TEST(Keyframes, TheCameraPassesThroughEachWithoutAJerkOrAnOvershoot) {
  const Keyframes keyframes = keyframesIn(twoTurns);
  const auto at = [&](double time) {
    return cameraAt(time, keyframes, {}).value_or(render::Camera::Pose{});
  };
  EXPECT_EQ(at(-3), at(1));
  EXPECT_EQ(at(9), at(5));
  EXPECT_NEAR(glm::degrees(at(3).azimuth), 360, 1e-3);
  EXPECT_NEAR(at(3).distance, 4, 1e-5);
  EXPECT_NEAR(at(3).azimuth - at(2.99).azimuth, at(3.01).azimuth - at(3).azimuth, 1e-3);
  EXPECT_GT(at(3.01).azimuth - at(3).azimuth, 0.02);
  EXPECT_LE(glm::degrees(at(3.5).elevation), 30.0001);
}

TEST(Keyframes, NumbersGlideAndTheRestSwitch) {
  const Keyframes keyframes = keyframesIn(twoTurns);
  EXPECT_TRUE(optionsAt(0.5, keyframes).empty());
  const ViewSettings between = optionsFrom(optionsAt(2.5, keyframes)).viewSettings;
  EXPECT_EQ(between.exposure, 2.5);
  EXPECT_EQ(between.title, "First: a = b");
  EXPECT_EQ(optionsFrom(optionsAt(4, keyframes)).viewSettings.title, "");
}

TEST(Keyframes, AreSavedAndFollowTheUnits) {
  const SceneHeader header = readSceneHeader(parseToml(twoTurns));
  EXPECT_EQ(readSceneHeader(parseToml(formatSceneHeader(header))).options.texts(),
            header.options.texts());
  const Layer inKm =
      converted(header.options, parseUnitSystem("si"), parseUnitSystem("1e5,1000,100"));
  EXPECT_THAT(inKm.texts(),
              testing::Contains(testing::Pair("keyframe", "0.001:camera=0,10,0.002")));
  EXPECT_THAT(failureOf([] { keyframesIn("[[keyframe]]\ntime = 1\nkernel = \"tree\""); }),
              testing::AllOf(HasSubstr("line 3"),
                             HasSubstr("kernel is not one of the options of the picture")));
  EXPECT_THAT(failureOf([] { keyframesIn("[[keyframe]]\ncamera = \"1,2\""); }),
              HasSubstr("needs a time"));
}

class Filming : public Photographing {
 protected:
  // Two bodies that fly along x at speed 1, and attract nothing.
  Engine flying(const std::string& options) {
    World world;
    world.add({.position = {0, 0, 0}, .velocity = {1, 0, 0}});
    world.add({.position = {0, 1, 0}, .velocity = {1, 0, 0}});
    return start(world, "G=0 dt=0.1 " + options);
  }
  static double targetX(const Viewer& viewer) {
    return viewer.sightThrough(middleOfPicture).target.x;
  }
};

TEST_P(Filming, SlowMotionMovesTheBodiesEvenlyAndLeavesTheStepsAlone) {
  Engine engine = flying("follow=0 speed=0.3");
  Viewer viewer(engine);
  viewer.update(engine);
  for (int frame = 1; frame <= 10; ++frame) {
    engine.advance(viewer.beginFrame(1));
    viewer.update(engine);
    EXPECT_NEAR(targetX(viewer), 0.03 * frame, 1e-5);
  }
  EXPECT_EQ(engine.step(), 3);
}

TEST_P(Filming, KeyframesHoldWhileTheirTimeDoesAndAreNoPartOfTheStartingView) {
  Engine engine = flying(
      "keyframe=0.25:title=Late keyframe=0:camera=0,0,5,0,0,0 keyframe=1:camera=0,0,5,4,0,0");
  Viewer viewer(engine);
  const SavedRun start = engine.save();
  const Photo plain = photograph(engine, viewer);
  engine.advance(5);
  viewer.update(engine);
  EXPECT_NEAR(targetX(viewer), 2, 1e-4);
  EXPECT_EQ(viewer.viewSettings().title, "Late");
  EXPECT_EQ(viewer.startingView().title, "");
  const Photo untitled = photograph(viewer);
  viewer.settleCamera();
  EXPECT_GT(photograph(viewer).mean(), untitled.mean() + 0.05);
  engine.restore(start);
  viewer.update(engine);
  viewer.settleCamera();
  EXPECT_EQ(photograph(viewer), plain);
}

TEST_P(Filming, TheAutomaticCameraKeepsUpWithBodiesThatLeave) {
  Engine engine = flying("auto-camera=on dt=0.005");
  Viewer viewer(engine);
  for (int frame = 0; frame < 600; ++frame) {
    engine.advance(1);
    viewer.update(engine);
    viewer.animate(1.0 / 60);
  }
  EXPECT_NEAR(targetX(viewer), 3, 0.35);
}

TEST_P(Filming, TheRightHalfShowsTheRivalInTheColourOfItsDistance) {
  const auto brightestOnRight = [&](const std::string& versus) {
    Engine engine(
        platforms(),
        loadScene("pyramid", parse("scales=off backend=" + GetParam() + " versus=" + versus),
                  platforms()));
    Viewer viewer(engine);
    advanced(engine, 20);
    const Photo photo = photograph(engine, viewer, {402, 200});
    const Hit left = viewer.hitAt({{100, 80}, photo.size});
    EXPECT_TRUE(left.body.has_value());
    EXPECT_EQ(viewer.hitAt({{302, 80}, photo.size}).body, left.body);
    return photo.at({302, 80}).r;
  };
  // With one iteration the pyramid sags, and threads change no bit.
  EXPECT_GT(brightestOnRight("iterations=1,reserve-iterations=0"),
            brightestOnRight("threads=1") + 40);
}

TEST_P(Filming, TheLightThemeHasAWhiteSky) {
  Engine engine = flying("theme=light");
  Viewer viewer(engine);
  EXPECT_GT(photograph(engine, viewer).mean(), 235);
}

TEST_P(Filming, TheLightThemePutsSolidsOnAPaleStage) {
  const auto brightness = [&](const std::string& theme) {
    Engine engine(
        platforms(),
        loadScene("cradle", parse("backend=" + GetParam() + " theme=" + theme), platforms()));
    Viewer viewer(engine);
    return photograph(engine, viewer).mean();
  };
  EXPECT_LT(brightness("dark"), 100);
  EXPECT_GT(brightness("light"), 180);
}

LOCKSTEP_DRAWN_ON_BOTH_BACKENDS(Filming);

}  // namespace
}  // namespace lockstep::test
