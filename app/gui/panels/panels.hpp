// Everything in the window but the scene.
#pragma once

#include "app/gui/instruments/tabs.hpp"
#include "app/gui/panels/messages.hpp"
#include "app/gui/tools/file_browser.hpp"
#include "app/gui/window/preferences.hpp"

namespace lockstep::gui {

class Panels {
 public:
  Panels(Preferences& preferences, Messages& messages)
      : preferences_(preferences), messages_(messages), instruments_(preferences.panels) {}

  // Call inside a Dear ImGui frame. Returns the layout that was used.
  Layout draw(const PanelContext& context);
  void perform(PanelAction action, const Status& status);
  void show(SidePage page) { preferences_.panels.page = page; }
  InstrumentsPanel& instruments() { return instruments_; }
  // Closes the foremost dialog, dropdown or error. False if there was none.
  bool dismiss();

  [[nodiscard]] bool shown() const { return shown_; }
  [[nodiscard]] bool shows(Panel tab) const;
  // While the file browser is open, it receives the keyboard input.
  [[nodiscard]] bool browsing() const { return browser_.isOpen(); }

 private:
  enum class Sheet { none, help, messages };

  Preferences& preferences_;
  Messages& messages_;
  InstrumentsPanel instruments_;
  FileBrowser browser_;
  Sheet sheet_ = Sheet::none;
  bool shown_ = true;
};

}  // namespace lockstep::gui
