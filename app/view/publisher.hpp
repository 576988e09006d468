#pragma once

#include "engine/engine.hpp"
#include "render/renderer.hpp"

namespace lockstep {

struct ShownContacts {
  Overlay overlay = Overlay::bodies;
  double meanForce = 0;
};

// Gets a simulation's state into a renderer: the positions, in place or by a copy, and the walls,
// the contacts and the tree's cells.
class Publisher {
 public:
  // Returns the upload, if there was one. Throws InputError if interop was asked for by name and
  // is refused.
  std::optional<Span> publish(Engine& simulation, const DisplayMapping& mapping,
                              render::Renderer& renderer);
  // Before the renderer's buffer goes.
  void letGo() { shared_.reset(); }

  // "interop" or "copy", as of the last time.
  [[nodiscard]] std::string_view transfer() const { return transfer_; }
  // Why the GPU refused to share a buffer, or empty.
  [[nodiscard]] const std::string& interopUnavailableReason() const {
    return interopUnavailableReason_;
  }
  [[nodiscard]] ShownContacts contacts() const { return contacts_; }

 private:
  void share(const Platform& platform, GLuint buffer);

  std::unique_ptr<SharedBuffer> shared_;
  std::string interopUnavailableReason_;
  std::string_view transfer_ = notUsed;
  ShownContacts contacts_;
};

}  // namespace lockstep
