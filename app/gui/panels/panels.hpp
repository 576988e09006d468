// Everything in the window but the scene.
#pragma once

#include "app/gui/code/code_pane.hpp"
#include "app/gui/hand/hand_settings.hpp"
#include "app/gui/instruments/tabs.hpp"
#include "app/gui/lessons/lesson_page.hpp"
#include "app/gui/panels/messages.hpp"
#include "app/gui/tools/file_browser.hpp"
#include "app/gui/tools/gallery.hpp"
#include "app/gui/tools/search_box.hpp"
#include "app/gui/window/preferences.hpp"

namespace lockstep::gui {

class Panels {
 public:
  Panels(Preferences& preferences, Messages& messages, Workbench& workbench)
      : preferences_(preferences),
        messages_(messages),
        instruments_(preferences.panels),
        code_(workbench) {}

  // Call inside a Dear ImGui frame. Returns the layout that was used.
  Layout draw(const PanelContext& context, const FrameInput& input);
  void perform(PanelAction action, const Status& status);
  void show(SidePage page) { preferences_.panels.page = page; }
  InstrumentsPanel& instruments() { return instruments_; }
  CodePane& code() { return code_; }
  void showCode(CodeSubject subject);
  void followInCode(const Status& status);
  // Closes the foremost dialog, dropdown or error. False if there was none.
  bool dismiss();

  [[nodiscard]] bool shown() const { return shown_; }
  [[nodiscard]] bool shows(Panel tab) const;
  void beginLesson(std::size_t lesson, const Status& status, Actions& actions);
  HandSettings& hand() { return hand_; }
  // That of the Edit page, while it is open.
  [[nodiscard]] std::optional<Tool> tool() const {
    return preferences_.panels.page == SidePage::edit ? std::optional(hand_.tool) : std::nullopt;
  }
  // While the file browser or the search is open, it receives the keyboard input.
  [[nodiscard]] bool browsing() const { return browser_.isOpen() || sheet_ == Sheet::search; }
  [[nodiscard]] bool editing() const { return code_.editing(); }
  [[nodiscard]] bool awaitsWork() const { return showsCode() && code_.waiting(); }

 private:
  enum class Sheet { none, help, messages, gallery, search };

  [[nodiscard]] bool showsCode() const { return shown_ && preferences_.panels.codeOpen; }

  Preferences& preferences_;
  Messages& messages_;
  InstrumentsPanel instruments_;
  CodePane code_;
  LessonPage lessons_;
  FileBrowser browser_;
  Gallery gallery_;
  SearchBox search_;
  HandSettings hand_;
  Sheet sheet_ = Sheet::none;
  bool shown_ = true;
};

}  // namespace lockstep::gui
