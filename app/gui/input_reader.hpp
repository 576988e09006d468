#pragma once

#include "app/gui/panels/panels.hpp"
#include "app/gui/window/window.hpp"

namespace lockstep::gui {

// Turns the window's queued keys, clicks and dropped files into actions.
class InputReader {
 public:
  InputReader(Window& window, const Panels& panels, Actions& actions)
      : window_(window), panels_(panels), actions_(actions) {}

  // Returns whether there are events. If `resting`, it waits briefly for one.
  bool poll(bool resting);
  // Returns the input for the frame about to be drawn. Older queued input is first passed to
  // `layOutPanels`, which draws nothing, so that slow rendering does not delay clicks.
  FrameInput take(const std::function<void(const FrameInput&)>& layOutPanels);

 private:
  void takeShortcut(const KeyEvent& key, bool typing);

  Window& window_;
  const Panels& panels_;
  Actions& actions_;
};

}  // namespace lockstep::gui
