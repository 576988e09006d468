#pragma once

#include "render/shadow_map.hpp"
#include "render/surfaces.hpp"

namespace lockstep::render {

// Turns surfaces into a picture, in compute shaders.
class Lighting {
 public:
  // Finds the shadows and the hollows, from every second pixel each way, or else finely: from each,
  // and with more taps.
  void occlude(const Surfaces& surfaces, const ShadowMap& shadows, const Canvas& canvas,
               const SolidView& view, bool fine);
  // Instead of that, leaves every surface open to the lamp and the sky.
  void occludeNothing();
  // Fills the canvas. A brightness of 1 is the usual one.
  void shade(const Surfaces& surfaces, const Canvas& canvas, float brightness) const;

 private:
  void makeCells(glm::ivec2 cells, int side);

  Program occlusion_{"view.glsl", "surface.glsl", "openness.glsl", "shadow.glsl", "occlusion.comp"};
  Program soften_{"openness.glsl", "soften.comp"};
  Program light_{"view.glsl", "surface.glsl", "openness.glsl", "studio.glsl", "light.comp"};

  glm::ivec2 cells_{0};
  Texture grainy_;
  Texture openness_;
};

}  // namespace lockstep::render
