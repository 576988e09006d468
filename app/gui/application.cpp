// The window's loop. A pass handles input, gives the worker a turn, publishes if that turn has
// ended, and draws. Only this thread touches OpenGL.
#include "app/gui/application.hpp"

#include <fmt/core.h>

#include "app/control/console.hpp"
#include "app/control/viewer.hpp"
#include "app/gui/keys.hpp"
#include "app/gui/panels.hpp"
#include "app/gui/recorder.hpp"
#include "app/gui/theme.hpp"
#include "app/io/files.hpp"

namespace lockstep::gui {
namespace {

// How long a pass waits for the worker before it redraws the last positions.
constexpr std::chrono::milliseconds patience{40};

class Application {
 public:
  Application(Platforms& platforms, Scene scene, const Assignments& user)
      : launch_(scene.options),
        run_(platforms, std::move(scene), user),
        window_({launch_.size.width, launch_.size.height}, true),
        canvas_(window_.pixelSize()),
        history_(framesToKeep(launch_)) {
    for (std::string& note : openingNotes(run_.simulation(), platforms))
      announce({std::move(note)});
    viewer_.emplace(run_.simulation().world());
    publish(nullptr);
    if (!launch_.video.empty())
      recorder_ =
          std::make_unique<Recorder>(launch_.video, canvas_.size(), launch_.framesPerSecond);
  }

  Summary run() {
    catchInterrupts();
    Ending ending;
    ending.attempt([&] {
      // Frames count only when the worker is not late, so that --frames always gives the same
      // steps.
      for (std::int64_t frames = 0; frames < launch_.frames.value_or(INT64_MAX) &&
                                    !window_.shouldClose() && !interrupted();) {
        pass();
        if (!run_.busy()) ++frames;
      }
    });
    close(ending);
    ending.throwIfFailed();
    return summarize(run_.simulation(), history_, std::string(viewStatus().transfer));
  }

 private:
  void pass() {
    const bool idle = run_.status().paused && !run_.busy() && actions_.empty() && !recorder_;
    const Events events = window_.pollEvents(idle ? 0.05 : 0);
    if (idle) frameClock_.lap();
    for (const KeyPress press : events.keys) addActionFor(press, actions_);
    if (!events.droppedFiles.empty())
      actions_.emplace_back(command::Open{events.droppedFiles.front()});
    for (const Action& action : std::exchange(actions_, {})) {
      reportingErrors([&] { std::visit([&](const auto& each) { perform(each); }, action); });
    }

    FrameRecord unrecorded{.frame = -1};
    FrameRecord* const advanced = takeTurn();
    FrameRecord& record = advanced != nullptr ? *advanced : unrecorded;
    draw(record);
    capture(record);
    if (!run_.busy()) record.frameMs = frameClock_.lap();
  }

  // Returns the frame's record, if the simulation has advanced.
  FrameRecord* takeTurn() {
    std::optional<Turn> turn = run_.takeTurn(history_.nextFrame(), patience);
    latePasses_ = run_.busy() ? latePasses_ + 1 : 0;
    if (!turn) return nullptr;
    for (Notice& notice : turn->notices) announce(std::move(notice));
    FrameRecord* const record = turn->advanced ? &history_.beginRecord(run_.simulation()) : nullptr;
    reportingErrors([&] {
      if (turn->replacedScene) {
        history_.beginScene();
        viewer_.emplace(run_.simulation().world());
      }
      publish(record);
    });
    history_.credit(run_.simulation().takeTimeReports());
    return record;
  }

  void publish(FrameRecord* record) {
    if (!viewer_) return;
    try {
      viewer_->update(run_.simulation(), record);
    } catch (...) {
      if (run_.status().options.transfer == "interop")
        run_.post(command::Change{"transfer", std::string(automatic)});
      throw;
    }
    if (!viewer_->interopObstacle().empty() && !std::exchange(toldOfCopying_, true)) {
      announce({"copying positions, because " + viewer_->interopObstacle()});
    }
  }

  void draw(FrameRecord& record) {
    const glm::ivec2 size = window_.pixelSize();
    if (size.x == 0 || size.y == 0) return;
    if (size != canvas_.size()) canvas_ = render::Canvas(size);

    window_.beginPanels();
    const render::Viewport viewport = layOutPanels();
    steerCamera();
    ImGui::Render();
    drawTimer_.time(record.frame, [&] {
      if (viewer_) viewer_->draw(canvas_, viewport);
    });
    panelsTimer_.time(record.frame, [&] {
      canvas_.bind(canvas_.whole());
      Window::drawPanels();
    });

    Stopwatch stopwatch;
    canvas_.copyToWindow();
    window_.present();
    record.presentMs = stopwatch.lap();
    creditGlTimes(drawTimer_, history_, &FrameRecord::drawMs);
    creditGlTimes(panelsTimer_, history_, &FrameRecord::panelsMs);
    updateTitle();
  }

  // Returns what is left for the scene, so that the panels never cover it.
  render::Viewport layOutPanels() {
    const ImVec2 whole = ImGui::GetIO().DisplaySize;
    const float left = showPanels_ ? std::floor(std::min(em(18), whole.x / 2)) : 0;
    const float below = showPanels_ ? std::floor(std::min(em(11.5F), whole.y / 2)) : 0;
    if (showPanels_) {
      drawControls({0, 0}, {left, whole.y}, run_.status(), viewStatus(), actions_);
      drawInstruments({left, whole.y - below}, {whole.x - left, below}, run_.status(), viewStatus(),
                      history_);
    }
    notices_.draw({left, 0}, whole.x - left, showPanels_);
    if (showHelp_) drawHelp({(left + whole.x) / 2, (whole.y - below) / 2});
    const glm::ivec2 origin = glm::vec2(left, below) * ImGui::GetIO().DisplayFramebufferScale.x;
    return {origin, glm::max(canvas_.size() - origin, 1)};
  }

  void steerCamera() {
    const ImGuiIO& io = ImGui::GetIO();
    if (io.WantCaptureMouse || !viewer_) return;
    // On the frame of the press, the pointer's motion is from before it.
    const auto dragging = [](int button) {
      return ImGui::IsMouseDown(button) && !ImGui::IsMouseClicked(button);
    };
    const glm::vec2 drag = glm::vec2(io.MouseDelta.x, io.MouseDelta.y) / io.DisplaySize.y;
    if (dragging(ImGuiMouseButton_Left)) viewer_->camera().orbit(drag);
    if (dragging(ImGuiMouseButton_Right) || dragging(ImGuiMouseButton_Middle))
      viewer_->camera().pan(drag);
    viewer_->camera().zoom(io.MouseWheel);
  }

  void capture(FrameRecord& record) {
    Stopwatch stopwatch;
    if (std::exchange(screenshotWanted_, false)) {
      reportingErrors([&] {
        const std::filesystem::path path = unusedName("lockstep", ".png");
        saveScreenshot(canvas_, path);
        announce({"saved " + path.string()});
      });
      record.captureMs += stopwatch.lap();
    }
    // A video has one picture a frame, however many redraws a slow step sees.
    if (!recorder_ || run_.busy()) return;
    if (!reportingErrors([&] { recorder_->add(canvas_); })) recorder_.reset();
    record.captureMs += stopwatch.lap();
  }

  void perform(const Command& command) { run_.post(command); }

  void perform(ViewAction action) {
    switch (action) {
      case ViewAction::togglePanels:
        showPanels_ = !showPanels_;
        notices_.dismiss();
        break;
      case ViewAction::toggleHelp:
        showHelp_ = !showHelp_;
        break;
      case ViewAction::screenshot:
        screenshotWanted_ = true;
        break;
      case ViewAction::resetCamera:
        if (viewer_) viewer_->camera() = {};
        break;
      case ViewAction::toggleRecording:
        if (recorder_) return stopRecording();
        recorder_ = std::make_unique<Recorder>(unusedName("lockstep", ".mp4"), canvas_.size(),
                                               launch_.framesPerSecond);
        break;
    }
  }

  void stopRecording() {
    const std::unique_ptr<Recorder> recorder = std::move(recorder_);
    if (recorder->video().frames() == 0) recorder->add(canvas_);
    recorder->video().finish();
    announce({fmt::format("saved {}, {} frames", recorder->video().path().string(),
                          recorder->video().frames())});
  }

  void close(Ending& ending) {
    ending.attempt([&] {
      FrameRecord unrecorded{.frame = -1};
      if (launch_.frames == 0) draw(unrecorded);
      if (!launch_.screenshot.empty()) saveScreenshot(canvas_, launch_.screenshot);
    });
    ending.attempt([&] {
      if (recorder_) stopRecording();
    });
    window_.hide();
    while (run_.busy()) takeTurn();
    glFinish();
    creditGlTimes(drawTimer_, history_, &FrameRecord::drawMs);
    creditGlTimes(panelsTimer_, history_, &FrameRecord::panelsMs);
    ending.writeTables(launch_, run_.simulation(), history_);
  }

  [[nodiscard]] ViewStatus viewStatus() const {
    return {viewer_ ? viewer_->transfer() : notUsed,
            viewer_ ? std::string_view(viewer_->interopObstacle()) : "",
            recorder_ ? std::optional(recorder_->video().frames()) : std::nullopt, latePasses_ > 8};
  }

  // It names what is running, for a screen recording or a script.
  void updateTitle() {
    const Status& status = run_.status();
    const Settings& settings = status.plan.settings;
    std::string title =
        fmt::format("Lockstep: {} on {}", std::filesystem::path(status.input).filename().string(),
                    status.plan.platform->name());
    for (const std::string& variant : {settings.kernel, settings.solver, settings.sync}) {
      if (variant != notUsed) title += ", " + variant;
    }
    if (status.paused) title += " (paused)";
    if (title != title_) window_.setTitle(title_ = title);
  }

  void announce(Notice notice) {
    tell(notice.text);
    notices_.add(std::move(notice));
  }

  bool reportingErrors(const std::function<void()>& work) {
    try {
      work();
      return true;
    } catch (const std::exception& error) {
      announce({error.what(), true});
      return false;
    }
  }

  Options launch_;  // the outputs belong to the launch, whichever scenes come later
  LiveRun run_;     // before the window, which would otherwise stand blank through a slow start
  Window window_;
  render::Canvas canvas_;
  std::optional<Viewer> viewer_;  // empty if OpenGL had no room for the scene
  std::unique_ptr<Recorder> recorder_;

  TimingHistory history_;
  Stopwatch frameClock_;
  render::GpuTimer drawTimer_;
  render::GpuTimer panelsTimer_;

  Actions actions_;
  Notices notices_;
  std::string title_;
  int latePasses_ = 0;
  bool showPanels_ = true;
  bool showHelp_ = false;
  bool screenshotWanted_ = false;
  bool toldOfCopying_ = false;
};

}  // namespace

Summary runWindow(const std::string& input, const Assignments& user) {
  Platforms platforms;
  Scene scene = loadScene(input, user, platforms);
  requireWritableOutputs(scene);
  return Application(platforms, std::move(scene), user).run();
}

std::string inHiddenWindow(const std::function<std::string()>& probe) {
  const Window window({64, 64}, false);
  return probe();
}

}  // namespace lockstep::gui
