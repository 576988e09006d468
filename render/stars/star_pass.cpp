#include "render/stars/star_pass.hpp"

#include <algorithm>
#include <numbers>

#include "render/gl/rows.hpp"

namespace lockstep::render {
namespace {

constexpr int fewestDenseStars = 500'000;

Program starProgram(bool dense, std::string_view shader) {
  return {"starlight.glsl", dense ? "star_dense.glsl" : "star_sparse.glsl", shader};
}

float shorterSide(glm::ivec2 size) { return static_cast<float>(std::min(size.x, size.y)); }

// Stars are drawn larger when they are sparse, and never so small that they would alias.
float starRadius(const Camera& camera, glm::ivec2 size, int count) {
  const float spacing =
      camera.pixelsPerUnit(size) / std::sqrt(static_cast<float>(std::max(count, 1)));
  const float side = shorterSide(size);
  return std::max(1.2F, std::min(side / 900 + 0.13F * spacing, side / 260));
}

// The fraction of the light that goes to bloom. It is larger with few bodies, to fill in for the
// billions of stars that they represent.
float bloomShare(int count) {
  return glm::mix(0.74F, 0.42F,
                  glm::smoothstep(3.3F, 5.7F, std::log10(static_cast<float>(count) + 1)));
}

}  // namespace

StarPass::StarPass(const Scenery& scenery)
    : count_(static_cast<int>(scenery.colors.size())),
      dense_(count_ >= fewestDenseStars),
      starLight_(std::min(0x1p20F, 0x1p31F / static_cast<float>(std::max(count_, 1)))),
      beaconCount_(static_cast<int>(scenery.beacons.size())),
      beacons_(makeBuffer(scenery.beacons)),
      splat_(starProgram(dense_, "star_splat.comp")),
      compose_(starProgram(dense_, "star_compose.comp")) {}

void StarPass::draw(const Camera& camera, const Style& style, const Framebuffer& framebuffer) {
  const int planes = style.keepsColors ? 4 : 3;
  if (framebuffer.size() != size_ || planes != planes_) {
    const std::size_t bytes =
        checkedStorageSize(sizeof(GLuint) * framebuffer.size().x * framebuffer.size().y,
                           "stars in a picture of this size");
    for (int plane = 0; Buffer & buffer : light_) buffer = makeBuffer(plane++ < planes ? bytes : 0);
    planes_ = planes;
    for (const Program* program : {&splat_, &compose_, &beacon_})
      program->set("keepsColors", static_cast<int>(style.keepsColors));
    bloom_.resize(framebuffer.size());
    size_ = framebuffer.size();
  }
  for (int plane = 0; const GLuint binding : {2, 5, 6, 7}) {
    if (plane < planes) clearBuffer(light_.at(plane).id());
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, light_.at(plane++).id());
  }
  clearBuffer(bloom_.coarseLight());
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 3, bloom_.coarseLight());
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 4, gain_.id());
  const float radius = starRadius(camera, size_, count_);
  splat(camera, style, radius);
  bloom_.spread(dense_, style.keepsColors);
  meter(style, radius);

  glBindTextureUnit(0, bloom_.texture());
  bindImage(0, framebuffer.colorTexture(), GL_WRITE_ONLY, GL_RGBA8);
  compose_.set("size", size_);
  compose_.set("cellSide", bloom_.cellSide());
  compose_.set("bloomWeight", bloomShare(count_));
  compose_.dispatch(size_);

  framebuffer.bind();
  if (beaconCount_ > 0) drawBeacons(camera, style);
}

void StarPass::splat(const Camera& camera, const Style& style, float radius) {
  splat_.set("count", count_);
  splat_.set("size", size_);
  splat_.set("cellSide", bloom_.cellSide());
  splat_.set("toClip", camera.projection(size_) * camera.view());
  splat_.set("targetRange", camera.distance());
  splat_.set("cut", style.cut);
  splat_.set("radius", radius);
  splat_.set("starLight", starLight_);
  splat_.dispatch(inRows(count_));
}

// Automatic exposure. The gain stays on the GPU and depends on this frame alone, so there is no
// readback, a paused picture does not change, and a screenshot of another size is exposed alike.
void StarPass::meter(const Style& style, float radius) {
  constexpr float brightestPeak = 60;
  const float area = std::numbers::pi_v<float> * radius * radius / 3;
  glBindTextureUnit(0, bloom_.smallPicture());
  meter_.set("mostGain", brightestPeak * area / starLight_);
  meter_.set("brightness", style.brightness);
  meter_.dispatch({1, 1});
}

void StarPass::drawBeacons(const Camera& camera, const Style& style) const {
  glBindVertexArray(noAttributes_.id());
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, beacons_.id());
  beacon_.use();
  beacon_.set("toClip", camera.projection(size_) * camera.view());
  beacon_.set("size", size_);
  beacon_.set("cut", style.cut);
  beacon_.set("unit", std::max(2.0F, shorterSide(size_) / 200));
  beacon_.set("brightness", style.brightness);
  glEnable(GL_BLEND);
  glBlendEquation(GL_FUNC_ADD);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_COLOR);
  glDrawArrays(GL_TRIANGLES, 0, 6 * beaconCount_);
  glDisable(GL_BLEND);
}

}  // namespace lockstep::render
