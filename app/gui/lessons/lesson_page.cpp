#include "app/gui/lessons/lesson_page.hpp"

#include <fmt/core.h>

#include "app/gui/widgets/widgets.hpp"
#include "engine/kernels/starters.hpp"

namespace lockstep::gui {

void LessonPage::draw(const PanelContext& context) {
  lesson_ == nullptr ? drawList(context) : drawStep(context);
}

void LessonPage::begin(std::size_t step, Actions& actions) {
  step_ = step;
  answer_.reset();
  const Actions& setUp = lesson_->steps.at(step).setUp;
  actions.insert(actions.end(), setUp.begin(), setUp.end());
}

void LessonPage::drawList(const PanelContext& context) {
  const bool withGpu = context.status.gpuUsable;
  heading("Lessons");
  for (const Lesson& lesson : lessons(withGpu)) {
    if (choiceButton(lesson.topic.name, false, -FLT_MIN)) open(lesson, context.actions);
    explain(lesson.topic.summary);
  }

  heading("Exercises");
  for (const Variant& exercise : std::span(starterKernels).subspan(workingStarters)) {
    if (choiceButton(exercise.name, false, -FLT_MIN))
      context.actions.emplace_back(
          NewKernel{exercise.name, withGpu ? KernelLanguage::cuda : KernelLanguage::cpp});
    explain(exercise.summary);
  }
  wrappedLabel("Each writes a kernel into the working folder. Mend it, and save it to be graded.",
               dimColor);
  wrappedLabel(
      "A lesson may open a scene of its own. Your run is then under Kept runs, in the list of "
      "scenes.",
      dimColor);
  if (!withGpu)
    wrappedLabel("With no GPU, lessons use CPU threads, or a recording from a GPU.", dimColor);
}

void LessonPage::drawStep(const PanelContext& context) {
  const LessonStep& step = lesson_->steps.at(step_);
  heading(lesson_->topic.name);
  label(fmt::format("Step {} of {}", step_ + 1, lesson_->steps.size()), dimColor);
  wrappedLabel(step.text, answer_ ? dimColor : textColor);
  wrappedLabel(step.question, accentColor);
  for (std::size_t i = 0; i < step.answers.size(); ++i) {
    if (!choiceButton(step.answers[i], answer_ == i, -FLT_MIN) || answer_) continue;
    answer_ = i;
    context.actions.insert(context.actions.end(), step.experiment.begin(), step.experiment.end());
  }
  if (answer_) {
    wrappedLabel(*answer_ == step.right
                     ? "Right."
                     : fmt::format("Not quite. The answer is \"{}\".", step.answers[step.right]),
                 *answer_ == step.right ? goodColor : warningColor);
    wrappedLabel(step.explanation);
  }

  std::vector<Variant> buttons{{"All lessons", "Leave this lesson. The scene stays as it is."}};
  if (answer_ && step_ + 1 < lesson_->steps.size()) buttons.push_back({"Next", "The next step."});
  ImGui::Dummy({0, em(0.2F)});
  const std::optional<std::size_t> clicked = buttonRow(buttons);
  if (clicked == 1) begin(step_ + 1, context.actions);
  if (clicked == 0) lesson_ = nullptr;
}

}  // namespace lockstep::gui
