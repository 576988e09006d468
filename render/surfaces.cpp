#include "render/surfaces.hpp"

#include <array>

namespace lockstep::render {

void Surfaces::begin(const Canvas& canvas) {
  if (canvas.size() != size_) {
    size_ = canvas.size();
    paints_ = makeTexture(size_, GL_RGBA8);
    normals_ = makeTexture(size_, GL_RGB10_A2);
    constexpr std::array<GLenum, 2> targets{GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1};
    glNamedFramebufferTexture(framebuffer_.id(), targets[0], paints_.id(), 0);
    glNamedFramebufferTexture(framebuffer_.id(), targets[1], normals_.id(), 0);
    glNamedFramebufferDrawBuffers(framebuffer_.id(), targets.size(), targets.data());
  }
  glNamedFramebufferTexture(framebuffer_.id(), GL_DEPTH_ATTACHMENT, canvas.depthTexture(), 0);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.id());
  glViewport(0, 0, size_.x, size_.y);
  // The depth says where there is no surface, and what the others hold there is not used.
  glClear(GL_DEPTH_BUFFER_BIT);
}

}  // namespace lockstep::render
