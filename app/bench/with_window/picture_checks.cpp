#include "app/bench/with_window/picture_checks.hpp"

#include <glm/gtc/packing.hpp>

#include <algorithm>
#include <random>

namespace lockstep::bench {
namespace {

// Each pixel's linear depth along the viewing direction, bottom row first.
std::vector<double> drawnRanges(const Shot& shot) {
  const glm::ivec2 size = shot.framebuffer.size();
  std::vector<float> depths(static_cast<std::size_t>(size.x) * size.y);
  glGetTextureImage(shot.framebuffer.depthTexture(), 0, GL_DEPTH_COMPONENT, GL_FLOAT,
                    static_cast<GLsizei>(std::span(depths).size_bytes()), depths.data());
  const double nearRange = -shot.camera.projection(size)[3][2] / 2;
  std::vector<double> ranges(depths.size());
  std::ranges::transform(depths, ranges.begin(),
                         [&](double depth) { return nearRange / (1 - depth); });
  return ranges;
}

struct RayHit {
  double range = HUGE_VAL;
  double radius = 0;
};

RayHit firstHit(const Shot& shot, glm::ivec2 pixel) {
  const glm::dvec3 eye = shot.camera.eye();
  const glm::dvec3 ray = glm::normalize(
      glm::dvec3(shot.camera.rayThrough(glm::vec2(pixel) + 0.5F, shot.framebuffer.size())));
  const double ahead = glm::dot(ray, glm::dvec3(shot.camera.forward()));
  RayHit first;
  for (const glm::dvec4 ball : shot.balls) {
    const glm::dvec3 center = glm::dvec3(ball) - eye;
    const double along = glm::dot(center, ray);
    const double halfChord2 = ball.w * ball.w - glm::dot(center, center) + along * along;
    if (halfChord2 < 0) continue;
    const double range = ahead * (along - std::sqrt(halfChord2));
    if (range < first.range) first = {range, ball.w};
  }
  return first;
}

double shareThatDiffers(const std::vector<std::uint8_t>& a, const std::vector<std::uint8_t>& b) {
  constexpr int leastVisible = 8;
  double differing = 0;
  for (std::size_t red = 0; red < a.size(); red += 4) {
    const auto apart = [&](int channel) { return std::abs(a[red + channel] - b[red + channel]); };
    if (std::max({apart(0), apart(1), apart(2)}) >= leastVisible) ++differing;
  }
  return 4 * differing / static_cast<double>(a.size());
}

}  // namespace

PictureCheck checkSpheres(const Shot& shot) {
  const std::vector<double> ranges = drawnRanges(shot);
  shot.draw({.cut = glm::vec4(0, 0, 1, -HUGE_VALF)});
  const std::vector<double> wallRanges = drawnRanges(shot);
  double covered = 0;
  for (std::size_t i = 0; i < ranges.size(); ++i) covered += ranges[i] < wallRanges[i] ? 1 : 0;

  // Half of the rays aim at a sphere's centre, so that even a single sphere is tested.
  constexpr int rays = 200;
  const glm::ivec2 size = shot.framebuffer.size();
  std::minstd_rand engine(1);
  double agreeing = 0;
  for (int ray = 0; ray < rays; ++ray) {
    glm::ivec2 pixel{engine() % size.x, engine() % size.y};
    if (ray % 2 == 0)
      pixel = shot.camera.pixelOf(shot.balls[engine() % shot.balls.size()], size).value_or(pixel);
    const std::size_t at = static_cast<std::size_t>(pixel.y) * size.x + pixel.x;
    const RayHit hit = firstHit(shot, pixel);
    const bool right = hit.range < wallRanges.at(at)
                           ? std::abs(ranges[at] - hit.range) < 0.05 * hit.radius
                           : ranges[at] == wallRanges[at];
    agreeing += right ? 1 : 0;
  }
  return {covered / static_cast<double>(ranges.size()), agreeing / rays};
}

PictureCheck checkStars(const Shot& shot) {
  const std::vector<std::uint8_t> stars = shot.framebuffer.readPixels();
  std::vector<std::uint32_t> colors(shot.balls.size());
  shot.renderer.recolor(colors);
  shot.draw();
  const double covered = shareThatDiffers(stars, shot.framebuffer.readPixels());

  const glm::ivec2 size = shot.framebuffer.size();
  constexpr glm::ivec2 squares{16, 9};
  const auto squareOf = [&](glm::ivec2 pixel) {
    const glm::ivec2 square = pixel * squares / size;
    return square.x * squares.y + square.y;  // an odd count of rows makes neighbours differ
  };
  const glm::mat4 toClip = shot.camera.projection(size) * shot.camera.view();
  std::vector<int> counts(squares.x * squares.y);
  for (std::size_t star = 0; star < colors.size(); ++star) {
    const glm::vec4 clip = toClip * glm::vec4(glm::vec3(shot.balls[star]), 1);
    const int square = squareOf((0.5F + 0.5F * glm::vec2(clip) / clip.w) * glm::vec2(size));
    ++counts.at(square);
    colors[star] = glm::packUnorm4x8({square % 2, 0, 1 - square % 2, 0.5F});
  }
  shot.renderer.recolor(colors);
  shot.draw();

  const std::vector<std::uint8_t> painted = shot.framebuffer.readPixels();
  std::vector<double> redness(counts.size());
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) {
      const std::uint8_t* rgb = &painted[4 * (y * size.x + x)];
      redness[squareOf({x, y})] += rgb[0] * rgb[0] - rgb[2] * rgb[2];
    }
  }
  // Skip sparse squares, because bloom from a crowded neighbour can outshine them.
  const int mostStars = std::ranges::max(counts);
  double judged = 0;
  double agreeing = 0;
  for (std::size_t square = 0; square < counts.size(); ++square) {
    if (4 * counts[square] < mostStars) continue;
    ++judged;
    agreeing += (square % 2 == 1 ? redness[square] : -redness[square]) > 0 ? 1 : 0;
  }
  return {covered, agreeing / judged};
}

}  // namespace lockstep::bench
