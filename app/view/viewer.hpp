#pragma once

#include "app/view/annotations/step_pace.hpp"
#include "app/view/camera/camera_rig.hpp"
#include "app/view/camera/tracker.hpp"
#include "app/view/publisher.hpp"

namespace lockstep {

// Shows one scene: gets its positions into OpenGL, and draws them. For the thread that owns OpenGL.
// Only the calls that take the simulation or its world have to wait for the worker.
class Viewer {
 public:
  // Takes its look from the simulation's options.
  explicit Viewer(const Engine& simulation);

  // Shows another moment of the same run, in the same frame and with the same camera.
  void moveTo(const World& world);

  // Publishes the queued state, makes the scheduled changes of the look, and returns the upload, if
  // there was one. Throws InputError if interop was asked for by name and is refused.
  std::optional<Span> update(Engine& simulation);
  // Whether a change or a click waits for an update, even though no step has been taken.
  [[nodiscard]] bool wantsUpdate() const { return wantsUpdate_; }
  // Whether the last picture depends on an update for each frame before it.
  [[nodiscard]] bool recordsTrails() const { return Tracker::leavesTrails(scene_); }
  // The same picture at any size, with its scales, names and caption.
  void draw(const render::Framebuffer& framebuffer, int supersample = 1, int leastTextHeight = 0);

  // Takes an option of Effect::look, or throws InputError.
  void change(const Assignment& change);
  // With the camera where it now is.
  [[nodiscard]] ViewSettings viewSettings() const;
  // Without what the schedule has changed since, which a restart takes back.
  [[nodiscard]] ViewSettings startingView() const;
  // For the caption, once a frame's times are in the history.
  void timeSteps(const Engine& simulation, const TimingHistory& history) {
    pace_.measure(simulation, history);
  }

  // Where the camera is heading, to orbit, pan and zoom.
  render::Camera& camera() { return rig_.goal(); }
  // The same by hand, where a pan lets go of a followed body.
  void steer(const std::function<void(render::Camera&)>& move);
  // Back to how the scene opened.
  void resetCamera();
  // Fits the bodies as they are now into the picture, from the same direction, and follows none.
  void frameAll();
  // Lets time pass for the camera and the caption: the clock's in a window, and a video's own.
  void animate(double seconds);
  // Ends the gliding at once.
  void settleCamera() { rig_.arrive(); }
  // Whether animate would change the picture.
  [[nodiscard]] bool moving() const { return rig_.gliding() || scene_.viewSettings.turntable != 0; }

  // Inspects the body at a pixel, counted from the picture's bottom left, or none if none is there.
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

  void makeScheduledChanges(Engine& simulation);
  void followUnits(const UnitSystem& scale);
  void fitBodies(const World& world);
  void replaceScenery(render::Scenery scenery, const World& world);
  void aimAtFollowed();
  void annotate(const render::Framebuffer& framebuffer, int leastTextHeight);

  DrawnScene scene_;
  UnitSystem scale_;     // of the numbers that the mapping is for
  Publisher publisher_;  // after the scene, to let go of its renderer's buffer first
  ColorMapper colorMapper_;
  Tracker tracker_;
  CameraRig rig_;
  render::Overlay2D overlay2d_;
  std::optional<Moment> moment_;
  Layer beforeSchedule_;  // the values of the options that it has changed
  StepPace pace_;
  bool wantsUpdate_ = false;
};

}  // namespace lockstep
