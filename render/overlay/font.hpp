#pragma once

#include <map>
#include <memory>

#include "render/gl/gl.hpp"

struct stbtt_fontinfo;

namespace lockstep::render {

// The typeface at one size. A letter is rasterised when it is first used, so it is sharp at any
// size and in any alphabet that the typeface has.
class Font {
 public:
  // In pixels, with y up from the baseline.
  struct Glyph {
    glm::vec2 corner;
    glm::vec2 size;
    glm::vec2 inAtlas;  // where its top left is
    float advance;
  };

  explicit Font(int height);
  Font(const Font&) = delete;
  Font& operator=(const Font&) = delete;
  ~Font();

  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] GLuint atlas() const { return atlas_.id(); }
  // Once the atlas is full, a new letter is blank but keeps its advance.
  const Glyph& glyph(char32_t letter);

 private:
  int height_;
  std::unique_ptr<stbtt_fontinfo> face_;
  float scale_;
  Texture atlas_;
  std::map<int, Glyph> glyphs_;  // by glyph index, so all missing letters share one entry
};

}  // namespace lockstep::render
