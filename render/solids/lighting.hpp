#pragma once

#include "render/solids/g_buffer.hpp"
#include "render/solids/shadow_map.hpp"

namespace lockstep::render {

// Deferred shading of the G-buffer, in compute shaders.
class Lighting {
 public:
  // Computes soft shadows and screen-space ambient occlusion (SSAO) at half resolution, or if
  // `fine` at full resolution and with more taps.
  void occlude(const GBuffer& gBuffer, const ShadowMap& shadows, const Framebuffer& framebuffer,
               const SolidView& view, bool fine);
  // The alternative to occlude(): no shadows and no ambient occlusion.
  void occludeNothing();
  // Shades every pixel of the framebuffer. A brightness of 1 is the default.
  void shade(const GBuffer& gBuffer, const Framebuffer& framebuffer, float brightness,
             bool forNegative = false) const;

 private:
  void makeCells(glm::ivec2 cells, int side);

  Program occlusion_{"view.glsl", "surface.glsl", "openness.glsl", "shadow.glsl", "occlusion.comp"};
  Program soften_{"openness.glsl", "soften.comp"};
  Program light_{"view.glsl",   "surface.glsl",  "openness.glsl",
                 "studio.glsl", "negative.glsl", "light.comp"};

  glm::ivec2 cells_{0};
  Texture grainy_;
  Texture openness_;
};

}  // namespace lockstep::render
