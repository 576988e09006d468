#include "app/cli/drawing.hpp"

#include "app/capture/pictures.hpp"
#include "app/cli/with_window/offscreen_renderer.hpp"
#include "app/gui/application.hpp"
#include "render/gl/gl.hpp"

namespace lockstep::cli {

std::unique_ptr<HeadlessRenderer> openHeadlessRenderer(Readout& simulation, const Options& options,
                                                       TimingHistory& history) {
  return std::make_unique<OffscreenRenderer>(simulation, options, history);
}

std::vector<std::uint8_t> drawPicture(Readout& simulation, const Layer& view, PictureSize size,
                                      int supersample) {
  const render::OffscreenContext context(simulation.options().device);
  const render::Framebuffer framebuffer({size.width, size.height});
  // The viewer frames the bodies where the world has them.
  simulation.currentWorld();
  Viewer viewer(simulation);
  for (const Assignment& change : view) viewer.change(change);
  viewer.update(simulation);
  viewer.settleCamera();
  viewer.draw(framebuffer, supersample);
  return rgbFromTop(size, framebuffer.readPixels());
}

void showWindow(const std::string& input, const Layer& user,
                const std::function<void(const Summary&)>& report) {
  gui::runWindow(input, user, report);
}

void showWindow(Simulation& simulation, Platforms& platforms, const Layer& user,
                const Options& options) {
  gui::runWindowOn(simulation, platforms, user, options);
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
