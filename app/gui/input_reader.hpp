#pragma once

#include "app/gui/panels/panels.hpp"
#include "app/gui/window/window.hpp"

namespace lockstep::gui {

// Turns the window's queued keys, clicks and dropped files into actions.
class InputReader {
 public:
  InputReader(Window& window, const Panels& panels, Actions& actions)
      : window_(window), panels_(panels), actions_(actions) {}

  // Returns whether any event has come. If `resting`, it waits a moment for one.
  bool poll(bool resting);
  // The input for the frame that will be drawn. Earlier input that has queued up goes through
  // `layOutPanels`, which draws nothing, so that a slow picture holds no click up.
  FrameInput take(const std::function<void(const FrameInput&)>& layOutPanels);

 private:
  void takeShortcut(const KeyEvent& key, bool typing);

  Window& window_;
  const Panels& panels_;
  Actions& actions_;
};

}  // namespace lockstep::gui
