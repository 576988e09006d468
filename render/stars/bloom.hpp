#pragma once

#include <vector>

#include "render/gl/gl.hpp"

namespace lockstep::render {

// Bloom: the haze around bright light, as a sum of blurs of doubling width. Its finest level is a
// grid of cells that are a fixed fraction of the picture, so it looks the same at any resolution.
class Bloom {
 public:
  void resize(glm::ivec2 pictureSize);
  // Blurs the light in the bound buffers: that of the cells, or if `fromPixels` that of the pixels.
  void spread(bool fromPixels, bool keepsColors);

  // In pixels.
  [[nodiscard]] int cellSide() const { return cellSide_; }
  // The buffer that stars add their light to, with four integers for each cell.
  [[nodiscard]] GLuint coarseLight() const { return coarseLight_.id(); }
  // The values in these two textures are light per pixel, not per cell.
  [[nodiscard]] GLuint texture() const { return levels_.front().spread.id(); }
  [[nodiscard]] GLuint smallPicture() const { return levels_.at(1).shrunk.id(); }

 private:
  struct Level {
    glm::ivec2 size;
    Texture shrunk;
    Texture spread;
  };

  Program gather_{"starlight.glsl", "bloom_gather.comp"};
  Program blur_{"bloom_blur.comp"};
  int cellSide_ = 0;
  Buffer coarseLight_;
  std::vector<Level> levels_;
};

}  // namespace lockstep::render
