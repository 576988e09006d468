// A world as it was at some step, taken without stopping the run. Its state is a copy in the back
// end's memory. What steps do not change is shared with the worlds that were kept before it.
#pragma once

#include <memory>

#include "engine/pending_edits.hpp"
#include "sim/core/backend.hpp"

namespace lockstep {

class KeptWorld {
 public:
  // Any thread may call it.
  [[nodiscard]] World world() const;

  [[nodiscard]] const World& shared() const { return *base_; }

 private:
  friend class WorldKeeper;

  std::shared_ptr<const World> base_;
  PendingEdits edits_;  // since the base
  World surroundings_;  // all but the bodies
  Download state_{Download::When::later};
};

class WorldKeeper {
 public:
  // `world` is the one that the back end loaded, with all edits.
  KeptWorld keep(World& world, double time, Backend& backend);
  // What `keep` would take: of its own, and in bodies that it shares with other kept worlds.
  struct Cost {
    std::size_t ownBytes;
    std::size_t sharedBytes;
    const World* shared;  // null if they would be new
  };
  [[nodiscard]] Cost costOf(const World& world, Backend& backend) const;

  // An edit that the back end has made in place.
  void follow(const WorldEdit& edit);
  // After any other change of the bodies.
  void forget() { *this = {}; }
  // After that world has been loaded again.
  void resume(const KeptWorld& kept);

 private:
  std::weak_ptr<const World> base_;
  PendingEdits edits_;
};

}  // namespace lockstep
