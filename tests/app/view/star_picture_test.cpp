#include <glm/gtc/color_space.hpp>

#include "sim/scene/particles/generators.hpp"
#include "tests/support/picture_fixture.hpp"

namespace lockstep::test {
namespace {

using Stars = Photographing;

// Along x at −1, 0 and 1, which are drawn at −0.8, 0 and 0.8. They rise in speed and fall in mass.
World rowOfThree(bool rigidBody, double unit = 1) {
  World world;
  for (const double x : {-1.0, 0.0, 1.0}) {
    const Body body{
        .mass = unit * std::pow(10, -x), .position = {x, 0, 0}, .velocity = {0, 1 + x, 0}};
    rigidBody ? world.add(body, {.shape = Shape<double>::sphere(0.1)}) : world.add(body);
  }
  return world;
}

TEST_P(Stars, ExposureSuitsAnyCountZoomAndSize) {
  const auto means = [&](int bodies, glm::ivec2 size, const std::string& viewSettings) {
    Engine simulation = start(makePlummerSphere(bodies, 1), "G=0 scales=off " + viewSettings);
    Viewer viewer(simulation);
    return photograph(simulation, viewer, size).mean();
  };
  const double usual = means(20'000, usualSize, "");
  EXPECT_GT(usual, 15);
  EXPECT_LT(usual, 70);
  // So many are drawn another way.
  EXPECT_NEAR(means(500'000, usualSize, ""), usual, 0.15 * usual);
  EXPECT_NEAR(means(20'000, 3 * usualSize, ""), usual, 0.15 * usual);
  EXPECT_GT(means(20'000, usualSize, "exposure=1"), 1.25 * usual);
  EXPECT_LT(means(20'000, usualSize, "camera=0,0,1"), 140);
}

TEST_P(Stars, ACrowdInOnePixelDoesNotOverflow) {
  for (const int bodies : {3000, 500'000}) {
    Engine simulation = start(makePlummerSphere(bodies, 1), "G=0 camera=0,0,1e9");
    Viewer viewer(simulation);
    const glm::ivec3 middle = photograph(simulation, viewer).at(usualSize / 2);
    EXPECT_GT(middle.b, 230) << bodies;
    EXPECT_GE(middle.b, middle.g) << bodies;
    EXPECT_GE(middle.g, middle.r) << bodies;
  }
}

TEST_P(Stars, TheQuantityIsPublishedInTheWorldsUnits) {
  for (const bool rigidBody : {false, true}) {
    // Grams of a galaxy, which no float holds.
    const double unit = rigidBody ? 1 : 1e44;
    Engine simulation = start(rowOfThree(rigidBody, unit), rigidBody ? "G=1" : "G=1e-44");
    const auto published = [&](Quantity quantity, int body) {
      const std::span<const Vec4f> display =
          simulation.backend().publishToHost({.quantity = quantity});
      return std::pow(
          10.0, rigidBody ? reinterpret_cast<const float*>(&display[6])[body] : display[body].w);
    };
    EXPECT_EQ(published(Quantity::speed, 0), 0);
    EXPECT_NEAR(published(Quantity::speed, 2), 2, 1e-5);
    EXPECT_NEAR(published(Quantity::mass, 0) / unit, 10, 1e-3);
    EXPECT_NEAR(published(Quantity::acceleration, 1), 9.9, 1e-3);
  }
}

TEST_P(Stars, ColoursFollowTheQuantityAndItsRange) {
  for (const bool rigidBody : {false, true}) {
    Engine simulation = start(rowOfThree(rigidBody), "G=0 color-map=grey exposure=-5");
    Viewer viewer(simulation);
    const Photo own = photograph(simulation, viewer);
    const auto greys = [&] {
      const Photo photo = photograph(simulation, viewer);
      std::vector<int> values;
      for (const float x : {-0.8F, 0.0F, 0.8F})
        values.push_back(photo.brightnessAt(pixelOf(viewer, {x, 0, 0})));
      return values;
    };
    viewer.change({"color", "speed"});
    EXPECT_TRUE(viewer.wantsUpdate());
    const std::vector<int> bySpeed = greys();
    EXPECT_LT(bySpeed[0] + 20, bySpeed[1]) << rigidBody;
    EXPECT_LT(bySpeed[1] + 20, bySpeed[2]) << rigidBody;
    viewer.change({"color-range", "0,1"});
    EXPECT_GT(greys()[1], bySpeed[1] + 20) << rigidBody;
    viewer.change({"color-range", "auto"});
    viewer.change({"color", "mass"});
    const std::vector<int> byMass = greys();
    EXPECT_GT(byMass[0], byMass[1] + 20) << rigidBody;
    EXPECT_GT(byMass[1], byMass[2] + 20) << rigidBody;
    viewer.change({"color", "component"});
    EXPECT_TRUE(photograph(viewer) == own) << rigidBody;
  }
}

TEST_P(Stars, ACrowdHasTheColourOfItsValueHoweverDense) {
  World world = makePlummerSphere(20'000, 1);
  for (Body& body : world.bodies) body.velocity = {1, 0, 0};
  Engine simulation = start(world, "G=0 color=speed color-range=0,4 camera=0,0,30");
  Viewer viewer(simulation);
  const glm::vec3 core = photograph(simulation, viewer).at(usualSize / 2);
  EXPECT_LT(glm::distance(core, 255.0F * render::colorAt(render::ColorMap::heat, 0.25F)), 12);
}

TEST_P(Stars, HidingDarkMatterGivesThePictureOfAStartWithoutIt) {
  const World world = makeGalaxyCollision(2000, 1);
  Engine simulation = start(world, "G=0 color=mass");
  Engine without = start(world, "G=0 color=mass dark-matter=off");
  Viewer viewer(simulation);
  Viewer other(without);
  const Photo before = photograph(simulation, viewer);
  viewer.change({"dark-matter", "off"});
  EXPECT_FALSE(photograph(viewer) == before);
  EXPECT_TRUE(photograph(viewer) == photograph(without, other));
}

TEST_P(Stars, DarkMatterAndTheCutHideBodiesFromTheEyeAndThePointer) {
  World world = rowOfThree(false);
  world.bodies[0].component = Component::dark;
  Engine simulation = start(world, "G=0");
  Viewer viewer(simulation);
  viewer.update(simulation);
  const auto seen = [&](float x) {
    const glm::vec2 pixel = pixelOf(viewer, {x, 0, 0});
    const bool lit = photograph(viewer).brightnessAt(pixel) > 100;
    viewer.inspect(viewer.hitAt({pixel, usualSize}).body);
    viewer.update(simulation);
    EXPECT_EQ(viewer.inspection().has_value(), lit) << x;
    viewer.inspect({});
    return lit;
  };
  EXPECT_TRUE(seen(-0.8F));
  viewer.change({"dark-matter", "off"});
  EXPECT_FALSE(seen(-0.8F));
  EXPECT_TRUE(seen(0.8F));
  viewer.change({"cut", "x"});
  viewer.change({"cut-depth", "0.25"});
  EXPECT_FALSE(seen(0.8F));
  EXPECT_TRUE(seen(0));
  viewer.change({"cut", "-x"});
  EXPECT_TRUE(seen(0.8F));
}

TEST_P(Stars, ATrailShowsWhereABodyHasBeenUntilARestart) {
  const std::string options = "G=0 dt=0.02";
  Engine simulation = start(rowOfThree(false), options);
  Viewer viewer(simulation);
  for (int frame = 0; frame < 20; ++frame) {
    viewer.update(simulation);
    simulation.advanceFrame();
  }
  const auto onThePath = [&](const Photo& photo) {
    const glm::ivec2 pixel = pixelOf(viewer, {0.8, 0.4, 0});
    return std::max({photo.brightnessAt(pixel), photo.brightnessAt(pixel + glm::ivec2(0, 1)),
                     photo.brightnessAt(pixel - glm::ivec2(0, 1))});
  };
  EXPECT_GT(onThePath(photograph(simulation, viewer)), 60);
  Engine again = start(rowOfThree(false), options);
  EXPECT_LT(onThePath(photograph(again, viewer)), 20);
}

TEST_P(Stars, EachAnnotationIsDrawnInItsPlaceAndCanBeTurnedOff) {
  constexpr glm::ivec2 size{640, 360};
  World world = rowOfThree(false);
  world.names = {{1, "\u03b1 Centauri"}, {2, "cut \xff short"}};
  Engine simulation = start(world, "G=0 color=mass scales=off names=off");
  Viewer viewer(simulation);
  const Photo bare = photograph(simulation, viewer, size);
  const auto changedPixels = [&](const std::string& option, glm::ivec2 low) {
    viewer.change({option, "on"});
    const Photo photo = photograph(viewer, size);
    viewer.change({option, "off"});
    int count = 0;
    for (int y = low.y; y < low.y + 60; ++y) {
      for (int x = low.x; x < low.x + 120; ++x)
        count += photo.brightnessAt({x, y}) > bare.brightnessAt({x, y}) + 60 ? 1 : 0;
    }
    return count;
  };
  EXPECT_GT(changedPixels("scales", {0, 0}), 100);
  EXPECT_GT(changedPixels("scales", {520, 0}), 300);
  EXPECT_EQ(changedPixels("scales", {0, 300}), 0);
  EXPECT_GT(changedPixels("caption", {0, 300}), 100);
  EXPECT_GT(changedPixels("names", size / 2), 100);
  EXPECT_TRUE(photograph(viewer, size) == bare);
}

TEST_P(Stars, ANameOfAnyBytesIsLetteredAndSpoilsNoOtherText) {
  const auto named = [&](std::map<int, std::string> names, const std::string& options = "") {
    World world = rowOfThree(false);
    while (world.count() < std::ssize(names)) world.add({.mass = 1});
    world.names = std::move(names);
    Engine simulation = start(world, "G=0 " + options);
    Viewer viewer(simulation);
    return photograph(simulation, viewer, {800, 360});
  };
  EXPECT_TRUE(named({{1, "Herm\xe8s\n2"}}) == named({{1, "Herm?s 2"}}));
  EXPECT_FALSE(named({{1, "Herm\xe8s"}}) == named({{1, "Herm"}}));
  EXPECT_TRUE(named({{1, std::string(100000, 'i')}}) ==
              named({{1, std::string(32, 'i') + "\u2026"}}));

  // 2,048 letters that the typeface lacks, which come before the time and the scale bar.
  std::map<int, std::string> foreign;
  for (int i = 0; i < 2048; ++i)
    foreign[i / 32] += {'\xe5', static_cast<char>(0x80 + i / 64), static_cast<char>(0x80 + i % 64)};
  const Photo crowded = named(foreign);
  const Photo plain = named(foreign, "names=off");
  int differing = 0;
  for (int y = 0; y < 60; ++y) {
    for (int x = 0; x < 150; ++x) differing += crowded.at({x, y}) != plain.at({x, y}) ? 1 : 0;
  }
  EXPECT_EQ(differing, 0);
}

TEST_P(Stars, SupersamplingComesCloserToALargePicture) {
  constexpr int side = 4;
  constexpr glm::ivec2 size{96, 64};
  Engine simulation = start(rowOfThree(true), "G=0 scales=off");
  Viewer viewer(simulation);
  const Photo large = photograph(simulation, viewer, side * size);
  const auto error = [&](const Photo& photo) {
    double sum = 0;
    for (int i = 0; i < size.x * size.y; ++i) {
      const glm::ivec2 pixel(i % size.x, i / size.x);
      glm::vec3 light(0);
      for (int k = 0; k < side * side; ++k)
        light += glm::pow(glm::vec3(large.at(side * pixel + glm::ivec2(k % side, k / side))),
                          glm::vec3(2));
      sum += std::pow(glm::distance(glm::sqrt(light) / float{side}, glm::vec3(photo.at(pixel))), 2);
    }
    return sum;
  };
  EXPECT_LT(error(photograph(viewer, size, side)), 0.4 * error(photograph(viewer, size)));
}

LOCKSTEP_DRAWN_ON_BOTH_BACKENDS(Stars);

// By CIE's lightness, which is not the measure that the maps are made in.
TEST(ColorMaps, LightnessRisesEvenly) {
  for (const auto map : {render::ColorMap::heat, render::ColorMap::sea, render::ColorMap::grey}) {
    const auto lightness = [&](int tenth) {
      const glm::vec3 linear =
          glm::convertSRGBToLinear(render::colorAt(map, static_cast<float>(tenth) / 10));
      return 116 * std::cbrt(glm::dot(linear, {0.2126F, 0.7152F, 0.0722F})) - 16;
    };
    const float usualRise = (lightness(10) - lightness(0)) / 10;
    EXPECT_GT(usualRise, 5.5);
    for (int tenth = 0; tenth < 10; ++tenth)
      EXPECT_NEAR(lightness(tenth + 1) - lightness(tenth), usualRise, 0.3 * usualRise) << tenth;
  }
}

}  // namespace
}  // namespace lockstep::test
