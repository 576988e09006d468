#pragma once

#include "sim/core/world_edit.hpp"

namespace lockstep {

// Edits that a back end has made in place, and that the host's copy of the world has not seen yet.
// Removing one body from a million takes the host a frame's time, so it is put off until that copy
// is read, and then done once for all edits.
class PendingEdits {
 public:
  void add(WorldEdit edit, World& world);
  void applyTo(World& world);

  // The same as `add`, but for the bodies alone, and however many edits there are.
  void append(WorldEdit edit);
  // Whether adding that edit to the list would take longer than applying the list to the world.
  [[nodiscard]] bool isTooLongFor(const WorldEdit& edit, const World& world) const;
  [[nodiscard]] std::size_t bytes() const;

 private:
  // The rows are the world's bodies, then the added ones.
  [[nodiscard]] int rowOf(int place) const;

  WorldEdit additions_;
  WorldEdit others_;  // whose changes are in order of time
};

}  // namespace lockstep
