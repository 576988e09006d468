#include "render/solids/g_buffer.hpp"

#include <array>

namespace lockstep::render {

void GBuffer::begin(const Framebuffer& framebuffer) {
  if (framebuffer.size() != size_) {
    size_ = framebuffer.size();
    paints_ = makeTexture(size_, GL_RGBA8);
    normals_ = makeTexture(size_, GL_RGB10_A2);
    constexpr std::array<GLenum, 2> targets{GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1};
    glNamedFramebufferTexture(framebuffer_.id(), targets[0], paints_.id(), 0);
    glNamedFramebufferTexture(framebuffer_.id(), targets[1], normals_.id(), 0);
    glNamedFramebufferDrawBuffers(framebuffer_.id(), targets.size(), targets.data());
  }
  glNamedFramebufferTexture(framebuffer_.id(), GL_DEPTH_ATTACHMENT, framebuffer.depthTexture(), 0);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.id());
  glViewport(0, 0, size_.x, size_.y);
  // Only depth is cleared. It marks the empty pixels, where the other targets are ignored.
  glClear(GL_DEPTH_BUFFER_BIT);
}

}  // namespace lockstep::render
