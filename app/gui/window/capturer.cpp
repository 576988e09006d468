#include "app/gui/window/capturer.hpp"

#include "app/gui/window/composition.hpp"
#include "engine/io/file/files.hpp"

namespace lockstep::gui {
namespace {

bool takesPanels(const Capture& settings, const Layout& layout) {
  return (settings.panels && layout.panelsShown) || !layout.sceneShown;
}

PictureFormat capturedFormat(glm::ivec2 picture, int supersample, const Capture& settings,
                             const Layout& layout) {
  return takesPanels(settings, layout) ? sceneFormatIn(layout, picture, supersample)
                                       : PictureFormat{picture, supersample};
}

const render::Framebuffer& composedOn(const render::Framebuffer& target,
                                      const render::Framebuffer& scene, const Layout& layout) {
  target.bind();
  composeScene(scene, layout, target.size());
  composePanels(layout, target.size());
  return target;
}

}  // namespace

void Capturer::change(const Assignment& change) {
  settings_ = optionsFrom({change}, {.capture = settings_}).capture;
}

glm::ivec2 Capturer::sizeFor(glm::ivec2 window) const {
  return settings_.size ? glm::ivec2(settings_.size->width, settings_.size->height) : window;
}

float Capturer::panelDensity(glm::ivec2 window, bool panelsShown) const {
  const auto densityAt = [&](glm::ivec2 size) {
    return static_cast<float>(fitted(window, {{0, 0}, size}).size.x) / static_cast<float>(window.x);
  };
  if (!panelsShown) return 1;
  if (requested_ && settings_.panels) return densityAt(sizeFor(window));
  // The window uses the same fonts while recording, so never go below its own resolution.
  return film_ && film_->settings.panels ? std::max(1.0F, densityAt(film_->recorder.size())) : 1;
}

void Capturer::takeScreenshot(SceneView& scene, const Layout& layout, glm::ivec2 window) {
  std::filesystem::path path = std::exchange(requested_, {}).value_or("");
  // Wait for the previous screenshot, or its name would still look unused.
  messages_.attempt([&] { collectScreenshot(Wait::yes); });
  if (path.empty()) path = unusedName("lockstep", ".png");
  const glm::ivec2 size = sizeFor(window);
  const render::Framebuffer picture = scene.drawOffscreen(
      capturedFormat(size, settings_.screenshotSupersample(), settings_, layout));
  std::vector<std::uint8_t> pixels =
      takesPanels(settings_, layout)
          ? composedOn(render::Framebuffer(size), picture, layout).readPixels()
          : picture.readPixels();
  writing_ = std::async(std::launch::async, [path, size, pixels = std::move(pixels)] {
    writePng(path, {size.x, size.y}, pixels);
    return path;
  });
}

void Capturer::collectScreenshot(Wait wait) {
  if (!writing_.valid()) return;
  if (wait == Wait::yes || writing_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
    messages_.add({"saved " + writing_.get().string()});
}

void Capturer::startRecording(const std::filesystem::path& path, glm::ivec2 window) {
  needsFfmpeg_ = extensionOf(path) != ".png";
  film_ = std::make_unique<Film>(path, sizeFor(window), settings_);
  if (!film_->recorder.note().empty()) messages_.add({film_->recorder.note()});
}

void Capturer::startNumberedRecording(std::string_view format, glm::ivec2 window) {
  std::filesystem::path path = unusedName("lockstep", "." + std::string(format));
  if (format == "png") {
    // A recording can have thousands of frames, so they get their own folder.
    const std::filesystem::path folder = unusedName("frames", "");
    std::filesystem::create_directory(folder);
    path = folder / "frame.png";
  }
  requireWritable(path);
  try {
    startRecording(path, window);
  } catch (const std::exception& error) {
    abandonRecording(error);
  }
}

std::optional<PictureFormat> Capturer::filmedFormat(const Layout& layout) const {
  if (!film_) return std::nullopt;
  return capturedFormat(film_->recorder.size(), film_->settings.videoSupersample(), film_->settings,
                        layout);
}

void Capturer::addFrame(const SceneView& scene, const Layout& layout) {
  if (!takesPanels(film_->settings, layout)) return film_->recorder.add(scene.picture());
  std::optional<render::Framebuffer>& framebuffer = film_->withPanels;
  film_->recorder.add(
      composedOn(framebuffer ? *framebuffer : framebuffer.emplace(film_->recorder.size()),
                 scene.picture(), layout));
}

void Capturer::stopRecording() {
  film_->recorder.finish();
  messages_.add({"saved " + film_->recorder.summary()});
  film_.reset();
}

void Capturer::abandonRecording(const std::exception& cause) {
  film_.reset();
  if (!needsFfmpeg_) return messages_.add({cause.what(), true});
  messages_.add({std::string(cause.what()) + " (F9 records PNG frames)", true},
                Remedy{{"Record PNG frames",
                        "Save each frame as a lossless file, which needs no ffmpeg (F9)."},
                       ViewAction::recordFrames});
}

}  // namespace lockstep::gui
