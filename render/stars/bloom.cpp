#include "render/stars/bloom.hpp"

#include <algorithm>
#include <array>

namespace lockstep::render {
namespace {

constexpr int cellsAcross = 150;
// Each level's weight in the bloom, from the finest.
constexpr std::array<float, 6> levelShares{0.14F, 0.3F, 0.26F, 0.16F, 0.09F, 0.05F};

void writeTo(const Texture& texture) { bindImage(0, texture.id(), GL_WRITE_ONLY, GL_RGBA32F); }

}  // namespace

void Bloom::resize(glm::ivec2 pictureSize) {
  cellSide_ = std::max(1, (std::min(pictureSize.x, pictureSize.y) + cellsAcross / 2) / cellsAcross);
  glm::ivec2 size = (pictureSize + cellSide_ - 1) / cellSide_;
  coarseLight_ = makeBuffer(4 * sizeof(GLuint) * size.x * size.y);
  levels_.clear();
  for (; levels_.size() < levelShares.size(); size = (size + 1) / 2)
    levels_.push_back({size, makeTexture(size, GL_RGBA32F), makeTexture(size, GL_RGBA32F)});
  gather_.set("size", pictureSize);
  gather_.set("cellSide", cellSide_);
}

// Downsamples into a pyramid, then upsamples and adds each level into the next finer one.
void Bloom::spread(bool fromPixels, bool keepsColors) {
  writeTo(levels_.front().shrunk);
  gather_.set("fromPixels", static_cast<int>(fromPixels));
  gather_.set("keepsColors", static_cast<int>(keepsColors));
  gather_.dispatch(levels_.front().size);

  blur_.set("kept", 0.0F);
  blur_.set("added", 1.0F);
  for (std::size_t i = 1; i < levels_.size(); ++i) {
    glBindTextureUnit(0, levels_[i - 1].shrunk.id());
    writeTo(levels_[i].shrunk);
    blur_.dispatch(levels_[i].size);
  }
  for (std::size_t i = levels_.size() - 1; i > 0; --i) {
    const bool coarsest = i + 1 == levels_.size();
    glBindTextureUnit(0, (coarsest ? levels_[i].shrunk : levels_[i].spread).id());
    glBindTextureUnit(1, levels_[i - 1].shrunk.id());
    writeTo(levels_[i - 1].spread);
    blur_.set("kept", levelShares.at(i - 1));
    blur_.set("added", coarsest ? levelShares.back() : 1.0F);
    blur_.dispatch(levels_[i - 1].size);
  }
}

}  // namespace lockstep::render
