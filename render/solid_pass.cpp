#include "render/solid_pass.hpp"

#include <stdexcept>

namespace lockstep::render {
namespace {

// What `draw` draws is blended in, and hides nothing that comes later.
template <class Draw>
void blended(GLenum equation, Draw draw) {
  glDepthMask(GL_FALSE);
  glEnable(GL_BLEND);
  glBlendEquation(equation);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  draw();
  glBlendEquation(GL_FUNC_ADD);
  glDisable(GL_BLEND);
  glDepthMask(GL_TRUE);
}

}  // namespace

SolidPass::SolidPass(const Scenery& scenery)
    : count_(static_cast<int>(scenery.colors.size())),
      ropes_(scenery.ropes),
      poses_(scenery.wallPoses.size()),
      bodies_(scenery),
      planes_(scenery),
      vessels_(scenery) {
  placeWalls(scenery.wallPoses);
}

void SolidPass::placeWalls(std::span<const WallPose> poses) {
  if (poses.size() != poses_.size()) throw std::logic_error("each wall needs one pose");
  poses_.assign(poses.begin(), poses.end());
  planes_.place(poses_);
  ropeSticks_ = StickBuffer(ropeSticks(ropes_, poses_));
}

void SolidPass::showContacts(Overlay overlay, std::span<const std::byte> marks) {
  overlay_ = overlay;
  contactSticks_ = StickBuffer(contactSticks(overlay, marks));
}

void SolidPass::draw(const Camera& camera, const Style& style, const Canvas& canvas) {
  const auto lookThrough = [&](SolidView view, const Buffer& buffer) {
    view.cut = style.cut;
    view.targetRange = camera.distance();
    view.bodyCount = count_;
    view.towardsLamp = {ShadowMap::towardsLamp(), 0};
    view.bind(buffer);
  };
  const bool opaqueBodies = overlay_ == Overlay::bodies;
  const bool supersampled = style.supersample > 1;
  glBindVertexArray(noAttributes_.id());

  if (opaqueBodies) {
    shadows_.begin(canvas.size());
    lookThrough(shadows_.view(), lampView_);
    blended(GL_MIN, [&] { bodies_.drawShadows(shadows_); });
  }

  const SolidView cameraView(camera.view(), camera.projection(canvas.size()), canvas.size());
  lookThrough(cameraView, cameraView_);
  glEnable(GL_DEPTH_TEST);
  surfaces_.begin(canvas);
  if (opaqueBodies) bodies_.drawSurfaces(surfaces_, canvas.size());
  planes_.drawOpaque();

  canvas.bind();
  if (opaqueBodies) {
    // A crowd's hollows are only a pixel or two wide.
    lighting_.occlude(surfaces_, shadows_, canvas, cameraView, supersampled || bodies_.hasCrowd());
    lighting_.shade(surfaces_, canvas, 1);
  } else {
    // Dimmed, to stay darker than the ghosts.
    lighting_.occludeNothing();
    lighting_.shade(surfaces_, canvas, 0.08F);
    blended(GL_MAX, [&] { bodies_.drawGhosts(); });
  }
  drawSticks(contactSticks_);
  drawSticks(ropeSticks_);
  blended(GL_FUNC_ADD, [&] {
    planes_.drawPanes();
    vessels_.draw(poses_);
  });
  glDisable(GL_DEPTH_TEST);

  if (!supersampled) polish_.apply(canvas);
}

void SolidPass::drawSticks(const StickBuffer& sticks) const {
  if (sticks.count == 0) return;
  stick_.use();
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 3, sticks.buffer.id());
  glDrawArrays(GL_TRIANGLES, 0, 6 * sticks.count);
}

}  // namespace lockstep::render
