#include "render/solids/solid_pass.hpp"

#include <stdexcept>

namespace lockstep::render {
namespace {

// Runs `draw` with blending on and depth writes off.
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
    : period_(scenery.period),
      poses_(scenery.wallPoses.size()),
      bodies_(scenery),
      planes_(scenery),
      vessels_(scenery),
      meshes_(scenery) {
  setBodies(scenery);
  placeWalls(scenery.wallPoses);
}

void SolidPass::setBodies(const Scenery& scenery) {
  count_ = static_cast<int>(scenery.colors.size());
  ropes_ = scenery.ropes;
  bodies_.setBodies(scenery);
  outlines_.clear();
  for (const auto& [ends, color, dashed] : scenery.outlines)
    outlines_.push_back({Lines(ends), color, dashed});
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

void SolidPass::draw(const Camera& camera, const Style& style, const Framebuffer& framebuffer) {
  const auto lookThrough = [&](SolidView view, const Buffer& buffer) {
    view.cut = style.cut;
    view.targetRange = camera.distance();
    view.bodyCount = count_;
    view.towardsLamp = {ShadowMap::towardsLamp(), 0};
    view.period = {period_, 0};
    view.bind(buffer);
  };
  const bool opaqueBodies = overlay_ == Overlay::bodies;
  const bool supersampled = style.supersample > 1;
  glBindVertexArray(noAttributes_.id());

  if (opaqueBodies) {
    shadows_.begin(framebuffer.size());
    lookThrough(shadows_.view(), lampView_);
    blended(GL_MIN, [&] {
      meshes_.drawOpaque(poses_, Pass::shadowMap);
      bodies_.drawShadows(shadows_);
    });
  }

  const SolidView cameraView(camera.view(), camera.projection(framebuffer.size()),
                             framebuffer.size());
  lookThrough(cameraView, cameraView_);
  glEnable(GL_DEPTH_TEST);
  gBuffer_.begin(framebuffer);
  if (opaqueBodies) {
    bodies_.drawGBuffer(gBuffer_, framebuffer.size());
    meshes_.drawOpaque(poses_, Pass::gBuffer);
  }
  planes_.drawOpaque(style.forNegative && opaqueBodies);

  framebuffer.bind();
  if (opaqueBodies) {
    // With very many spheres the crevices are a pixel or two wide, and need full resolution.
    lighting_.occlude(gBuffer_, shadows_, framebuffer, cameraView,
                      supersampled || bodies_.hasCrowd());
    lighting_.shade(gBuffer_, framebuffer, 1, style.forNegative);
  } else {
    // The bodies become ghosts, faint outlines that show the contacts inside. The walls are dimmed
    // to stay darker than those.
    lighting_.occludeNothing();
    lighting_.shade(gBuffer_, framebuffer, 0.08F);
    blended(GL_MAX, [&] { bodies_.drawGhosts(); });
  }
  drawSticks(contactSticks_);
  drawSticks(ropeSticks_);
  blended(GL_FUNC_ADD, [&] {
    planes_.drawPanes();
    vessels_.draw(poses_);
    meshes_.drawGlass(poses_, lines_, !opaqueBodies);
    for (const auto& [lines, color, dashed] : outlines_)
      lines_.draw(lines, glm::mat4(1), color, dashed);
  });
  glDisable(GL_DEPTH_TEST);

  if (!supersampled) fxaa_.apply(framebuffer);
}

void SolidPass::drawSticks(const StickBuffer& sticks) const {
  if (sticks.count == 0) return;
  stick_.use();
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 3, sticks.buffer.id());
  glDrawArrays(GL_TRIANGLES, 0, 6 * sticks.count);
}

}  // namespace lockstep::render
