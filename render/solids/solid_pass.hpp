#pragma once

#include <span>

#include "render/camera.hpp"
#include "render/post/fxaa.hpp"
#include "render/solids/body_painter.hpp"
#include "render/solids/lighting.hpp"
#include "render/solids/mesh_painter.hpp"
#include "render/solids/plane_painter.hpp"
#include "render/solids/shadow_map.hpp"
#include "render/solids/sticks.hpp"
#include "render/solids/vessel_painter.hpp"
#include "render/style.hpp"

namespace lockstep::render {

// Draws solids, their walls and their contacts: deferred shading for the opaque surfaces, and then
// a forward pass for the sticks and the glass.
class SolidPass {
 public:
  explicit SolidPass(const Scenery& scenery);

  void setBodies(const Scenery& scenery);
  void placeWalls(std::span<const WallPose> poses);
  void showContacts(Overlay overlay, std::span<const std::byte> marks);
  void draw(const Camera& camera, const Style& style, const Framebuffer& framebuffer);

 private:
  struct StickBuffer {
    StickBuffer() = default;
    explicit StickBuffer(const std::vector<Stick>& sticks)
        : buffer(makeBuffer(sticks)), count(static_cast<int>(sticks.size())) {}

    Buffer buffer;
    int count = 0;
  };

  void drawSticks(const StickBuffer& sticks) const;

  struct LoadedOutline {
    Lines lines;
    glm::vec4 color;
    bool dashed;
  };

  int count_ = 0;
  glm::vec3 period_;
  std::vector<LoadedOutline> outlines_;
  std::vector<Rope> ropes_;
  std::vector<WallPose> poses_;
  Overlay overlay_ = Overlay::bodies;
  StickBuffer ropeSticks_;
  StickBuffer contactSticks_;

  BodyPainter bodies_;
  PlanePainter planes_;
  VesselPainter vessels_;
  MeshPainter meshes_;
  LinePainter lines_;
  Program stick_{"view.glsl", "bodies.glsl", "stick.vert", "view.glsl", "rays.glsl", "stick.frag"};
  ShadowMap shadows_;
  GBuffer gBuffer_;
  Lighting lighting_;
  Fxaa fxaa_;
  Buffer lampView_ = makeBuffer(sizeof(SolidView));
  Buffer cameraView_ = makeBuffer(sizeof(SolidView));
  VertexArray noAttributes_ = makeVertexArray();
};

}  // namespace lockstep::render
