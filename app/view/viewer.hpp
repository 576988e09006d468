#pragma once

#include "app/session/series_film.hpp"
#include "app/view/annotations/caption_step_time.hpp"
#include "app/view/camera/camera_rig.hpp"
#include "app/view/camera/sight.hpp"
#include "app/view/camera/tracker.hpp"
#include "app/view/film/action_camera.hpp"
#include "app/view/film/title.hpp"
#include "app/view/publisher.hpp"
#include "render/post/negative.hpp"

namespace lockstep {

// Shows one scene: transfers its positions to OpenGL and draws them. Use it on the thread that owns
// OpenGL. Only the calls that take the engine or its world require the worker to be idle.
class Viewer {
 public:
  // Takes its view settings from the simulation's options.
  explicit Viewer(const Readout& simulation);
  // For a film.
  Viewer(const World& world, const Options& options);

  // Shows another moment of the same run, with the same display coordinates and camera.
  void moveTo(const World& world);

  // Publishes the queued state and applies scheduled view changes. Returns the time span of the
  // upload, if there was one. Throws InputError if interop was explicitly requested and is
  // unavailable.
  std::optional<Span> update(Readout& simulation);
  // Shows that in the simulation's place, until moveTo or the other update.
  void update(SeriesFilm& film);
  // The steps that the next frame should take at the view's `speed`. Where that is no whole number,
  // the bodies are drawn the rest of a step short of where they then are.
  int beginFrame(int substeps);
  [[nodiscard]] bool keepsPace() const { return speed() == 1 && lagSteps_ == 0; }
  void endSlowMotion() { lagSteps_ = 0; }
  [[nodiscard]] double speed() const { return scene_.viewSettings.speed; }
  // At the time that is shown, with the camera, and with the title and the speed if they were
  // changed.
  void addKeyframe();
  // Whether a change or a click needs an update, even though no step has been taken.
  [[nodiscard]] bool wantsUpdate() const { return wantsUpdate_; }
  // For trails or the automatic camera, even if only the last frame is drawn.
  [[nodiscard]] bool needsEveryFrame() const {
    return Tracker::leavesTrails(scene_) || scene_.viewSettings.autoCamera;
  }
  // Draws the scene with its scales, names and caption. It looks the same at any size.
  void draw(const render::Framebuffer& framebuffer, int supersample = 1, int leastTextHeight = 0);

  // Applies an option of Effect::view, or throws InputError.
  void change(const Assignment& change);
  // The view settings, including the camera's current position.
  [[nodiscard]] ViewSettings viewSettings() const;
  // The view settings without the changes made by the schedule and the keyframes, which a restart
  // undoes.
  [[nodiscard]] ViewSettings startingView() const;
  // Updates the caption's step time. Call once a frame's times are in the history.
  void timeSteps(const Readout& simulation, const TimingHistory& history) {
    if (!rival_) pace_.measure(simulation, history);
  }

  // The camera's goal. Orbit, pan or zoom it, and the camera follows.
  render::Camera& camera() { return rig_.goal(); }
  // Moves the goal on the user's behalf. A pan stops following a body.
  void steer(const std::function<void(render::Camera&)>& move);
  // Returns to the view that the scene opened with.
  void resetCamera();
  // Fits the bodies into the picture from the same direction, and stops following any body.
  void frameAll();
  // Advances the camera and the caption by `seconds`: real time in a window, or video time.
  void animate(double seconds);
  // Moves the camera to its goal at once, and shows the title.
  void settleCamera();
  // Whether animate would change the picture.
  [[nodiscard]] bool moving() const;

  [[nodiscard]] Sight sightThrough(Pointer pointer) const;
  Hit hitAt(Pointer pointer);
  // Until the next call.
  void showPath(std::span<const Vec3d> path);
  // With no id, it ends the inspection.
  void inspect(std::optional<std::int64_t> id);
  [[nodiscard]] bool inspects() const { return tracker_.inspects(); }
  [[nodiscard]] const std::optional<Inspection>& inspection() const {
    return tracker_.inspection();
  }

  [[nodiscard]] std::optional<render::ColorScale> colorScale() const {
    return colorMapper_.scale(scene_.viewSettings);
  }
  [[nodiscard]] const BodyMetadata& metadata() const { return scene_.metadata; }
  [[nodiscard]] std::string_view transfer() const { return publisher_.transfer(); }
  [[nodiscard]] const std::string& interopUnavailableReason() const {
    return publisher_.interopUnavailableReason();
  }

 private:
  // What the annotations say of the simulation, as of the last update.
  struct Moment {
    std::int64_t step = 0;
    UnitSystem units;
    std::string time;
    std::string variants;
    std::string work;
  };

  struct Rival;
  struct RivalDeleter {
    void operator()(Rival* rival) const;
  };

  Viewer(const Readout& rival, const Viewer& first);

  void makeScheduledChanges(Readout& simulation);
  void track(const ShownBodies& shown);
  void drawPane(const render::Framebuffer& framebuffer, int supersample, int leastTextHeight,
                bool withCaption);
  void followKeyframes(double time);
  void updateRival(Readout& simulation);
  void shareViewWithRival();
  void ageRival(double seconds);
  void drawSideBySide(const render::Framebuffer& framebuffer, int supersample, int leastTextHeight);
  [[nodiscard]] glm::ivec2 paneSize(glm::ivec2 picture) const;
  [[nodiscard]] Pointer inPane(Pointer pointer) const;
  void followUnits(const UnitSystem& scale);
  void followEdits(const Readout& simulation);
  enum class Walls { same, changed };
  void show(const World& world, double time, Walls walls = Walls::same);
  void replaceScenery(render::Scenery scenery, const World& world);
  void aimAtFollowed();
  void annotate(const render::Framebuffer& framebuffer, int leastTextHeight, bool withCaption);

  DrawnScene scene_;
  UnitSystem scale_;  // the units that the display mapping was made for
  std::size_t editsSeen_ = 0;
  std::size_t rebuildsSeen_ = 0;
  std::ptrdiff_t endedSeen_;
  Publisher publisher_;  // declared after scene_, so that it releases the renderer's buffer first
  ColorMapper colorMapper_;
  Tracker tracker_;
  CameraRig rig_;
  render::Overlay2D overlay2d_;
  std::optional<Moment> moment_;
  Layer beforeSchedule_;  // the original values of the options that the schedule has changed
  CaptionStepTime pace_;
  bool wantsUpdate_ = false;
  std::vector<glm::vec3> path_;
  std::optional<render::Negative> negative_;
  std::unique_ptr<Rival, RivalDeleter> rival_;

  Layer beforeKeyframes_;  // as beforeSchedule_
  Layer directed_;         // these two as the keyframes last had them
  std::optional<render::Camera::Pose> directedPose_;
  ActionCamera actionCamera_;
  Title title_;
  double shownTime_ = 0;
  double lagSteps_ = 0;
  std::optional<int> filmedMember_;  // while a film is shown
  double filmedPace_ = 1;
};

}  // namespace lockstep
