// Hulls, meshes, joints, periodic sides, inlets and outlets in the picture.
#include <fmt/core.h>
#include <glm/gtc/packing.hpp>

#include "app/view/camera/coordinates.hpp"
#include "app/view/camera/framing.hpp"
#include "app/view/solids/containers.hpp"
#include "app/view/solids/solid_colors.hpp"
#include "render/solids/mesh_shading.hpp"
#include "tests/support/picture_fixture.hpp"
#include "tests/support/scene_runs.hpp"

namespace lockstep::test {
namespace {

constexpr const char* bareView = "scales=off names=off trails=off dt=0.01 substeps=5 ";

class MachinePicture : public Photographing {
 protected:
  // A scene, and a viewer that has followed it from its start.
  struct Filming {
    Filming(Platforms& platforms, RunSpec scene)
        : engine(platforms, std::move(scene)),
          mapping(frameWorld(engine.world())),
          viewer(engine) {}

    Photo after(int steps) {
      advanced(engine, steps);
      return photograph(engine, viewer);
    }
    glm::vec2 pixelAt(Vec3d point) { return pixelOf(viewer, displayed(point, mapping)); }
    bool isLit(const Photo& photo, Vec3d point) { return photo.brightnessAt(pixelAt(point)) > 70; }
    std::optional<std::int64_t> click(Vec3d point) {
      viewer.inspect(viewer.hitAt({pixelAt(point), usualSize}).body);
      viewer.update(engine);
      const std::optional<Inspection>& clicked = viewer.inspection();
      return clicked ? std::optional(clicked->body.id) : std::nullopt;
    }

    Engine engine;
    DisplayMapping mapping;
    Viewer viewer;
  };

  RunSpec load(const std::string& text, const std::string& options = "") {
    return loadScene(Scene{.tables = text}, parse(bareView + options + " backend=" + GetParam()),
                     platforms());
  }
  Filming film(const std::string& text, const std::string& options = "") {
    return {platforms(), load(text, options)};
  }
};
LOCKSTEP_DRAWN_ON_BOTH_BACKENDS(MachinePicture);

TEST_P(MachinePicture, ACompoundIsDrawnAndPickedByItsParts) {
  Filming shot = film(R"([[compound]]
mass = 1
parts = [
  { position = [-1, 0, 0], half_extents = [0.3, 0.3, 0.3] },
  { position = [1, 0, 0], radius = 0.2, half_length = 0.6 },
]
)",
                      "camera=-90,0,6");
  const Photo photo = shot.after(0);
  for (const Vec3d inside : {Vec3d{-1, 0, 0.2}, {1, 0, 0}, {1, 0, 0.7}}) {
    EXPECT_TRUE(shot.isLit(photo, inside)) << inside.x << ' ' << inside.z;
    EXPECT_EQ(shot.click(inside), 0) << inside.x << ' ' << inside.z;
  }
  for (const Vec3d outside : {Vec3d{0, 0, 0}, {-1, 0, 0.45}, {0.6, 0, 0}}) {
    EXPECT_FALSE(shot.isLit(photo, outside)) << outside.x << ' ' << outside.z;
    EXPECT_EQ(shot.click(outside), std::nullopt) << outside.x << ' ' << outside.z;
  }
}

TEST_P(MachinePicture, AHullOfABoxsCornersLooksAsThatBoxWithItsShadow) {
  const std::string rest = "position = [0, 0, 2]\nrotation = [10, 20, 30]\nmass = 1\n";
  const std::string view = "camera=-60,30,14,0,0,1 color=mass";
  Filming box = film(floorPlane + ("[[box]]\nhalf_extents = [1, 1, 1]\n" + rest), view);
  Filming hull = film(floorPlane + (R"([[hull]]
points = [[-1, -1, -1], [1, -1, -1], [-1, 1, -1], [1, 1, -1], [-1, -1, 1], [1, -1, 1], [-1, 1, 1], [1, 1, 1]]
)" + rest),
                      view);
  const Photo expected = box.after(0);
  const Photo drawn = hull.after(0);
  std::size_t apart = 0;
  for (std::size_t i = 0; i < drawn.bytes.size(); ++i)
    apart += std::abs(drawn.bytes[i] - expected.bytes[i]) > 12 ? 1 : 0;
  EXPECT_LT(apart, drawn.bytes.size() / 200);
  hull.viewer.change({"cut", "z"});
  hull.viewer.change({"cut-depth", "1"});
  EXPECT_NE(hull.after(0).at(hull.pixelAt({0, 0, 2})), drawn.at(hull.pixelAt({0, 0, 2})));
}

TEST_P(MachinePicture, GrainsShowThroughADrumAndAPlateHidesThemUntilItGoes) {
  Filming shot = film(R"([material.red]
color = [1, 0, 0]
[[mesh]]
profile = [[0, -1], [1, -1], [1, 1], [0, 1]]
[[mesh]]
vertices = [[0, -2, -1], [1, -2, -1], [1, -2, 1], [0, -2, 1]]
triangles = [[0, 1, 2], [0, 3, 2]]
until = 0.07
[[sphere]]
mass = 1
position = [-0.5, 0, 0]
radius = 0.3
material = "red"
line = { count = 2, step = [1, 0, 0] }
)",
                      "camera=-90,0,8,0,0,0");
  const auto isRed = [&](const Photo& photo, double x) {
    const glm::ivec3 color = photo.at(shot.pixelAt({x, 0, 0}));
    return color.r > 2 * color.b;
  };
  const Photo gated = shot.after(5);
  EXPECT_TRUE(isRed(gated, -0.45));
  EXPECT_FALSE(isRed(gated, 0.55));
  EXPECT_TRUE(shot.isLit(gated, {0.55, 0, 0.7}));
  const Photo open = shot.after(5);
  EXPECT_TRUE(isRed(open, 0.55));
  EXPECT_FALSE(shot.isLit(open, {0.55, 0, 0.7}));
}

TEST_P(MachinePicture, OnlyMeshesThatHoldGrainsAreContainers) {
  const World conveyor = loadScene("conveyor", parse("backend=" + GetParam()), platforms()).world;
  const std::vector<bool> found = findContainers(conveyor);
  for (std::size_t i = 0; i < found.size(); ++i)
    EXPECT_EQ(found[i], conveyor.walls[i].name == "trough") << conveyor.walls[i].name;

  const World other = load(R"([[mesh]]
profile = [[0.2, 0], [1, 1.5]]
[[mesh]]
profile = [[0.2, 0], [1, 1.5], [1.1, 1.5], [0.3, 0], [0.2, 0]]
position = [3, 0, 0]
[[mesh]]
profile = [[0, 0], [1, 0], [1, 1], [0, 1]]
position = [6, 0, 0]
[[sphere]]
mass = 1
position = [0, 0, 3]
radius = 0.05
)")
                          .world;
  EXPECT_THAT(findContainers(other), testing::ElementsAre(true, true, false));
}

TEST(MeshShading, IsSmoothAroundACylinderAndCreasedAtItsLidHoweverItsFacesAreFlipped) {
  constexpr int sectors = 24;
  render::Mesh can;
  for (int i = 0; i < sectors; ++i) {
    const float angle = glm::radians(360.0F) * static_cast<float>(i) / sectors;
    for (const float z : {0.0F, 1.0F})
      can.vertices.emplace_back(std::cos(angle), std::sin(angle), z);
    const int next = 2 * ((i + 1) % sectors);
    can.triangles.insert(can.triangles.end(), {{2 * i, next, next + 1},
                                               {2 * i, next + 1, 2 * i + 1},
                                               {2 * i + 1, next + 1, 2 * sectors}});
  }
  can.vertices.emplace_back(0, 0, 1);
  for (std::size_t i = 0; i < can.triangles.size(); ++i) {
    if (i * i % 7 < 2) std::swap(can.triangles[i].x, can.triangles[i].y);
  }
  const render::ShadedMesh shaded = render::shade(can);
  EXPECT_EQ(shaded.edges.size(), 2U * 2 * sectors);
  for (std::size_t i = 0; i < shaded.corners.size(); ++i) {
    const render::MeshCorner* const triangle = &shaded.corners[i - i % 3];
    const glm::vec3 front = glm::cross(triangle[1].position - triangle[0].position,
                                       triangle[2].position - triangle[0].position);
    const glm::vec3 normal = glm::unpackSnorm4x8(shaded.corners[i].normal);
    const glm::vec3 exact =
        i / 3 % 3 == 2 ? glm::vec3(0, 0, 1) : shaded.corners[i].position * glm::vec3(1, 1, 0);
    EXPECT_LT(glm::length(glm::cross(normal, exact)), 0.01) << i;
    EXPECT_GT(glm::dot(normal, front), 0) << i;
  }
}

TEST_P(MachinePicture, JointsAndRopesShowUntilTheyLetGo) {
  Filming shot = film(R"([[sphere]]
mass = 1
position = [-1, 0, 0]
radius = 0.2
line = { count = 3, step = [1, 0, 0] }
[[joint]]
kind = "distance"
bodies = [0]
anchor = [-1, 0, 1]
until = 0.07
[[joint]]
kind = "hinge"
bodies = [1]
anchor = [0, 0, 1]
axis = [1, 0, 0]
until = 0.07
[[rope]]
body = 2
anchor = [1, 0, 1]
until = 0.07
)",
                      "camera=-90,0");
  const auto shown = [&](const Photo& photo) {
    return std::ranges::count_if(
        std::array<Vec3d, 4>{{{-1, 0, 0.5}, {0, 0, 0.5}, {0.15, 0, 1}, {1, 0, 1}}},
        [&](Vec3d point) { return shot.isLit(photo, point); });
  };
  EXPECT_EQ(shown(shot.after(5)), 4);
  EXPECT_EQ(shown(shot.after(5)), 0);
}

TEST_P(MachinePicture, AForceAcrossAPeriodicSideIsDrawnAtBothEndsAndNotBetween) {
  Filming shot = film(R"([world]
gravity = [0, 0, -1]
periodic = { x = [-1, 1] }
[[sphere]]
position = [0.9, 0, 0]
radius = 0.3
fixed = true
[[sphere]]
mass = 1
position = [-0.8, 0, 0.519615]
radius = 0.3
)",
                      "camera=-90,0,6,0,0,0 show=forces");
  const Photo photo = shot.after(2);
  EXPECT_GT(photo.brightnessAt(shot.pixelAt({0.95, 0, 0.087})), 110);
  EXPECT_GT(photo.brightnessAt(shot.pixelAt({-0.85, 0, 0.433})), 110);
  for (int step = -5; step < 15; ++step)
    EXPECT_FALSE(shot.isLit(photo, {0, 0, 0.05 * step})) << step;
}

TEST_P(MachinePicture, ASolidTakesTheColourOfANewMaterial) {
  World world = loadScene(Scene{.tables = R"([material.red]
color = [1, 0, 0]
[[sphere]]
mass = 1
position = [0, 0, 0]
radius = 0.2
line = { count = 2, step = [1, 0, 0] })"},
                          parse("backend=cpu"), platforms())
                    .world;
  const SolidColors colors(world, {});
  const std::vector<std::uint32_t> before = colors.of(world);
  world.rigidBodies[0].material = 1;
  const glm::vec4 repainted = glm::unpackUnorm4x8(colors.of(world)[0]);
  EXPECT_GT(repainted.r, 0.9);
  EXPECT_EQ(repainted.b, 0);
  EXPECT_EQ(colors.of(world)[1], before[1]);
}

TEST_P(MachinePicture, BodiesKeepTheirColoursAndTheirSelectionAsOthersComeAndGo) {
  // The first is taken out just as a grain comes in, so that the count is as before.
  Filming shot = film(R"([[sphere]]
mass = 1
position = [-1, 0, 0]
radius = 0.2
line = { count = 2, step = [1, 0, 0] }
[[outlet]]
ball = { center = [-1, 0, 0], radius = 0.3 }
[[outlet]]
ball = { center = [0, 0, 0], radius = 0.3 }
start = 0.6
[[inlet]]
ball = { center = [1, 0, 0], radius = 0.3 }
radius = 0.2
shapes = ["hull"]
elongation = 1
rate = 1
count = 1
)",
                      "camera=-90,0");
  const Photo before = shot.after(0);
  const render::Camera::Pose pose = shot.viewer.camera().pose();
  const glm::ivec2 middle = shot.pixelAt({0, 0, 0.1});
  EXPECT_EQ(shot.click({0, 0, 0}), 1);

  const Photo exchanged = shot.after(50);
  const World& world = shot.engine.currentWorld();
  ASSERT_EQ(world.count(), 2);
  const glm::ivec2 left = shot.pixelAt({-0.85, 0, 0.07});
  EXPECT_LT(exchanged.at(left).b, before.at(left).b / 2);
  EXPECT_TRUE(shot.isLit(exchanged, world.bodies[1].position));
  EXPECT_LT(glm::length(glm::vec3(exchanged.at(middle) - before.at(middle))), 6);
  EXPECT_EQ(shot.viewer.inspection().value_or(Inspection{}).body.id, 1);

  shot.after(50);
  EXPECT_FALSE(shot.viewer.inspects());
  EXPECT_EQ(shot.viewer.camera().pose(), pose);
}

TEST_P(MachinePicture, AnAddedSolidLooksTheSameWhenItsRunIsOpenedAgain) {
  Filming shot = film(R"([material.red]
color = [1, 0, 0]
[[sphere]]
mass = 1
position = [0, 0, 0]
radius = 0.2
material = "red"
)");
  shot.engine.makeHappen(
      eventOf("add", "{ sphere = { mass = 1, position = [1, 0, 0], radius = 0.2 } }"));
  shot.engine.makeHappen(eventOf("copy", "{ body = 0 }"));
  const World& world = shot.engine.world();
  World before = world;
  applyEdit({.removed = {1, 2}}, before);
  const std::vector<std::uint32_t> live = SolidColors(before, shot.mapping).of(world);
  EXPECT_EQ(SolidColors(world, shot.mapping).of(world), live);
  EXPECT_GT(glm::unpackUnorm4x8(live[1]).g, 0.9);
  EXPECT_EQ(glm::unpackUnorm4x8(live[2]).g, 0);
}

TEST_P(MachinePicture, ASceneThatStartsEmptyIsFramedOnItsInletAndTheFloorBelow) {
  Filming shot = film(onEarth + std::string(floorPlane) + R"([[inlet]]
box = { center = [100, 0, 2], half_extents = [0.3, 0.3, 0.3] }
radius = 0.1
rate = 20
count = 5
)",
                      "color=speed");
  EXPECT_GT(shot.after(0).mean(), 20);
  shot.after(100);
  ASSERT_EQ(shot.engine.currentWorld().count(), 5);
  const glm::vec2 inlet = shot.pixelAt({100, 0, 2});
  const glm::vec2 floor = shot.pixelAt({100, 0, 0});
  EXPECT_LT(inlet.y, usualSize.y);
  EXPECT_GT(floor.y, 0);
  EXPECT_GT(inlet.y - floor.y, usualSize.y / 3);
  EXPECT_NE(shot.click(shot.engine.world().bodies[0].position), std::nullopt);
}

}  // namespace
}  // namespace lockstep::test
