#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <variant>

#include "render/gl/fetcher.hpp"
#include "render/overlay/wire_boxes.hpp"
#include "render/post/supersampler.hpp"
#include "render/solids/solid_pass.hpp"
#include "render/stars/star_pass.hpp"
#include "render/tint.hpp"

namespace lockstep::render {

// Draws one scene's bodies from a buffer of floats that the caller fills. Each body has a scalar to
// be coloured by, stored as its logarithm. For stars, the buffer holds a vec4 of position and
// logarithm for each. For solids it holds three arrays: positions with radii, orientation
// quaternions, and logarithms.
class Renderer {
 public:
  explicit Renderer(const Scenery& scenery);

  // For solids that come and go, and far quicker than a new renderer: takes the scenery's colours,
  // shapes, ropes, links and outlines. The rest must be as before. The bodies, their tint and the
  // walls' poses must be given again before the next drawing.
  void setSolids(const Scenery& scenery);
  // If not, setSolids replaces the body buffer.
  [[nodiscard]] bool hasRoomFor(const Scenery& scenery) const;

  [[nodiscard]] GLuint bodyBuffer() const { return bodies_.id(); }
  void upload(std::span<const std::byte> bodies);
  // These read back from OpenGL, and so block. A star's radius is 0, and only solids have
  // orientations.
  std::vector<glm::vec4> placesAndRadii(std::span<const int> bodies);
  std::vector<glm::vec4> orientations(std::span<const int> bodies);
  std::vector<float> logarithms(std::span<const int> bodies);

  void recolor(std::span<const std::uint32_t> colors);
  // Colours the bodies by the scalars now in the buffer. With no scale, they have their own
  // colours.
  void tint(const std::optional<ColorScale>& scale);
  // One pose for each wall of the scenery. For stars, this and showContacts do nothing.
  void placeWalls(std::span<const WallPose> poses);
  // `marks` holds ContactMarks. What they show stays until the next call.
  void showContacts(Overlay overlay, std::span<const std::byte> marks);
  // The boxes are drawn over the bodies until the next call.
  void showBoxes(const std::vector<WireBox>& boxes);
  void draw(const Camera& camera, const Style& style, const Framebuffer& framebuffer);

 private:
  [[nodiscard]] bool solid() const { return std::holds_alternative<SolidPass>(pass_); }
  std::vector<glm::vec4> fetch(std::span<const int> places);
  void bindBodies(GLuint colors) const;

  int count_;
  std::size_t bodyRoom_;  // in bytes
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
