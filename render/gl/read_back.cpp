#include "render/gl/read_back.hpp"

#include <stdexcept>

namespace lockstep::render {

ReadBack::ReadBack(glm::ivec2 size) {
  constexpr GLbitfield access = GL_MAP_READ_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
  const GLsizeiptr bytes = GLsizeiptr{4} * size.x * size.y;
  GLuint id = 0;
  glCreateBuffers(1, &id);
  buffer_ = Buffer(id);
  // Client storage, since the CPU reads mapped GPU memory very slowly.
  glNamedBufferStorage(id, bytes, nullptr, access | GL_CLIENT_STORAGE_BIT);
  const void* const start = glMapNamedBufferRange(id, 0, bytes, access);
  checkOpenGl("making room for the video's pictures");
  pixels_ = {static_cast<const std::uint8_t*>(start), static_cast<std::size_t>(bytes)};
}

void ReadBack::start(const Framebuffer& framebuffer) {
  // Drivers copy asynchronously only in the texture's own format.
  glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer_.id());
  glGetTextureImage(framebuffer.colorTexture(), 0, GL_RGBA, GL_UNSIGNED_BYTE,
                    static_cast<GLsizei>(pixels_.size()), nullptr);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  fence_.reset(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
  // With no window there is no buffer swap, so nothing else would flush the commands.
  glFlush();
  checkOpenGl("reading the picture");
}

bool ReadBack::arrived() const { return arrivesWithin(0); }

void ReadBack::wait() const {
  constexpr GLuint64 second = 1'000'000'000;
  while (!arrivesWithin(second)) {
  }
}

bool ReadBack::arrivesWithin(GLuint64 nanoseconds) const {
  const GLenum result = glClientWaitSync(fence_.get(), 0, nanoseconds);
  if (result == GL_WAIT_FAILED) throw std::runtime_error("OpenGL failed while reading the picture");
  return result != GL_TIMEOUT_EXPIRED;
}

}  // namespace lockstep::render
