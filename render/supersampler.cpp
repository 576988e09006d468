#include "render/supersampler.hpp"

namespace lockstep::render {

void Supersampler::draw(int side, const Camera& camera, const Canvas& canvas,
                        const std::function<void(const Camera&)>& paint) {
  if (canvas.size() != size_) {
    sums_ = makeTexture(canvas.size(), GL_RG32UI, GL_NEAREST);
    size_ = canvas.size();
  }
  const int samples = side * side;
  program_.set("samples", samples);
  for (int sample = 0; sample < samples; ++sample) {
    // A sheared grid has each sample in a row and a column of its own, which suits level edges.
    const glm::ivec2 cell(sample % side, sample / side);
    const glm::vec2 fine = side * cell + glm::ivec2(cell.y, side - 1 - cell.x);
    paint(camera.shifted((fine + 0.5F) / static_cast<float>(samples) - 0.5F));
    bindImage(0, canvas.colorTexture(), GL_READ_WRITE, GL_RGBA8);
    bindImage(1, sums_.id(), GL_READ_WRITE, GL_RG32UI);
    program_.set("earlier", sample);
    program_.dispatch(size_);
  }
}

}  // namespace lockstep::render
