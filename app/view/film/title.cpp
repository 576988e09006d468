#include "app/view/film/title.hpp"

#include "app/view/annotations/plain_text.hpp"

namespace lockstep {

void Title::fade(double seconds, const std::string& wanted) {
  constexpr double fadeSeconds = 0.3;
  if (opacity_ == 0 || shown_.empty()) {
    if (std::exchange(shown_, wanted) != wanted) opacity_ = 0;
  }
  const auto change = static_cast<float>(seconds / fadeSeconds);
  opacity_ = std::clamp(opacity_ + (shown_ == wanted ? change : -change), 0.0F, 1.0F);
}

void Title::arrive(const std::string& wanted) {
  shown_ = wanted;
  opacity_ = 1;
}

void Title::draw(const render::Framebuffer& framebuffer, bool isLight) {
  constexpr int mostLetters = 120;
  if (shown_.empty() || opacity_ == 0) return;
  if (!overlay2d_) overlay2d_.emplace();
  const std::string text = plainLine(shown_, mostLetters);
  const glm::vec2 size = framebuffer.size();
  // A letter is about half as wide as the text is high.
  const float height = std::round(
      std::max(8.0F, std::min(size.y / 17, 1.7F * size.x / static_cast<float>(text.size()))));
  overlay2d_->begin(static_cast<int>(height));
  const float width = overlay2d_->width(text);
  const glm::vec2 start = glm::round(glm::vec2((size.x - width) / 2, 0.16F * size.y));
  overlay2d_->plate(start - height * glm::vec2(0.55F, 0.4F),
                    start + glm::vec2(width, 0) + height * glm::vec2(0.55F, 1), 0.3F * height,
                    {glm::vec3(isLight ? 0.98F : 0.016F), 0.6F * opacity_});
  overlay2d_->write(text, start, {glm::vec3(isLight ? 0.05F : 0.96F), opacity_});
  overlay2d_->draw(framebuffer);
}

}  // namespace lockstep
