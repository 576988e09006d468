#pragma once

#include <array>

#include "render/camera.hpp"
#include "render/gl/framebuffer.hpp"
#include "render/scenery.hpp"
#include "render/stars/bloom.hpp"
#include "render/style.hpp"

namespace lockstep::render {

// Draws point masses as stars, in compute shaders: data-centre GPUs have little raster hardware,
// and adding light with integer atomics gives the same picture in any order.
class StarPass {
 public:
  explicit StarPass(const Scenery& scenery);

  void draw(const Camera& camera, const Style& style, const Framebuffer& framebuffer);

 private:
  void splat(const Camera& camera, const Style& style, float radius);
  void meter(const Style& style, float radius);
  void drawBeacons(const Camera& camera, const Style& style) const;

  int count_;
  // With very many stars, each is splatted to one pixel, and the last pass blurs them.
  bool dense_;
  // The fixed-point total of one white star at full brightness. It is small enough that all stars
  // together cannot overflow a pixel.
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
  std::array<Buffer, 4> light_;  // the first planes_ hold one integer per pixel
  Buffer gain_ = makeBuffer(sizeof(float));
  Bloom bloom_;
};

}  // namespace lockstep::render
