#pragma once

#include <map>
#include <optional>
#include <vector>

#include "render/scenery.hpp"
#include "render/solids/shadow_map.hpp"
#include "render/solids/sphere_rasterizer.hpp"

namespace lockstep::render {

// Draws the bodies, with one call for each kind of shape. There are no meshes: vertex shaders pull
// from the body buffer, and round shapes are ray-cast impostors. The caller binds the render
// target.
class BodyPainter {
 public:
  explicit BodyPainter(const Scenery& scenery);

  void drawShadows(const ShadowMap& shadows);
  void drawGBuffer(const GBuffer& gBuffer, glm::ivec2 size);
  void drawGhosts();

  [[nodiscard]] bool hasCrowd() const { return crowd_.has_value(); }

 private:
  struct Batch {
    std::string_view vertexShader;
    std::string_view fragmentShader;
    int vertices;
    Buffer members;
    std::map<std::string_view, Program> programs{};  // each compiled when it is first needed
  };

  // `keeper` is the GLSL file that defines `keep`, the function that writes a fragment's outputs
  // for this pass: shadow map, G-buffer or ghost.
  void draw(Batch& batch, std::string_view keeper) const;

  bool allSpheres_;
  Batch boxes_;
  Batch capsules_;
  Batch spheres_;
  std::optional<SphereRasterizer> crowd_;  // if present, draws the spheres except as ghosts
};

}  // namespace lockstep::render
