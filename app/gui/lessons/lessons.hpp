// The guided lessons. Each step sets the window up, asks for a prediction, and then runs the
// experiment that settles it.
#pragma once

#include "app/gui/actions.hpp"

namespace lockstep::gui {

struct LessonStep {
  Actions setUp;
  std::string_view text;
  std::string_view question;
  std::vector<std::string_view> answers;
  std::size_t right;
  Actions experiment;
  std::string_view explanation;
};

struct Lesson {
  Variant topic;
  std::vector<LessonStep> steps;
};

// With no GPU, the experiments run on CPU threads, or show a recording from a GPU.
const std::vector<Lesson>& lessons(bool withGpu);

}  // namespace lockstep::gui
