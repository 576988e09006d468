#include "app/view/annotations/annotations.hpp"

#include <algorithm>
#include <cmath>

#include "app/view/annotations/plain_text.hpp"
#include "render/post/negative.hpp"
#include "render/solids/sticks.hpp"

namespace lockstep {
namespace {

constexpr glm::vec4 brightColor{0.92F, 0.94F, 0.97F, 1};
constexpr glm::vec4 quietColor{0.7F, 0.74F, 0.81F, 1};
constexpr glm::vec4 accentColor{0.45F, 0.72F, 1, 1};
constexpr float margin = 1.2F;  // in text heights

}  // namespace

Annotations::Annotations(render::Overlay2D& overlay2d, glm::ivec2 size, int leastTextHeight)
    : overlay2d_(overlay2d),
      size_(size),
      textHeight_(
          std::round(std::max({14.0F,
                               std::floor(std::min({static_cast<float>(leastTextHeight),
                                                    size_.x / leastRoom.x, size_.y / leastRoom.y})),
                               std::min(size_.x / 56, size_.y / 40)}))) {
  overlay2d_.begin(static_cast<int>(textHeight_));
}

// A dark plate that keeps text legible over bright bodies, and is invisible against the background.
void Annotations::backing(glm::vec2 low, glm::vec2 high) {
  overlay2d_.plate(low - em(0.5F), high + em(0.5F), em(0.35F), {0.014F, 0.017F, 0.028F, 0.55F});
}

void Annotations::scaleBarAndTime(double lengthPerPixel, const UnitSystem& units,
                                  const std::string& time) {
  const auto [length, label] = roundLength(em(8) * lengthPerPixel, units);
  const glm::vec2 corner(em(margin));
  const auto width = static_cast<float>(length / lengthPerPixel);
  backing(corner, corner + glm::vec2(std::max(width + em(0.5F) + overlay2d_.width(label),
                                              overlay2d_.width(time)),
                                     em(2)));
  overlay2d_.write(time, corner + glm::vec2(0, em(1.35F)), brightColor);
  const glm::vec2 bar = glm::round(corner + glm::vec2(0, em(0.28F)));
  overlay2d_.plate(bar, bar + glm::vec2(width, hairline()), 0, quietColor);
  for (const float x : {0.0F, std::round(width) - hairline()}) {
    const float tick = std::round(em(0.2F));
    overlay2d_.plate(bar + glm::vec2(x, -tick), bar + glm::vec2(x, tick) + hairline(), 0,
                     quietColor);
  }
  overlay2d_.write(label, corner + glm::vec2(width + em(0.5F), 0), quietColor);
}

void Annotations::legend(const render::ColorScale& scale, const std::string& title) {
  colorBar([&](float place) { return render::colorAt(scale.map, place); }, ticksOf(scale), title);
}

void Annotations::forceLegend(double meanForce, const UnitSystem& units) {
  std::vector<Tick> ticks;
  for (const int times : {0, 1, 2, 4, 6})
    ticks.push_back({render::placeOfForce(static_cast<float>(times)), std::to_string(times)});
  colorBar(render::forceColorAt, ticks, "force over the mean, " + forceLabel(meanForce, units));
}

void Annotations::contactStateLegend() {
  const auto& [open, sticking, sliding] = render::contactStateColors;
  legend(
      std::array{Swatch{"open", open}, Swatch{"sticking", sticking}, Swatch{"sliding", sliding}});
}

glm::vec4 Annotations::legendColor(glm::vec3 color) const {
  return {negatesLegends_ ? render::negativeOf(color) : color, 1};
}

void Annotations::colorBar(const std::function<glm::vec3(float)>& colorAt,
                           std::span<const Tick> ticks, const std::string& title) {
  const float width = std::round(std::max(em(10), overlay2d_.width(title)));
  const glm::vec2 corner = glm::round(glm::vec2(size_.x - em(margin) - width, em(margin)));
  backing(corner, corner + glm::vec2(width, em(2.6F)));
  overlay2d_.write(title, corner + glm::vec2(0, em(1.95F)), brightColor);
  for (int x = 0; x < static_cast<int>(width); ++x) {
    const auto left = static_cast<float>(x);
    overlay2d_.plate(corner + glm::vec2(left, em(1)), corner + glm::vec2(left + 1, em(1.5F)), 0,
                     legendColor(colorAt(left / (width - 1))));
  }
  float free = -HUGE_VALF;
  for (const auto& [place, label] : ticks) {
    const float x = std::round(place * (width - hairline()));
    const float room = overlay2d_.width(label);
    const float left = std::max(0.0F, std::min(x - room / 2, width - room));
    if (left < free) continue;
    free = left + room + em(0.4F);
    overlay2d_.plate(corner + glm::vec2(x, em(0.8F)), corner + glm::vec2(x + hairline(), em(1)), 0,
                     quietColor);
    overlay2d_.write(label, corner + glm::vec2(left, 0), quietColor);
  }
}

void Annotations::legend(std::span<const Swatch> swatches) {
  float width = 0;
  for (const Swatch& swatch : swatches)
    width = std::max(width, em(0.9F) + overlay2d_.width(swatch.name));
  const float rise = em(1.15F) * static_cast<float>(swatches.size() - 1);
  glm::vec2 pen(size_.x - em(margin) - width, em(margin) + rise);
  backing({pen.x, em(margin)}, pen + glm::vec2(width, em(0.65F)));
  for (const auto& [name, color] : swatches) {
    const glm::vec2 dot = glm::round(pen + glm::vec2(0, em(0.06F)));
    const float side = std::round(em(0.5F));
    overlay2d_.plate(dot, dot + side, side / 2, legendColor(color));
    overlay2d_.write(name, pen + glm::vec2(em(0.9F), 0), quietColor);
    pen.y -= em(1.15F);
  }
}

void Annotations::caption(const std::string& variants, double msPerStep, const std::string& work) {
  const std::string pace = msPerStep > 0 ? durationLabel(msPerStep) + " a step   " : "";
  const glm::vec2 first(em(margin), size_.y - em(margin + 0.65F));
  const glm::vec2 second = first - glm::vec2(0, em(1.35F));
  const float width = std::max(overlay2d_.width(variants), overlay2d_.width(pace + work));
  backing(second, first + glm::vec2(width, em(0.65F)));
  overlay2d_.write(variants, first, brightColor);
  overlay2d_.write(pace, second, accentColor);
  overlay2d_.write(work, second + glm::vec2(overlay2d_.width(pace), 0), quietColor);
}

void Annotations::keepClear(glm::vec2 pixel, float radius) {
  const float reach = std::max(radius, em(0.35F));
  taken_.emplace_back(pixel - reach, pixel + reach);
}

void Annotations::name(std::string_view given, glm::vec2 pixel, float radius) {
  constexpr int mostLetters = 32;
  const std::string text = plainLine(given, mostLetters);
  const glm::vec2 extent(overlay2d_.width(text), em(0.75F));
  const glm::vec2 gap = radius + glm::vec2(em(0.5F), em(0.4F));
  for (const glm::vec2 side : {glm::vec2(1, 1), {-1, 1}, {1, -1}, {-1, -1}}) {
    const glm::vec2 low = pixel + side * (gap + extent / 2.0F) - extent / 2.0F;
    const glm::vec2 high = low + extent;
    const auto overlaps = [&](glm::vec4 other) {
      return low.x < other.z && other.x < high.x && low.y < other.w && other.y < high.y;
    };
    if (glm::clamp(low, {}, size_ - extent) != low || std::ranges::any_of(taken_, overlaps))
      continue;
    taken_.emplace_back(low - em(0.15F), high + em(0.15F));
    return overlay2d_.write(text, low, quietColor);
  }
}

void Annotations::path(std::span<const glm::vec3> points, const render::Camera& camera) {
  std::optional<glm::vec2> last;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const std::optional<glm::vec2> pixel = camera.pixelOf(points[i], size_);
    const float left = 1 - static_cast<float>(i) / static_cast<float>(points.size());
    if (i == 0 && pixel) mark(*pixel, 0);
    if (last && pixel)
      overlay2d_.line(*last, *pixel, em(0.16F), {0.5F, 1, 0.7F, 0.25F + 0.75F * left});
    last = pixel;
  }
}

void Annotations::mark(glm::vec2 pixel, float radius) {
  overlay2d_.ring(pixel, std::max(em(0.6F), radius + em(0.2F)), em(0.24F), {0, 0, 0, 0.45F});
  overlay2d_.ring(pixel, std::max(em(0.6F), radius + em(0.2F)), em(0.11F), brightColor);
}

}  // namespace lockstep
