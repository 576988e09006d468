#include "render/post/fxaa.hpp"

namespace lockstep::render {

void Fxaa::apply(const Framebuffer& framebuffer) {
  if (framebuffer.size() != size_) {
    size_ = framebuffer.size();
    rough_ = makeTexture(size_, GL_RGBA8);
  }
  // A pixel must not read neighbours that have been smoothed already.
  glCopyImageSubData(framebuffer.colorTexture(), GL_TEXTURE_2D, 0, 0, 0, 0, rough_.id(),
                     GL_TEXTURE_2D, 0, 0, 0, 0, size_.x, size_.y, 1);
  glBindTextureUnit(0, rough_.id());
  bindImage(0, framebuffer.colorTexture(), GL_WRITE_ONLY, GL_RGBA8);
  fxaa_.set("size", size_);
  constexpr int columnHeight = 8;
  fxaa_.dispatch({size_.x, (size_.y + columnHeight - 1) / columnHeight});
}

}  // namespace lockstep::render
