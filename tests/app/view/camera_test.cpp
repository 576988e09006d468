#include <numbers>

#include "app/view/camera/coordinates.hpp"
#include "app/view/camera/framing.hpp"
#include "sim/scene/particles/generators.hpp"
#include "tests/support/picture_fixture.hpp"

namespace lockstep::test {
namespace {

using Viewpoint = Photographing;

// Far from the origin, with ids that are not their places.
World distantPair() {
  World world;
  world.add({.mass = 1, .position = {1000, 0, 0}});
  world.add({.mass = 2, .position = {1010, 0, 0}, .velocity = {0, 3, 4}});
  world.bodies[0].id = 70;
  world.bodies[1].id = 50;
  world.names[1] = "comet";
  return world;
}

TEST_P(Viewpoint, TheOptionPlacesTheEyeInTheWorld) {
  Engine simulation = start(distantPair(), "G=0 camera=90,30,20,1002,1,-3");
  Viewer viewer(simulation);
  viewer.update(simulation);
  const Vec3d eye = viewer.sightThrough(middleOfPicture).eye;
  const Vec3d target = viewer.sightThrough(middleOfPicture).target;
  EXPECT_LT(length(target - Vec3d{1002, 1, -3}), 1e-4);
  EXPECT_LT(length(eye - Vec3d{1002, 1 + 10 * std::numbers::sqrt3, 7}), 1e-4);
}

TEST_P(Viewpoint, AMovedCameraIsReproducedFromItsText) {
  Engine simulation = start(distantPair(), "G=0");
  Viewer viewer(simulation);
  viewer.update(simulation);
  EXPECT_FALSE(viewer.viewSettings().camera);
  viewer.camera().orbit({2.3F, 0.1F});
  viewer.camera().pan({0.1F, 0.2F});
  viewer.camera().zoom(3);
  viewer.settleCamera();

  Engine again =
      start(distantPair(),
            "G=0 camera=" + optionNamed("camera").textIn({.viewSettings = viewer.viewSettings()}));
  Viewer other(again);
  other.update(again);
  EXPECT_LT(
      length(viewer.sightThrough(middleOfPicture).eye - other.sightThrough(middleOfPicture).eye),
      1e-3);
  EXPECT_LT(length(viewer.sightThrough(middleOfPicture).target -
                   other.sightThrough(middleOfPicture).target),
            1e-3);
}

TEST_P(Viewpoint, ItGlidesAlikeAtAnyFrameRateAndComesToRest) {
  Engine simulation = start(distantPair(), "G=0");
  std::vector<Vec3d> eyes;
  for (const int frames : {2, 20}) {
    Viewer viewer(simulation);
    viewer.update(simulation);
    const Vec3d before = viewer.sightThrough(middleOfPicture).eye;
    viewer.camera().zoom(5);
    for (int frame = 0; frame < frames; ++frame) viewer.animate(0.05 / frames);
    eyes.push_back(viewer.sightThrough(middleOfPicture).eye);
    EXPECT_GT(length(eyes.back() - before), 1);
    EXPECT_TRUE(viewer.moving());
    for (int frame = 0; frame < 60; ++frame) viewer.animate(1.0 / 60);
    EXPECT_FALSE(viewer.moving());
  }
  EXPECT_LT(length(eyes[0] - eyes[1]), 1e-3);
}

TEST_P(Viewpoint, TheTurntableKeepsItsPaceForHours) {
  Engine simulation = start(distantPair(), "G=0 camera=0,0,10,0,0,0 turntable=30");
  Viewer viewer(simulation);
  viewer.update(simulation);
  for (int frame = 0; frame < 10 * (3600 + 3); ++frame) viewer.animate(0.1);
  EXPECT_LT(length(viewer.sightThrough(middleOfPicture).eye - Vec3d{0, 10, 0}), 0.1);
}

TEST_P(Viewpoint, ItFollowsABodyByItsIdFromAScheduledStep) {
  Engine simulation = start(distantPair(), "G=0 dt=1 at=2:follow=Comet");
  Viewer viewer(simulation);
  for (int frame = 0; frame < 6; ++frame) {
    simulation.advanceFrame();
    viewer.update(simulation);
    viewer.settleCamera();
    const Vec3d body = simulation.currentWorld().bodies[1].position;
    EXPECT_EQ(length(viewer.sightThrough(middleOfPicture).target - body) < 1e-4, frame >= 2)
        << frame;
  }
  EXPECT_EQ(simulation.changeCount(), 0);
  EXPECT_EQ(failureOf([&] {
              viewer.change({"follow", "1"});
            }),
            "there is no body with id 1 to follow");
  EXPECT_EQ(viewer.viewSettings().follow.id, 50);
  EXPECT_THAT(failureOf([&] { start(distantPair(), "at=9:follow=0"); }), HasSubstr("id 0"));
  EXPECT_THAT(failureOf([&] { start(distantPair(), "follow=Earth"); }),
              HasSubstr("there are comet"));

  viewer.steer([](render::Camera& camera) { camera.zoom(1); });
  EXPECT_EQ(viewer.viewSettings().follow.id, 50);
  viewer.steer([](render::Camera& camera) { camera.pan({0.1F, 0}); });
  EXPECT_FALSE(viewer.viewSettings().follow.id);

  viewer.change({"follow", "COMET"});
  EXPECT_EQ(viewer.viewSettings().follow.id, 50);
  EXPECT_THAT(failureOf([&] { viewer.change({"follow", "Earth"}); }), HasSubstr("there are comet"));
  EXPECT_EQ(viewer.viewSettings().follow.id, 50);
}

TEST_P(Viewpoint, ItWaitsForABodyThatAnEditAdds) {
  const Layer user{{"backend", GetParam()},
                   {"bodies", "5"},
                   {"follow", "5"},
                   {"at", "1:add={ body = { mass = 0.01, position = [9, 0, 0] } }"}};
  Engine simulation(platforms(), loadScene("cube", user, platforms()));
  Viewer viewer(simulation);
  viewer.update(simulation);
  viewer.change({"exposure", "1"});
  simulation.advance(2);
  viewer.update(simulation);
  viewer.settleCamera();
  EXPECT_LT(length(viewer.sightThrough(middleOfPicture).target -
                   simulation.currentWorld().bodies.at(5).position),
            1e-4);
}

TEST_P(Viewpoint, AScheduledMoveTakesItsTimeAndARestartTakesItBack) {
  const std::string options =
      "G=0 camera=0,0,10,0,0,0 glide=4 at=0:camera=0,0,10,0,0,8 at=0:color=speed at=0:cut=x";
  Engine simulation = start(distantPair(), options);
  Viewer viewer(simulation);
  viewer.update(simulation);
  simulation.advanceFrame();
  viewer.update(simulation);
  for (const double height : {1.25, 4.0, 6.75, 8.0}) {
    for (int frame = 0; frame < 8; ++frame) viewer.animate(0.125);
    EXPECT_NEAR(viewer.sightThrough(middleOfPicture).target.z, height, 1e-3);
  }
  EXPECT_FALSE(viewer.moving());
  viewer.change({"cut", "y"});
  EXPECT_EQ(viewer.viewSettings().coloring, Quantity::speed);
  EXPECT_EQ(viewer.startingView().coloring, Quantity::none);

  Engine again = start(distantPair(), options);
  viewer.update(again);
  EXPECT_EQ(viewer.viewSettings().coloring, Quantity::none);
  EXPECT_EQ(viewer.viewSettings().cut, CutSide::y);
  EXPECT_EQ(optionNamed("camera").textIn({.viewSettings = viewer.viewSettings()}), "0,0,10,0,0,0");
}

TEST_P(Viewpoint, AClickInspectsTheBodyAsItNowIs) {
  const World world = distantPair();
  Engine simulation = start(world, "G=0 dt=0.5");
  Viewer viewer(simulation);
  viewer.update(simulation);
  const glm::vec2 pixel = pixelOf(viewer, displayed(world.bodies[1].position, frameWorld(world)));
  viewer.inspect(viewer.hitAt({pixel + 3.0F, usualSize}).body);
  simulation.advanceFrame();
  viewer.update(simulation);
  const Inspection seen = viewer.inspection().value_or(Inspection{});
  EXPECT_EQ(seen.name, "comet");
  EXPECT_EQ(seen.body.id, 50);
  EXPECT_EQ(seen.body.mass, 2);
  EXPECT_LT(length(seen.body.position - Vec3d{1010, 1.5, 2}), 1e-3);
  EXPECT_LT(length(seen.body.velocity - Vec3d{0, 3, 4}), 1e-5);
  viewer.inspect(viewer.hitAt({{1, 1}, usualSize}).body);
  EXPECT_FALSE(viewer.inspection());
}

TEST_P(Viewpoint, AClickPassesTheSideOfATurnedPlankAndStopsAtItsFace) {
  World world;
  world.add({.mass = 1, .position = {-2, 0, 0}}, {.shape = Shape<double>::sphere(1.5)});
  world.add({.mass = 1, .position = {1, 0, 0}},
            {.shape = Shape<double>::box({0.1, 1, 0.1}),
             .orientation = rotationBy(Vec3d{std::numbers::pi / 2, 0, 0})});
  Engine simulation = start(world, "G=0 camera=0,0,30,0,0,0");
  Viewer viewer(simulation);
  viewer.update(simulation);
  const auto idAt = [&](Vec3d point) {
    viewer.inspect(
        viewer.hitAt({pixelOf(viewer, displayed(point, frameWorld(world))), usualSize}).body);
    viewer.update(simulation);
    return viewer.inspection().value_or(Inspection{{.id = -1}}).body.id;
  };
  EXPECT_EQ(idAt({1, 0, 0.8}), 1);
  EXPECT_EQ(idAt({1, 0.8, 0}), 0);
  EXPECT_EQ(idAt({1, 2, 0}), -1);
}

TEST_P(Viewpoint, FrameAllFindsBodiesThatHaveLeftButNotOneStraggler) {
  World world = makePlummerSphere(3000, 1);
  for (Body& body : world.bodies) body.velocity = {500, 0, 0};
  world.bodies[7].velocity = {0, 1e6, 0};
  Engine simulation = start(world, "G=0 dt=1");
  Viewer viewer(simulation);
  const World later = advanced(simulation, 1);
  viewer.update(simulation);
  viewer.frameAll();
  const DisplayMapping mapping = frameWorld(world);
  int inView = 0;
  int inMiddle = 0;
  for (const Body& body : later.bodies) {
    const glm::vec2 off =
        glm::abs(pixelOf(viewer, displayed(body.position, mapping)) / glm::vec2(usualSize) - 0.5F);
    inView += std::max(off.x, off.y) < 0.5F ? 1 : 0;
    inMiddle += std::max(off.x, off.y) < 0.15F ? 1 : 0;
  }
  EXPECT_GT(inView, 2900);
  EXPECT_LT(inMiddle, 2800);
}

LOCKSTEP_DRAWN_ON_BOTH_BACKENDS(Viewpoint);

TEST(ViewOptions, BadValuesNameTheCause) {
  const auto failure = [](const char* option) {
    return failureOf([&] { optionsFrom(parse(option)); });
  };
  EXPECT_THAT(failure("camera=1,2,3,4"), HasSubstr("AZIMUTH,ELEVATION"));
  EXPECT_THAT(failure("camera=0,91"), HasSubstr("elevation from -90 to 90"));
  EXPECT_THAT(failure("camera=0,0,0"), HasSubstr("distance above 0"));
  EXPECT_THAT(failure("camera=0,nan"), HasSubstr("a number"));
  EXPECT_THAT(failure("color-range=2,1"), HasSubstr("rising"));
  EXPECT_THAT(failure("exposure=11"), HasSubstr("from -10 to 10"));
  EXPECT_THAT(failure("at=5:supersample=2"), HasSubstr("cannot change during a run"));
}

}  // namespace
}  // namespace lockstep::test
