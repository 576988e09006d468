#include "render/polish.hpp"

namespace lockstep::render {

void Polish::apply(const Canvas& canvas) {
  if (canvas.size() != size_) {
    size_ = canvas.size();
    rough_ = makeTexture(size_, GL_RGBA8);
  }
  // A pixel must not read neighbours that have been smoothed already.
  glCopyImageSubData(canvas.colorTexture(), GL_TEXTURE_2D, 0, 0, 0, 0, rough_.id(), GL_TEXTURE_2D,
                     0, 0, 0, 0, size_.x, size_.y, 1);
  glBindTextureUnit(0, rough_.id());
  bindImage(0, canvas.colorTexture(), GL_WRITE_ONLY, GL_RGBA8);
  polish_.set("size", size_);
  constexpr int columnHeight = 8;
  polish_.dispatch({size_.x, (size_.y + columnHeight - 1) / columnHeight});
}

}  // namespace lockstep::render
