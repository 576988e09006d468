#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <variant>

#include "render/fetcher.hpp"
#include "render/solid_pass.hpp"
#include "render/star_pass.hpp"
#include "render/supersampler.hpp"
#include "render/tint.hpp"
#include "render/wire_boxes.hpp"

namespace lockstep::render {

// Draws one scene's bodies from a buffer that someone else fills with floats. A star has a position
// and the logarithm of a quantity. Solids have each position and radius, then each orientation
// quaternion, and then each logarithm.
class Renderer {
 public:
  explicit Renderer(const Scenery& scenery);

  [[nodiscard]] GLuint bodyBuffer() const { return bodies_.id(); }
  void upload(std::span<const std::byte> bodies);
  // These wait for OpenGL. A star's radius is 0, and only solids have orientations.
  std::vector<glm::vec4> placesAndRadii(std::span<const int> bodies);
  std::vector<glm::vec4> orientations(std::span<const int> bodies);
  std::vector<float> logarithms(std::span<const int> bodies);

  void recolor(std::span<const std::uint32_t> colors);
  // By the quantities that the buffer holds now. With no scale, the bodies have their own colours.
  void tint(const std::optional<ColorScale>& scale);
  // One pose for each of the scenery's. Stars have neither walls nor contacts, and ignore these
  // two.
  void placeWalls(std::span<const WallPose> poses);
  // `marks` holds ContactMarks. What they show stays until the next call.
  void showContacts(Overlay overlay, std::span<const std::byte> marks);
  // Over the bodies, until the next call.
  void showBoxes(const std::vector<WireBox>& boxes);
  void draw(const Camera& camera, const Style& style, const Canvas& canvas);

 private:
  [[nodiscard]] bool solid() const { return std::holds_alternative<SolidPass>(pass_); }
  std::vector<glm::vec4> fetch(std::span<const int> places);
  void bindBodies(GLuint colors) const;

  int count_;
  Buffer bodies_;
  Buffer colors_;
  std::variant<StarPass, SolidPass> pass_;
  // Each of these is made when it is first needed.
  std::optional<Tint> tint_;
  std::optional<WireBoxes> boxes_;
  std::optional<Fetcher> fetcher_;
  std::optional<Supersampler> supersampler_;
};

}  // namespace lockstep::render
