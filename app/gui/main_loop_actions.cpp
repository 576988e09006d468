// What each action does. Those of the simulation go to the worker, and the rest apply at once.
#include "app/gui/main_loop.hpp"
#include "app/session/outputs/setup.hpp"
#include "engine/io/file/files.hpp"
#include "sim/core/body_id.hpp"
#include "sim/core/errors.hpp"

namespace lockstep::gui {
namespace {

template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

Setup setupShown(const Status& status, const ViewSettings& viewSettings) {
  if (status.problem)
    return {std::filesystem::absolute(status.problem->file).string(), status.problem->given};
  return setupOf(status.input, status.given, status.options, viewSettings);
}

// Its set-up is then all that was done to it, which only the worker knows.
bool isPlayedWith(const Status& status) {
  return status.history.isPlayedWith && !status.showsProblem();
}

}  // namespace

void MainLoop::perform(const Action& action) {
  const Status& status = run_.status();
  InstrumentsPanel& instruments = panels_.instruments();
  std::visit(
      Overloaded{
          [&](const Command& command) { post(command); },
          [&](ViewAction each) { performOnView(each); },
          [&](PanelAction each) {
            panels_.perform(each, status);
            if (panels_.browsing()) window_.input().letPanelsSettle();
          },
          [&](Panel tab) { instruments.show(tab); },
          [&](SidePage page) { panels_.show(page); },
          [&](ToggleCompare) { run_.post(instruments.toggleCompare(status)); },
          [&](ToggleSolverComparison) { run_.post(instruments.toggleSolverComparison(status)); },
          [&](ClearTable) { history_.scoreboard().clear(); },
          [&](PinBaseline pin) { history_.scoreboard().pin(pin.configuration); },
          [&](BeginLesson begin) { panels_.beginLesson(begin.lesson, status, actions_); },
          [&](const Notice& notice) { messages_.add(notice); },
          [&](const SaveAs& save) { saveAs(save.path); },
          [&](NewKernel wanted) {
            KernelDocument& document = workbench_.create(wanted.starter, wanted.language);
            tell("wrote " + document.file.string());
            panels_.showCode({.document = &document});
          },
          [&](SaveKernel save) { Workbench::save(*save.document); },
          [&](ShowSource show) { panels_.showCode({show.source}); },
          [&](const ShowRecording& wanted) { showRecording(wanted); },
      },
      action);
}

void MainLoop::post(const Command& command) {
  if (const auto* const open = std::get_if<command::Open>(&command);
      open != nullptr && isForWorkbench(open->input)) {
    openInWorkbench(open->input);
    return preferences_.current().addRecentFile(open->input);
  }
  if (const auto* const change = std::get_if<command::Change>(&command)) {
    const Option& option = optionNamed(change->option);
    if (option.appliesAtOnce()) return changeAtOnce(option, change->value);
  }
  if (const auto* const cycle = std::get_if<command::Cycle>(&command)) {
    const Option& option = optionNamed(cycle->option);
    if (option.appliesAtOnce()) {
      const Variant next = nextChoice(option, run_.status().choicesOf(option),
                                      option.textIn(viewStatus().options), cycle->direction);
      changeAtOnce(option, std::string(next.name));
      return tell(switchedNote(option, next));
    }
  }
  // It goes on from the snapshot that the film has got to, but Space only stops the film.
  const bool onlyStops = playback_ && std::holds_alternative<command::TogglePause>(command);
  stopPlayback();
  if (std::holds_alternative<command::Undo>(command)) messages_.dismissError();
  if (!onlyStops) run_.post(command);
}

void MainLoop::changeAtOnce(const Option& option, const std::string& value) {
  const Assignment change(option.name, value);
  option.effect == Effect::view ? scene_.change(change) : capturer_.change(change);
  if (option.name == "keyframe") run_.post(command::NoteKeyframes{});
  if (isPreference(option)) preferences_.current().options[std::string(option.name)] = value;
}

void MainLoop::performOnView(ViewAction action) {
  switch (action) {
    case ViewAction::screenshot:
      return capturer_.requestScreenshot();
    case ViewAction::toggleRecording:
      return toggleRecording(capturer_.settings().videoFormat);
    case ViewAction::recordFrames:
      return toggleRecording("png");
    case ViewAction::resetCamera:
      return scene_.edit().resetCamera();
    case ViewAction::frameAll:
      return scene_.edit().frameAll();
    case ViewAction::toggleTurntable:
      return scene_.change({"turntable", scene_.viewSettings().turntable == 0 ? "12" : "0"});
    case ViewAction::toggleFollow:
      return toggleFollow();
    case ViewAction::followClicked:
      return scene_.followClicked();
    case ViewAction::dismiss:
      if (hand_.cancel() || panels_.dismiss()) return;
      if (playback_) return stopPlayback();
      if (run_.status().proposal) return run_.post(command::Answer{false});
      if (pacer_.stepIsLate() || run_.status().travelling) return run_.cancel();
      if (!viewStatus().inspection && !panels_.hand().wall && window_.isFullScreen())
        return window_.toggleFullScreen();
      [[fallthrough]];
    case ViewAction::stopInspecting:
      panels_.hand().wall.reset();
      if (viewStatus().inspection) scene_.inspect({});
      return;
    case ViewAction::confirm:
      if (run_.status().proposal) run_.post(command::Answer{true});
      return;
    case ViewAction::cancel:
      return run_.cancel();
    case ViewAction::throwBall:
      return hand_.throwBall(gestures_.pointer());
    case ViewAction::removeSelected:
      return hand_.removeSelected();
    case ViewAction::copySelected:
      return hand_.copySelected();
    case ViewAction::togglePlayback:
      return togglePlayback();
    case ViewAction::addKeyframe:
      scene_.edit().addKeyframe();
      run_.post(command::NoteKeyframes{});
      return tell("set a keyframe. The Capture page lists them, and Ctrl+S saves them in a scene");
    case ViewAction::toggleFullScreen:
      return window_.toggleFullScreen();
    case ViewAction::resetToDefaults:
      return resetToDefaults();
    case ViewAction::resume:
      if (run_.status().pauseWanted) run_.post(command::TogglePause{});
      return;
    case ViewAction::exportInstrument:
      return exportInstrument();
    case ViewAction::copyCommandLine:
      if (isPlayedWith(run_.status()))
        return run_.post(
            command::Describe{std::make_shared<const ViewSettings>(scene_.startingView())});
      return copy(commandLineOf(setupShown(run_.status(), scene_.startingView())));
    case ViewAction::quit:
      return window_.requestClose();
  }
}

void MainLoop::copy(const std::string& line) {
  // Linux passes no more than 128 kB to a shell's -c, and a terminal chokes on less.
  constexpr std::size_t longest = 30000;
  if (line.size() > longest)
    return messages_.add(
        {"this run has too many edits for a command line; Ctrl+S saves it as a scene", true});
  window_.setClipboard(line);
  tell("copied: " + line);
}

void MainLoop::resetToDefaults() {
  Preferences& preferences = preferences_.current();
  preferences.options.clear();
  preferences.panels = {.page = preferences.panels.page};
  panels_.hand() = {};
  scene_.forgetChoices();
  capturer_.resetSettings();
  post(command::ResetOptions{});
}

void MainLoop::toggleFollow() {
  if (scene_.awaitsClickedBody()) return scene_.followClicked();
  const ViewStatus view = viewStatus();
  const std::optional<std::int64_t>& followed = view.options.viewSettings.follow.id;
  if (view.inspection && followed != view.inspection->body.id)
    return scene_.change({"follow", formatId(view.inspection->body.id)});
  if (!followed) throw InputError("there is no body to follow: click one first");
  scene_.change({"follow", std::string(notUsed)});
}

void MainLoop::saveAs(const std::filesystem::path& path) {
  if (!isSceneFile(path)) return run_.post(command::SaveBodies{path});
  if (isPlayedWith(run_.status()))
    return run_.post(
        command::Describe{std::make_shared<const ViewSettings>(scene_.startingView()), path});
  writeSceneFile(path, setupShown(run_.status(), scene_.startingView()));
  preferences_.current().addRecentFile(path);
  tell("saved " + path.string());
}

}  // namespace lockstep::gui
