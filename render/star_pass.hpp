#pragma once

#include <array>

#include "render/camera.hpp"
#include "render/canvas.hpp"
#include "render/glow.hpp"
#include "render/scenery.hpp"
#include "render/style.hpp"

namespace lockstep::render {

// Draws point masses as stars, in compute shaders: data-centre GPUs have little raster hardware,
// and adding light with integer atomics gives the same picture in any order.
class StarPass {
 public:
  explicit StarPass(const Scenery& scenery);

  void draw(const Camera& camera, const Style& style, const Canvas& canvas);

 private:
  void splat(const Camera& camera, const Style& style, float radius);
  void meter(const Style& style, float radius);
  void drawBeacons(const Camera& camera, const Style& style) const;

  int count_;
  // So many of them are one pixel each, which the last pass then softens.
  bool dense_;
  // The integer that a white star of full brightness adds up to. All of them together still fit.
  float starLight_;
  int beaconCount_;
  Buffer beacons_;

  Program splat_;
  Program meter_{"star_meter.comp"};
  Program compose_;
  Program beacon_{"star_beacon.vert", "star_beacon.frag"};
  VertexArray noAttributes_ = makeVertexArray();

  glm::ivec2 size_{0};
  int planes_ = 0;
  std::array<Buffer, 4> light_;  // so many of them have an integer a pixel
  Buffer gain_ = makeBuffer(sizeof(float));
  Glow glow_;
};

}  // namespace lockstep::render
