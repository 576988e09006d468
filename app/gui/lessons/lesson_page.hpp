// The side panel's page of lessons.
#pragma once

#include "app/gui/lessons/lessons.hpp"
#include "app/gui/panels/panel_context.hpp"

namespace lockstep::gui {

class LessonPage {
 public:
  void draw(const PanelContext& context);
  void open(const Lesson& lesson, Actions& actions) {
    lesson_ = &lesson;
    begin(0, actions);
  }

 private:
  void drawList(const PanelContext& context);
  void drawStep(const PanelContext& context);
  void begin(std::size_t step, Actions& actions);

  const Lesson* lesson_ = nullptr;
  std::size_t step_ = 0;
  std::optional<std::size_t> answer_;
};

}  // namespace lockstep::gui
