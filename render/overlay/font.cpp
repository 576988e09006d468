#include "render/overlay/font.hpp"

#include <stb_truetype.h>

#include <algorithm>
#include <cstdint>

namespace lockstep::render {
namespace {

constexpr int atlasColumns = 32;

int atlasCell(int height) { return height + height / 4; }

std::unique_ptr<stbtt_fontinfo> openFace() {
  auto face = std::make_unique<stbtt_fontinfo>();
  stbtt_InitFont(face.get(),
                 reinterpret_cast<const unsigned char*>(embeddedFile("Inter-Regular.otf").data()),
                 0);
  return face;
}

}  // namespace

Font::Font(int height)
    : height_(height),
      face_(openFace()),
      scale_(stbtt_ScaleForPixelHeight(face_.get(), static_cast<float>(height))),
      atlas_(makeTexture(glm::ivec2(atlasColumns * atlasCell(height)), GL_R8)) {}

Font::~Font() = default;

const Font::Glyph& Font::glyph(char32_t letter) {
  const int index = stbtt_FindGlyphIndex(face_.get(), static_cast<int>(letter));
  if (const auto known = glyphs_.find(index); known != glyphs_.end()) return known->second;
  int advance = 0;
  stbtt_GetGlyphHMetrics(face_.get(), index, &advance, nullptr);
  glm::ivec2 topLeft{};
  glm::ivec2 bottomRight{};
  stbtt_GetGlyphBitmapBox(face_.get(), index, scale_, scale_, &topLeft.x, &topLeft.y,
                          &bottomRight.x, &bottomRight.y);

  const int cell = atlasCell(height_);
  const auto slot = static_cast<int>(glyphs_.size());
  const glm::ivec2 inAtlas = cell * glm::ivec2(slot % atlasColumns, slot / atlasColumns);
  const glm::ivec2 size =
      slot < atlasColumns * atlasColumns ? glm::min(bottomRight - topLeft, cell) : glm::ivec2(0);
  if (size.x > 0 && size.y > 0) {
    const int pitch = (size.x + 3) / 4 * 4;  // OpenGL's default row alignment is 4 bytes
    std::vector<std::uint8_t> coverage(static_cast<std::size_t>(pitch) * size.y);
    stbtt_MakeGlyphBitmap(face_.get(), coverage.data(), size.x, size.y, pitch, scale_, scale_,
                          index);
    glTextureSubImage2D(atlas_.id(), 0, inAtlas.x, inAtlas.y, size.x, size.y, GL_RED,
                        GL_UNSIGNED_BYTE, coverage.data());
  }
  return glyphs_[index] = {glm::vec2(topLeft.x, -topLeft.y - size.y), size, inAtlas,
                           scale_ * static_cast<float>(advance)};
}

}  // namespace lockstep::render
