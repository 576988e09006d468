#pragma once

#include <optional>
#include <vector>

#include "render/solids/compound_painter.hpp"
#include "render/solids/shadow_map.hpp"
#include "render/solids/sphere_rasterizer.hpp"

namespace lockstep::render {

// Draws the bodies and their joints, with one call for each kind of shape. Vertex shaders pull from
// the body buffer, and round shapes are ray-cast impostors. The caller binds the render target.
class BodyPainter {
 public:
  explicit BodyPainter(const Scenery& scenery) : compounds_(scenery.compounds) {}

  // Takes the scenery's shapes and links, in place of any earlier ones.
  void setBodies(const Scenery& scenery);

  void drawShadows(const ShadowMap& shadows);
  void drawGBuffer(const GBuffer& gBuffer, glm::ivec2 size);
  void drawGhosts();

  [[nodiscard]] bool hasCrowd() const { return crowd_.has_value(); }

 private:
  struct Batch {
    PassPrograms programs;
    int verticesEach;
    GLuint binding = 2;
    int count = 0;
    Buffer members{};

    template <class Each>
    void fill(const std::vector<Each>& list) {
      count = static_cast<int>(list.size());
      members = makeBuffer(list);
    }
  };

  void draw(Batch& batch, Pass pass) const;
  void drawAllButSpheres(Pass pass);

  bool allSpheres_ = true;
  Batch boxes_{{{"bounding_box.glsl", "rounded_box.vert"}, "box.frag"}, boxVertices};
  Batch capsules_{{{"bounding_box.glsl", "rounded_box.vert"}, "capsule.frag"}, boxVertices};
  Batch spheres_{{{"sphere.vert"}, "sphere.frag"}, 6};
  Batch links_{{{"bounding_box.glsl", "link.vert"}, "capsule.frag"}, boxVertices, 3};
  CompoundPainter compounds_;
  std::optional<SphereRasterizer> crowd_;  // if present, draws the spheres except as ghosts
};

}  // namespace lockstep::render
