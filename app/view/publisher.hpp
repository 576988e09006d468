#pragma once

#include "engine/readout.hpp"
#include "render/renderer.hpp"

namespace lockstep {

struct ShownContacts {
  Overlay overlay = Overlay::bodies;
  double meanForce = 0;
};

// Transfers a simulation's state to a renderer: the positions, by interop or by a copy, and the
// walls, the contacts and the tree's cells.
class Publisher {
 public:
  // Returns the time span of the upload, if positions were copied. Throws InputError if interop was
  // explicitly requested and is unavailable.
  std::optional<Span> publish(Readout& simulation, DisplayMapping mapping,
                              render::Renderer& renderer);
  // Of a film, which has no contacts and no cells.
  void publish(std::span<const Vec4f> bodies, std::vector<render::WallPose> walls,
               render::Renderer& renderer);
  // Call before the renderer's buffer is destroyed.
  void releaseSharedBuffer() { shared_.reset(); }

  // "interop" or "copy", whichever the last publish used.
  [[nodiscard]] std::string_view transfer() const { return transfer_; }
  // Why the GPU refused to share a buffer, or empty.
  [[nodiscard]] const std::string& interopUnavailableReason() const {
    return interopUnavailableReason_;
  }
  [[nodiscard]] const std::vector<render::WallPose>& wallPoses() const { return wallPoses_; }
  [[nodiscard]] ShownContacts contacts() const { return contacts_; }

 private:
  void share(const Platform& platform, GLuint buffer);

  std::unique_ptr<SharedBuffer> shared_;
  std::string interopUnavailableReason_;
  std::string_view transfer_ = notUsed;
  ShownContacts contacts_;
  std::vector<render::WallPose> wallPoses_;
};

}  // namespace lockstep
