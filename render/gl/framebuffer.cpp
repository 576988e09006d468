#include "render/gl/framebuffer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <stdexcept>

namespace lockstep::render {
namespace {

glm::ivec2 withinLimits(glm::ivec2 size) {
  if (std::max(size.x, size.y) <= Framebuffer::largestSide()) return size;
  throw std::runtime_error(
      fmt::format("cannot draw {}x{} pixels: this OpenGL draws up to {} a side", size.x, size.y,
                  Framebuffer::largestSide()));
}

}  // namespace

int Framebuffer::largestSide() {
  GLint texture = 0;
  std::array<GLint, 2> viewport{};
  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &texture);
  glGetIntegerv(GL_MAX_VIEWPORT_DIMS, viewport.data());
  return std::min({texture, viewport[0], viewport[1]});
}

Framebuffer::Framebuffer(glm::ivec2 size)
    : size_(withinLimits(size)),
      color_(makeTexture(size, GL_RGBA8)),
      depth_(makeTexture(size, GL_DEPTH_COMPONENT32F)),
      framebuffer_(makeFramebuffer()) {
  glNamedFramebufferTexture(framebuffer_.id(), GL_COLOR_ATTACHMENT0, color_.id(), 0);
  glNamedFramebufferTexture(framebuffer_.id(), GL_DEPTH_ATTACHMENT, depth_.id(), 0);
  checkOpenGl("making room for the picture");
}

void Framebuffer::bind() const {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.id());
  glViewport(0, 0, size_.x, size_.y);
}

void Framebuffer::copyTo(glm::ivec2 corner, glm::ivec2 size) const {
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_.id());
  glBlitFramebuffer(0, 0, size_.x, size_.y, corner.x, corner.y, corner.x + size.x,
                    corner.y + size.y, GL_COLOR_BUFFER_BIT, size == size_ ? GL_NEAREST : GL_LINEAR);
}

std::vector<std::uint8_t> Framebuffer::readPixels() const {
  // Drivers read back quickly only in the texture's own format.
  std::vector<std::uint8_t> pixels(std::size_t{4} * size_.x * size_.y);
  glGetTextureImage(color_.id(), 0, GL_RGBA, GL_UNSIGNED_BYTE, static_cast<GLsizei>(pixels.size()),
                    pixels.data());
  checkOpenGl("reading the picture");
  return pixels;
}

}  // namespace lockstep::render
