#pragma once

#include "app/view/annotations/caption_step_time.hpp"
#include "app/view/camera/camera_rig.hpp"
#include "app/view/camera/tracker.hpp"
#include "app/view/publisher.hpp"

namespace lockstep {

// Shows one scene: transfers its positions to OpenGL and draws them. Use it on the thread that owns
// OpenGL. Only the calls that take the engine or its world require the worker to be idle.
class Viewer {
 public:
  // Takes its view settings from the simulation's options.
  explicit Viewer(const Readout& simulation);

  // Shows another moment of the same run, with the same display coordinates and camera.
  void moveTo(const World& world);

  // Publishes the queued state and applies scheduled view changes. Returns the time span of the
  // upload, if there was one. Throws InputError if interop was explicitly requested and is
  // unavailable.
  std::optional<Span> update(Readout& simulation);
  // Whether a change or a click needs an update, even though no step has been taken.
  [[nodiscard]] bool wantsUpdate() const { return wantsUpdate_; }
  // Whether trails are on. If so, every frame needs an update, even if only the last one is drawn.
  [[nodiscard]] bool recordsTrails() const { return Tracker::leavesTrails(scene_); }
  // Draws the scene with its scales, names and caption. It looks the same at any size.
  void draw(const render::Framebuffer& framebuffer, int supersample = 1, int leastTextHeight = 0);

  // Applies an option of Effect::view, or throws InputError.
  void change(const Assignment& change);
  // The view settings, including the camera's current position.
  [[nodiscard]] ViewSettings viewSettings() const;
  // The view settings without the changes made by the schedule, which a restart undoes.
  [[nodiscard]] ViewSettings startingView() const;
  // Updates the caption's step time. Call once a frame's times are in the history.
  void timeSteps(const Readout& simulation, const TimingHistory& history) {
    pace_.measure(simulation, history);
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
  // Moves the camera to its goal at once.
  void settleCamera() { rig_.arrive(); }
  // Whether animate would change the picture.
  [[nodiscard]] bool moving() const { return rig_.gliding() || scene_.viewSettings.turntable != 0; }

  // Inspects the body at a pixel, counted from the bottom left. Empty space ends the inspection.
  void inspectAt(glm::vec2 pixel, glm::ivec2 pictureSize);
  [[nodiscard]] bool inspects() const { return tracker_.inspects(); }
  void stopInspecting() { tracker_.inspect({}); }
  [[nodiscard]] const std::optional<Inspection>& inspection() const {
    return tracker_.inspection();
  }

  // In the world's coordinates: where the camera is, and the point that it orbits.
  [[nodiscard]] std::pair<Vec3d, Vec3d> lineOfSight() const;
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

  void makeScheduledChanges(Readout& simulation);
  void followUnits(const UnitSystem& scale);
  void followEdits(const Readout& simulation);
  void show(const World& world, double time);
  void replaceScenery(render::Scenery scenery, const World& world);
  void aimAtFollowed();
  void annotate(const render::Framebuffer& framebuffer, int leastTextHeight);

  DrawnScene scene_;
  UnitSystem scale_;  // the units that the display mapping was made for
  std::size_t editsSeen_;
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
};

}  // namespace lockstep
