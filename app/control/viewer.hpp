#pragma once

#include "app/control/timing_history.hpp"
#include "render/gpu_timer.hpp"
#include "render/renderer.hpp"

namespace lockstep {

// Shows one scene: gets its positions into OpenGL, and draws them. For the thread that owns OpenGL.
class Viewer {
 public:
  explicit Viewer(const World& world);

  // Publishes the queued state, and adds what the host spent to the record, if there is one. Throws
  // InputError if interop was asked for by name and is refused.
  void update(Simulation& simulation, FrameRecord* record);
  void draw(const render::Canvas& canvas, render::Viewport viewport);

  render::Camera& camera() { return camera_; }
  // "interop" or "copy", as of the last update.
  [[nodiscard]] std::string_view transfer() const { return transfer_; }
  // Why the GPU refused to share a buffer, or empty.
  [[nodiscard]] const std::string& interopObstacle() const { return interopObstacle_; }

 private:
  void share(const Platform& platform);

  DisplayMapping mapping_;
  render::Renderer renderer_;
  render::Camera camera_;
  std::unique_ptr<SharedBuffer> shared_;  // after the renderer, to let go of its buffer first
  std::string interopObstacle_;
  std::string_view transfer_ = notUsed;
};

// Moves the finished queries' times into one field of their frames' records.
void creditGlTimes(render::GpuTimer& timer, TimingHistory& history, double FrameRecord::*field);

void saveScreenshot(const render::Canvas& canvas, const std::filesystem::path& path);

}  // namespace lockstep
