#include <glm/gtc/packing.hpp>

#include <random>

#include "app/bench/with_window/picture_checks.hpp"
#include "app/capture/pictures.hpp"
#include "render/gl/offscreen_context.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::test {
namespace {

using Pixels = std::vector<std::uint8_t>;

// Solids as the renderer takes them.
struct Still {
  render::Scenery scenery{.solid = true};
  std::vector<glm::vec4> balls{};
  render::Camera camera{};
  render::Style style{};
  render::Overlay overlay = render::Overlay::bodies;
  std::vector<render::ContactMark> marks{};

  void add(glm::vec3 center, float radius, glm::vec3 color = {0.9F, 0.5F, 0.2F}) {
    balls.emplace_back(center, radius);
    scenery.colors.push_back(glm::packUnorm4x8({color, 1}));
  }

  void addPlane(glm::vec3 point, const glm::mat3& axes, std::optional<float> top = {}) {
    scenery.planes.push_back({static_cast<int>(scenery.wallPoses.size()), top});
    scenery.wallPoses.push_back({point, axes});
  }

  [[nodiscard]] Still asCrowd() const {
    Still crowd = *this;
    crowd.scenery.mostSpheresAsQuads = 0;
    return crowd;
  }

  [[nodiscard]] render::Renderer renderer() const {
    std::vector<glm::vec4> bodies = balls;
    bodies.resize(2 * balls.size(), {0.6F, 0, 0, 0.8F});
    render::Renderer result(scenery);
    result.upload(std::as_bytes(std::span(bodies)));
    result.showContacts(overlay, std::as_bytes(std::span(marks)));
    return result;
  }
};

// Over a floor. From the usual camera they are from under a pixel to most of the picture wide.
Still scatteredBalls(int count) {
  Still still;
  still.addPlane({0, 0, -0.8F}, glm::mat3(1));
  std::minstd_rand engine(1);
  std::uniform_real_distribution<float> random;
  const auto triple = [&] { return glm::vec3{random(engine), random(engine), random(engine)}; };
  still.add({-0.6F, 0.9F, -0.1F}, 0.7F);
  while (std::ssize(still.balls) < count) {
    const glm::vec3 center = 1.4F * triple() - 0.7F;
    const float radius = 0.003F + 0.1F * std::pow(random(engine), 4.0F);
    still.add(center, radius, triple());
  }
  return still;
}

double shareApart(const Pixels& a, const Pixels& b, int levels) {
  double apart = 0;
  for (std::size_t i = 0; i < a.size(); ++i) apart += std::abs(a[i] - b[i]) > levels ? 1 : 0;
  return apart / static_cast<double>(a.size());
}

class GlSolids : public testing::Test {
 protected:
  static constexpr glm::ivec2 size{241, 181};

  Pixels drawn() { return rgbFromTop({size.x, size.y}, framebuffer.readPixels()); }

  Pixels draw(const Still& still) {
    still.renderer().draw(still.camera, still.style, framebuffer);
    return drawn();
  }

  static glm::ivec3 colorAt(const Pixels& pixels, glm::vec3 point) {
    const glm::ivec2 pixel = render::Camera().pixelOf(point, size).value_or(glm::vec2(0));
    const std::size_t red = 3 * ((size.y - 1 - pixel.y) * size.x + pixel.x);
    return {pixels.at(red), pixels.at(red + 1), pixels.at(red + 2)};
  }

  render::OffscreenContext context{0};
  render::Framebuffer framebuffer{size};
};

TEST_F(GlSolids, ACrowdLooksAsQuadsDoFromFarAndNearAndAmongOtherShapes) {
  Still still = scatteredBalls(600);
  // With this, neither kind of picture takes a short cut in its shadows.
  still.style.supersample = 2;
  const auto expectAlike = [&](const char* what) {
    EXPECT_LT(shareApart(draw(still), draw(still.asCrowd()), 8), 0.003) << what;
  };
  expectAlike("from outside");
  still.camera = render::Camera({.distance = 0.4F}).shifted({0.25F, -0.25F});
  expectAlike("from inside");

  still.camera = {};
  for (std::size_t i = 0; i < still.balls.size(); ++i) {
    const bool box = i % 3 == 1;
    if (box) still.balls[i].w = 0;
    still.scenery.shapes.push_back({glm::vec3(box ? 0.02F : 0), still.balls[i].w});
  }
  expectAlike("among boxes");
}

TEST_F(GlSolids, ACrowdRepeatsAndTheFirstOfTwoEqualSpheresShows) {
  const Still still = scatteredBalls(3000).asCrowd();
  Still doubled = still;
  for (const glm::vec4 ball : still.balls) doubled.add(ball, ball.w, {0, 1, 0});
  doubled.add({NAN, 0, 0}, 0.1F);
  const Pixels expected = draw(still);
  render::Renderer renderer = doubled.renderer();
  for (int again = 0; again < 2; ++again) {
    renderer.draw({}, {}, framebuffer);
    EXPECT_TRUE(drawn() == expected) << again;
  }
}

TEST_F(GlSolids, ACrowdOfWideSpheresFillsMoreThanARowOfItsQueue) {
  Still still;
  for (int i = 0; i < 5000; ++i) still.add({0, 0, 0}, 0.13F);
  still.add({0.6F, 0, 0}, 0.13F);
  // One is queued first and the other last.
  still.balls.front().x = -0.6F;
  const Pixels pixels = draw(still.asCrowd());
  for (const float x : {-0.6F, 0.0F, 0.6F}) EXPECT_GT(colorAt(pixels, {x, 0, 0}).r, 100) << x;
}

TEST_F(GlSolids, BodiesBeyondTheCutAreAsIfAbsent) {
  Still kept;
  kept.addPlane({0, 0, -0.3F}, glm::mat3(1));
  const auto addGroup = [](Still& still, float x) {
    const int first = static_cast<int>(still.balls.size());
    still.add({x, -0.5F, 0}, 0.2F);
    still.add({x, 0, 0}, 0.1F);
    still.add({x, 0.5F, 0}, 0);
    still.scenery.shapes.insert(still.scenery.shapes.end(),
                                {{{0, 0, 0}, 0.2F}, {{0, 0, 0.1F}, 0.1F}, {glm::vec3(0.15F), 0}});
    still.marks.push_back({{x, -0.2F, 0}, 1, first, first + 1, 1, 0.2F});
  };
  addGroup(kept, -0.4F);
  Still all = kept;
  addGroup(all, 0.4F);
  Still cut = all;
  cut.style.cut = glm::vec4(1, 0, 0, 0.1F);

  EXPECT_TRUE(draw(cut.asCrowd()) == draw(kept.asCrowd()));
  using enum render::Overlay;
  for (const render::Overlay overlay : {bodies, forces, contacts}) {
    kept.overlay = all.overlay = cut.overlay = overlay;
    const Pixels expected = draw(kept);
    EXPECT_TRUE(draw(cut) == expected) << static_cast<int>(overlay);
    EXPECT_GT(shareApart(draw(all), expected, 8), 0.01);
  }
}

TEST_F(GlSolids, AShadowFallsAwayFromTheLampAndAPaneHidesNothing) {
  const glm::vec3 lamp = render::ShadowMap::towardsLamp();
  const glm::vec3 shaded{0.4F, 0, -0.3F};
  const glm::vec3 center = shaded + 0.7F * lamp;
  Still still;
  still.addPlane(shaded, glm::mat3(1));
  still.add(center, 0.2F);
  const Pixels open = draw(still);
  const glm::vec3 lit{-0.4F, 0, -0.3F};
  EXPECT_LT(colorAt(open, shaded).g, 0.75 * colorAt(open, lit).g);

  // Between the camera and the ball.
  still.addPlane({0, -0.6F, 0}, {{-1, 0, 0}, {0, 0, 1}, {0, 1, 0}}, 0.9F);
  const glm::ivec3 change = colorAt(draw(still), center) - colorAt(open, center);
  EXPECT_GT(change.b, 0);
  EXPECT_LT(glm::length(glm::vec3(change)), 20);
}

TEST_F(GlSolids, ACrowdsEdgesAreSmoothedAndItsHollowsDarkened) {
  Still ball;
  ball.add({0, 0, 0}, 0.6F, {1, 1, 1});
  // Along its lit side, a pixel between the backdrop and the ball can only be a mixture.
  const auto mixedPixels = [&](int supersample) {
    Still crowd = ball.asCrowd();
    crowd.style.supersample = supersample;
    const Pixels pixels = draw(crowd);
    int mixed = 0;
    for (int row = size.y / 2 - 45; row < size.y / 2; ++row) {
      const auto* red = &pixels[3 * row * size.x];
      for (int x = 0; x < size.x / 2 && *red < 50; ++x) red += 3;
      mixed += *red < 120 ? 1 : 0;
    }
    return mixed;
  };
  EXPECT_GT(mixedPixels(1), mixedPixels(3) / 2);

  // Neither place is in the lamp's shadow, which falls the other way.
  ball.addPlane({0, 0, -0.6F}, glm::mat3(1));
  const Pixels onFloor = draw(ball.asCrowd());
  ball.style.cut = glm::vec4(0, 0, 1, -9);
  const Pixels floorAlone = draw(ball.asCrowd());
  const glm::vec3 beside{-0.1F, -0.35F, -0.6F};
  const glm::vec3 away{-0.9F, -0.6F, -0.6F};
  EXPECT_LT(colorAt(onFloor, beside).b, 0.9 * colorAt(floorAlone, beside).b);
  EXPECT_NEAR(colorAt(onFloor, away).b, colorAt(floorAlone, away).b, 2);
}

TEST_F(GlSolids, TheBenchmarksChecksFailAPictureOfOtherBodies) {
  for (const bool rigidBody : {true, false}) {
    Still still = scatteredBalls(2000);
    still.camera.zoom(-4);
    still.scenery.solid = rigidBody;
    render::Renderer renderer(still.scenery);
    std::vector<glm::vec4> bodies = still.balls;
    if (rigidBody) bodies.resize(2 * bodies.size(), {0, 0, 0, 1});
    renderer.upload(std::as_bytes(std::span(bodies)));
    const auto agreeing = [&] {
      const bench::Shot shot{renderer, framebuffer, still.camera, still.balls};
      shot.draw();
      return (rigidBody ? bench::checkSpheres(shot) : bench::checkStars(shot)).agreeing;
    };
    EXPECT_GE(agreeing(), 0.98) << rigidBody;
    for (glm::vec4& ball : still.balls) ball.z += 0.25F;
    EXPECT_LT(agreeing(), 0.8) << rigidBody;
  }
}

}  // namespace
}  // namespace lockstep::test
