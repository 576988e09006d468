#include "app/gui/lessons/lessons.hpp"

#include "app/recordings/recording.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::test {
namespace {

using Lessons = OnBackend;

// It does what the window would, and waits for each experiment to end.
TEST_P(Lessons, EveryStepCanBeDone) {
  const Layer user = GetParam() == "cpu" ? parse("backend=cpu") : Layer();
  Session run(platforms(), loadScene("cradle", user, platforms()), user);
  const auto perform = [&](const gui::Action& action) {
    if (const auto* const source = std::get_if<gui::ShowSource>(&action)) {
      EXPECT_NE(source->source, nullptr);
    } else if (const auto* const shown = std::get_if<gui::ShowRecording>(&action);
               shown && shown->tab) {
      EXPECT_THAT((shown->tab == Panel::timeline ? includedTrace() : includedBenchmark()).labels(),
                  testing::Contains(HasSubstr(std::string(shown->part))));
    } else if (const auto* const command = std::get_if<Command>(&action)) {
      run.post(*command);
      do {
        for (const Notice& notice : run.takeTurn(0, std::chrono::minutes(5)).value().notices)
          EXPECT_FALSE(notice.isError) << notice.text;
      } while (run.status().measuring());
    }
  };
  for (const gui::Lesson& lesson : gui::lessons(GetParam() == "cuda")) {
    SCOPED_TRACE(lesson.topic.name);
    for (const gui::LessonStep& step : lesson.steps) {
      EXPECT_LT(step.right, step.answers.size());
      std::ranges::for_each(step.setUp, perform);
      run.takeTurn(0, std::chrono::minutes(5));
      std::ranges::for_each(step.experiment, perform);
    }
  }
}

LOCKSTEP_ON_BOTH_BACKENDS(Lessons);

}  // namespace
}  // namespace lockstep::test
