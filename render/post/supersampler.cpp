#include "render/post/supersampler.hpp"

namespace lockstep::render {

void Supersampler::draw(int side, const Camera& camera, const Framebuffer& framebuffer,
                        const std::function<void(const Camera&)>& paint) {
  if (framebuffer.size() != size_) {
    sums_ = makeTexture(framebuffer.size(), GL_RG32UI, GL_NEAREST);
    size_ = framebuffer.size();
  }
  const int samples = side * side;
  program_.set("samples", samples);
  for (int sample = 0; sample < samples; ++sample) {
    // A rotated-grid pattern: each sample has its own row and column, which suits edges that are
    // nearly horizontal or vertical.
    const glm::ivec2 cell(sample % side, sample / side);
    const glm::vec2 fine = side * cell + glm::ivec2(cell.y, side - 1 - cell.x);
    paint(camera.shifted((fine + 0.5F) / static_cast<float>(samples) - 0.5F));
    bindImage(0, framebuffer.colorTexture(), GL_READ_WRITE, GL_RGBA8);
    bindImage(1, sums_.id(), GL_READ_WRITE, GL_RG32UI);
    program_.set("earlier", sample);
    program_.dispatch(size_);
  }
}

}  // namespace lockstep::render
