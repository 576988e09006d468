#include "render/renderer.hpp"

namespace lockstep::render {
namespace {

std::variant<StarPass, SolidPass> makePass(const Scenery& scenery) {
  if (scenery.solid) return SolidPass(scenery);
  return StarPass(scenery);
}

std::size_t bodyBytes(const Scenery& scenery) {
  const std::size_t count = scenery.colors.size();
  // This is the largest buffer that grows with the bodies, so checking it covers the others.
  return checkedStorageSize(
      sizeof(glm::vec4) * (scenery.solid ? 2 * count + (count + 3) / 4 : count),
      std::to_string(count) + " bodies");
}

}  // namespace

Renderer::Renderer(const Scenery& scenery)
    : count_(static_cast<int>(scenery.colors.size())),
      bodyRoom_(bodyBytes(scenery)),
      bodies_(makeBuffer(bodyRoom_)),
      colors_(makeBuffer(scenery.colors)),
      pass_(makePass(scenery)) {
  checkOpenGl("making room for the bodies");
}

bool Renderer::hasRoomFor(const Scenery& scenery) const { return bodyBytes(scenery) <= bodyRoom_; }

void Renderer::setSolids(const Scenery& scenery) {
  if (!hasRoomFor(scenery)) {
    // With some to spare, since CUDA takes long to open a new buffer.
    bodyRoom_ = bodyBytes(scenery) + bodyBytes(scenery) / 4 + (1 << 16);
    bodies_ = makeBuffer(bodyRoom_);
  }
  count_ = static_cast<int>(scenery.colors.size());
  colors_ = makeBuffer(scenery.colors);
  std::get<SolidPass>(pass_).setBodies(scenery);
  checkOpenGl("making room for the bodies");
}

void Renderer::upload(std::span<const std::byte> bodies) {
  glNamedBufferSubData(bodies_.id(), 0, static_cast<GLsizeiptr>(bodies.size()), bodies.data());
}

void Renderer::recolor(std::span<const std::uint32_t> colors) {
  glNamedBufferSubData(colors_.id(), 0, static_cast<GLsizeiptr>(colors.size_bytes()),
                       colors.data());
}

std::vector<glm::vec4> Renderer::fetch(std::span<const int> places) {
  if (places.empty()) return {};
  if (!fetcher_) fetcher_.emplace();
  return fetcher_->fetch(bodies_.id(), places);
}

std::vector<glm::vec4> Renderer::placesAndRadii(std::span<const int> bodies) {
  std::vector<glm::vec4> balls = fetch(bodies);
  if (!solid()) {
    for (glm::vec4& ball : balls) ball.w = 0;
  }
  return balls;
}

std::vector<glm::vec4> Renderer::orientations(std::span<const int> bodies) {
  std::vector<int> places(bodies.begin(), bodies.end());
  for (int& place : places) place += count_;
  return fetch(places);
}

std::vector<float> Renderer::logarithms(std::span<const int> bodies) {
  std::vector<int> places(bodies.begin(), bodies.end());
  if (solid()) {
    for (int& place : places) place = 2 * count_ + place / 4;
  }
  const std::vector<glm::vec4> elements = fetch(places);
  std::vector<float> values(bodies.size());
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = elements[i][solid() ? bodies[i] % 4 : 3];
  return values;
}

void Renderer::tint(const std::optional<ColorScale>& scale) {
  if (!scale) return tint_.reset();
  if (!tint_) tint_.emplace(solid());
  bindBodies(colors_.id());
  tint_->apply(*scale, count_);
}

void Renderer::bindBodies(GLuint colors) const {
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, bodies_.id());
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, colors);
}

void Renderer::placeWalls(std::span<const WallPose> poses) {
  if (auto* solids = std::get_if<SolidPass>(&pass_)) solids->placeWalls(poses);
}

void Renderer::showContacts(Overlay overlay, std::span<const std::byte> marks) {
  if (auto* solids = std::get_if<SolidPass>(&pass_)) solids->showContacts(overlay, marks);
}

void Renderer::showBoxes(const std::vector<WireBox>& boxes) {
  if (boxes.empty()) return boxes_.reset();
  if (!boxes_) boxes_.emplace();
  boxes_->place(boxes);
}

void Renderer::draw(const Camera& camera, const Style& style, const Framebuffer& framebuffer) {
  const auto paint = [&](const Camera& from) {
    bindBodies(tint_ ? tint_->colors() : colors_.id());
    std::visit([&](auto& pass) { pass.draw(from, style, framebuffer); }, pass_);
    if (boxes_) boxes_->draw(from, framebuffer);
  };
  if (style.supersample > 1) {
    if (!supersampler_) supersampler_.emplace();
    supersampler_->draw(style.supersample, camera, framebuffer, paint);
  } else {
    supersampler_.reset();
    paint(camera);
  }
  checkOpenGl("drawing");
}

}  // namespace lockstep::render
