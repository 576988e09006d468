// One thread at a time may draw, since ending an OpenGL context closes the display for all.
#pragma once

#include <atomic>
#include <mutex>

#include "lockstep/errors.hpp"

namespace lockstep::python {

// It waits for other threads' pictures, so make it without the GIL.
class DrawingTurn {
 public:
  enum class For { pictures, window };

  explicit DrawingTurn(For purpose) {
    // Either may be a watcher's call, which would wait for itself.
    if (threadDraws || windowIsOpen) {
      throw InputError(
          "nothing else can be drawn while a window is open, or a run makes a screenshot or video");
    }
    lock_ = std::unique_lock(mutex);
    threadDraws = true;
    windowIsOpen = purpose == For::window;
  }
  DrawingTurn(const DrawingTurn&) = delete;
  DrawingTurn& operator=(const DrawingTurn&) = delete;
  ~DrawingTurn() { windowIsOpen = threadDraws = false; }

 private:
  static inline std::mutex mutex;
  static inline thread_local bool threadDraws = false;
  static inline std::atomic<bool> windowIsOpen = false;

  std::unique_lock<std::mutex> lock_;
};

}  // namespace lockstep::python
