// One call at a time may use a simulation, and any other is refused. Waiting instead could
// deadlock, since the call under way may be waiting for that very thread. The GIL guards all this.
#pragma once

#include <thread>

#include "lockstep/errors.hpp"

namespace lockstep::python {

// Whether a watcher may make the call.
enum class When { betweenSteps, atRest };

class Turns {
  struct Holder {
    std::thread::id thread;  // none while the simulation is free
    bool isWatcher = false;
  };

 public:
  class Turn {
   public:
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn() { holder_ = before_; }

   private:
    friend class Turns;
    Turn(Holder& holder, bool isWatcher) : holder_(holder), before_(holder) {
      holder = {std::this_thread::get_id(), isWatcher};
    }

    Holder& holder_;
    Holder before_;
  };

  [[nodiscard]] Turn take(When when) {
    if (holder_.thread == std::thread::id()) return {holder_, false};
    if (holder_.thread != std::this_thread::get_id()) {
      throw InputError(
          "the simulation is in use by another thread; give each thread its own, or use a lock");
    }
    if (!holder_.isWatcher) {
      throw InputError(
          "the simulation is in the middle of a step, so a force or a signal handler must not use "
          "it");
    }
    if (when == When::atRest)
      throw InputError("a watcher cannot do this, since the steps have not ended yet");
    return {holder_, false};
  }

  // Under a window, a watcher runs on another thread than the call that it is within.
  [[nodiscard]] Turn lendToWatcher() { return {holder_, true}; }

 private:
  Holder holder_;
};

}  // namespace lockstep::python
