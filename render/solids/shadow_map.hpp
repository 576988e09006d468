#pragma once

#include "render/solids/solid_view.hpp"

namespace lockstep::render {

// The shadow map: the range (linear depth) from a distant lamp to the bodies around the origin. It
// is a float texture and not a depth texture, so that both rasterisation and compute shaders can
// write it.
class ShadowMap {
 public:
  static glm::vec3 towardsLamp();
  // The lamp's view matrix.
  static glm::mat4 toLamp();

  // Clears it and binds it as the render target, at a resolution that suits a picture of this size.
  void begin(glm::ivec2 pictureSize);
  [[nodiscard]] SolidView view() const;
  [[nodiscard]] const Texture& ranges() const { return ranges_; }

 private:
  int side_ = 0;
  Texture ranges_;
  FramebufferObject framebuffer_ = makeFramebuffer();
};

}  // namespace lockstep::render
