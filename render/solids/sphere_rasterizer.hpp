#pragma once

#include "render/solids/g_buffer.hpp"
#include "render/solids/solid_view.hpp"

namespace lockstep::render {

// A software rasteriser for very many spheres, in compute shaders: see
// shaders/solids/crowd_cover.glsl.
class SphereRasterizer {
 public:
  // `members` lists the spheres among other bodies, or is empty if there are no others.
  void setSpheres(int spheres, const std::vector<Member>& members);

  // Writes the minimum of the texture's value and the spheres' range (linear depth), in the bound
  // view.
  void drawRanges(const Texture& ranges) const;
  // Must come first after GBuffer::begin, since it overwrites the G-buffer without a depth test.
  void drawGBuffer(const GBuffer& gBuffer, glm::ivec2 size);

 private:
  void cover(bool naming) const;

  int spheres_ = 0;
  Buffer members_;
  Buffer queues_;
  Buffer queued_;
  Program small_{"view.glsl", "bodies.glsl", "crowd_cover.glsl", "crowd_small.comp"};
  Program large_{"view.glsl", "bodies.glsl", "crowd_cover.glsl", "crowd_large.comp"};
  Program surface_{"view.glsl", "bodies.glsl", "rays.glsl", "surface.glsl", "crowd_surface.comp"};
  Program depth_{"crowd_depth.vert", "view.glsl", "crowd_depth.frag"};

  glm::ivec2 size_{0};
  Texture ranges_;
  Texture owners_;
};

}  // namespace lockstep::render
