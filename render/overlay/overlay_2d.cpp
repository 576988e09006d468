#include "render/overlay/overlay_2d.hpp"

#include <glm/gtc/packing.hpp>

#include <cmath>
#include <locale>

namespace lockstep::render {
namespace {

std::u32string lettersOf(std::string_view text) {
  const auto& utf8 =
      std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
  const std::u8string bytes(text.begin(), text.end());
  std::u32string letters(bytes.size(), 0);
  std::mbstate_t state{};
  const char8_t* read = nullptr;
  char32_t* written = nullptr;
  utf8.in(state, bytes.data(), bytes.data() + bytes.size(), read, letters.data(),
          letters.data() + letters.size(), written);
  letters.resize(written - letters.data());
  return letters;
}

// Tabular figures: all digits have one width, so that a changing number does not jitter.
float advanceOf(Font& font, char32_t letter) {
  return std::round(font.glyph(letter >= U'0' && letter <= U'9' ? U'0' : letter).advance);
}

}  // namespace

void Overlay2D::begin(int textHeight) {
  strokes_.clear();
  if (!font_ || font_->height() != textHeight) font_ = std::make_unique<Font>(textHeight);
}

float Overlay2D::width(std::string_view text) {
  float sum = 0;
  for (const char32_t letter : lettersOf(text)) sum += advanceOf(*font_, letter);
  return sum;
}

void Overlay2D::write(std::string_view text, glm::vec2 at, glm::vec4 color) {
  const auto pass = [&](glm::vec2 pen, glm::vec4 paint) {
    for (const char32_t letter : lettersOf(text)) {
      const Font::Glyph& glyph = font_->glyph(letter);
      const float advance = advanceOf(*font_, letter);
      const glm::vec2 half = glyph.size / 2.0F;
      const glm::vec2 corner =
          glm::round(pen + glm::vec2((advance - glyph.advance) / 2, 0)) + glyph.corner;
      add(Kind::glyph, corner + half, half, glyph.inAtlas + half, paint);
      pen.x += advance;
    }
  };
  // A shadow keeps it legible on a subject of its own shade. That of dark text is white.
  const float drop = std::ceil(static_cast<float>(font_->height()) / 24);
  const float shade = color.r + color.g + color.b < 0.75F ? 1 : 0;
  pass(glm::round(at) + glm::vec2(drop, -drop), {shade, shade, shade, 0.7F * color.a});
  pass(glm::round(at), color);
}

void Overlay2D::line(glm::vec2 from, glm::vec2 to, float thickness, glm::vec4 color) {
  const float length = glm::distance(from, to);
  if (length > 0)
    add(Kind::line, (from + to) / 2.0F, glm::vec2(length, thickness) / 2.0F, {}, color,
        (to - from) / length);
}

void Overlay2D::ring(glm::vec2 center, float radius, float thickness, glm::vec4 color) {
  add(Kind::ring, center, glm::vec2(radius + thickness), {thickness, 0}, color);
}

void Overlay2D::plate(glm::vec2 low, glm::vec2 high, float rounding, glm::vec4 color) {
  low = glm::round(low);
  high = glm::round(high);
  add(Kind::plate, (low + high) / 2.0F, (high - low) / 2.0F, {rounding, 0}, color);
}

void Overlay2D::add(Kind kind, glm::vec2 center, glm::vec2 halfSize, glm::vec2 detail,
                    glm::vec4 color, glm::vec2 direction) {
  strokes_.push_back({center, halfSize, direction, detail, glm::packUnorm4x8(color), kind});
}

void Overlay2D::draw(const Framebuffer& framebuffer) {
  if (strokes_.empty()) return;
  const Buffer strokes = makeBuffer(strokes_);
  framebuffer.bind();
  glBindVertexArray(noAttributes_.id());
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, strokes.id());
  glBindTextureUnit(0, font_->atlas());
  program_.use();
  program_.set("size", framebuffer.size());
  glEnable(GL_BLEND);
  glBlendEquation(GL_FUNC_ADD);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  glDrawArrays(GL_TRIANGLES, 0, 6 * static_cast<int>(strokes_.size()));
  glDisable(GL_BLEND);
}

}  // namespace lockstep::render
