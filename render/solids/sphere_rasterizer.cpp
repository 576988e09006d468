#include "render/solids/sphere_rasterizer.hpp"

#include "render/gl/rows.hpp"

namespace lockstep::render {
namespace {

// As in shaders/solids/crowd_cover.glsl.
constexpr int queueCount = 2;
constexpr std::size_t queueBytes = 4 * sizeof(GLuint);

}  // namespace

void SphereRasterizer::setSpheres(int spheres, const std::vector<Member>& members) {
  spheres_ = spheres;
  members_ = makeBuffer(members);
  queues_ = makeBuffer(queueCount * queueBytes);
  queued_ = makeBuffer(spheres * sizeof(GLint));
  small_.set("allBodies", static_cast<int>(members.empty()));
  small_.set("sphereCount", spheres);
  large_.set("sphereCount", spheres);
}

void SphereRasterizer::drawRanges(const Texture& ranges) const {
  clearBuffer(queues_.id());
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, members_.id());
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 3, queues_.id());
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 4, queued_.id());
  glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, queues_.id());
  bindImage(0, ranges.id(), GL_READ_WRITE, GL_R32UI);
  cover(false);
}

void SphereRasterizer::drawGBuffer(const GBuffer& gBuffer, glm::ivec2 size) {
  if (size != size_) {
    size_ = size;
    ranges_ = makeTexture(size, GL_R32F);
    owners_ = makeTexture(size, GL_R32UI, GL_NEAREST);
  }
  constexpr GLuint nobody = ~0U;
  glClearTexImage(ranges_.id(), 0, GL_RED, GL_FLOAT, &emptyRange);
  glClearTexImage(owners_.id(), 0, GL_RED_INTEGER, GL_UNSIGNED_INT, &nobody);
  bindImage(1, owners_.id(), GL_READ_WRITE, GL_R32UI);
  drawRanges(ranges_);
  cover(true);

  bindImage(2, gBuffer.paints().id(), GL_WRITE_ONLY, GL_RGBA8);
  bindImage(3, gBuffer.normals().id(), GL_WRITE_ONLY, GL_RGB10_A2);
  surface_.dispatch(size, GL_FRAMEBUFFER_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT);

  glBindTextureUnit(0, ranges_.id());
  depth_.use();
  glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

// The dispatches for the three sizes of sphere only take atomic minima, so they need no barrier
// between them except for filling the queues.
void SphereRasterizer::cover(bool naming) const {
  small_.set("naming", static_cast<int>(naming));
  small_.dispatch(inRows(spheres_),
                  naming ? 0 : GL_COMMAND_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT);
  large_.set("naming", static_cast<int>(naming));
  large_.use();
  // The largest spheres go first, since they occlude the most.
  for (int queue = queueCount - 1; queue >= 0; --queue) {
    large_.set("queue", queue);
    glDispatchComputeIndirect(static_cast<GLintptr>(queue * queueBytes));
  }
  glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT |
                  GL_TEXTURE_UPDATE_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT |
                  GL_BUFFER_UPDATE_BARRIER_BIT);
}

}  // namespace lockstep::render
