// The pane beside the scene, with the code that is running and the editor for a user's own.
#pragma once

#include "app/gui/code/code_subject.hpp"
#include "app/gui/code/code_view.hpp"
#include "app/gui/code/disassembly_job.hpp"
#include "app/gui/panels/panel_context.hpp"

namespace lockstep::gui {

class CodePane {
 public:
  explicit CodePane(Workbench& workbench) : workbench_(workbench) {}

  // Call it at every pass, shown or not. It turns to whichever variant has changed, unless a lesson
  // chooses what it shows.
  void follow(const Status& status, bool inLesson);
  void draw(Box box, const PanelContext& context, const FrameInput& input);

  void show(CodeSubject subject);
  void showSource() { mode_ = Mode::source; }
  // Goes to its first error, if it is the one shown.
  void noteBuilt(const KernelDocument& document);
  // Whether it takes the keyboard.
  [[nodiscard]] bool editing() const { return editing_; }
  void stopEditing() { editing_ = false; }
  // Whether it will look different with no input.
  [[nodiscard]] bool waiting() const { return jobPending_; }

 private:
  enum class Mode { source, changes, assembly, sass };

  // code_pane_header.cpp
  void drawHeader(const PanelContext& context);
  void listSubjects(const Status& status);

  void drawEditor(const PanelContext& context, const FrameInput& input);
  void drawVerdict(const PanelContext& context);
  void drawSource(const PanelContext& context);
  void drawChanges(const Status& status);
  void drawMachineCode(const Status& status);
  [[nodiscard]] CodeSubject baselineIn(const Status& status) const;
  // Has `body` fill all the room but that which `footer` took in the last frame.
  void drawWithFooter(const std::function<void(float height)>& body,
                      const std::function<void()>& footer);

  Workbench& workbench_;
  CodeSubject subject_;
  Mode mode_ = Mode::source;
  std::array<CodeSubject, 4> running_{};  // on each axis
  CodeSubject previousKernel_;
  CodeView view_;
  bool editing_ = false;
  float footerHeight_ = 0;

  std::string listed_;  // what `listing_` or the job was made from
  Listing listing_;
  std::unique_ptr<DisassemblyJob> job_;
  bool jobPending_ = false;
};

}  // namespace lockstep::gui
