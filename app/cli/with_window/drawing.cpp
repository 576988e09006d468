#include "app/cli/drawing.hpp"

#include "app/cli/with_window/offscreen_renderer.hpp"
#include "app/gui/application.hpp"
#include "render/gl/gl.hpp"

namespace lockstep::cli {

std::unique_ptr<HeadlessRenderer> openHeadlessRenderer(Engine& simulation, TimingHistory& history) {
  return std::make_unique<OffscreenRenderer>(simulation, history);
}

void showWindow(const std::string& input, const Layer& user,
                const std::function<void(const Summary&)>& report) {
  gui::runWindow(input, user, report);
}

std::string tryOffscreen(int device, const std::function<void()>& probe) {
  const render::OffscreenContext context(device);
  probe();
  return render::describeOpenGl();
}

std::string tryWindow(const std::function<void()>& probe) {
  return gui::inHiddenWindow([&] {
    probe();
    return render::describeOpenGl();
  });
}

void tryToShareBuffer(const Platform& cuda) {
  const render::Buffer buffer = render::makeBuffer(1024);
  // A driver may put off making it, and CUDA would then not find it.
  glFinish();
  static_cast<void>(cuda.share(buffer.id()));
}

}  // namespace lockstep::cli
