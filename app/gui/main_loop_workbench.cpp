// The loop's part in the workbench: users' kernels, recordings, and exports for slides.
#include <fmt/core.h>

#include "app/capture/pictures.hpp"
#include "app/gui/main_loop.hpp"
#include "app/gui/window/composition.hpp"
#include "engine/io/file/files.hpp"

namespace lockstep::gui {

bool isForWorkbench(const std::filesystem::path& file) {
  return kernelLanguageOf(file) || extensionOf(file) == ".json";
}

void MainLoop::openInWorkbench(const std::filesystem::path& file) {
  if (kernelLanguageOf(file)) return panels_.showCode({.document = &workbench_.open(file)});
  Recording recording = readRecording(file);
  tell(fmt::format("showing {}: {}", file.string(), recording.origin));
  panels_.instruments().showRecording(std::move(recording), {});
}

void MainLoop::showRecording(const ShowRecording& wanted) {
  if (!wanted.tab) return panels_.instruments().showLive();
  panels_.instruments().showRecording(
      wanted.tab == Panel::timeline ? includedTrace() : includedBenchmark(), wanted.part);
}

void MainLoop::hearWorkbench() {
  Workbench::News news = workbench_.poll(run_.status());
  if (news.built != nullptr) {
    // That of an earlier version.
    messages_.dismissError();
    panels_.code().noteBuilt(*news.built);
  }
  for (Notice& notice : news.notices) messages_.add(std::move(notice));
  for (Command& command : news.commands) run_.post(std::move(command));
  panels_.followInCode(run_.status());
  if (news.changesLook || panels_.awaitsWork()) pacer_.redrawUntilSettled();
}

// The tab is laid out anew for a slide's shape, with large text and none of its buttons.
void MainLoop::exportInstrument() {
  constexpr glm::ivec2 pixels{1920, 1080};
  constexpr glm::vec2 units{960, 540};
  ViewStatus view = viewStatus();
  view.forSlide = true;
  Actions unused;
  const PanelContext context{run_.status(), view, history_, unused, fieldEdit_};
  InstrumentsPanel& instruments = panels_.instruments();
  const Panel tab = instruments.shownTab(context.status);
  const std::string stem =
      tab == Panel::physics ? "diagnostics" : optionNamed("panel").textIn({.panel = tab});
  std::filesystem::path table;
  std::filesystem::path picture;
  for (int number = 1; table.empty() || exists(table) || exists(picture); ++number) {
    table = fmt::format("{}-{:04}.csv", stem, number);
    picture = std::filesystem::path(table).replace_extension(".png");
  }
  instruments.writeCsv(table, context);

  themeScale_ = {};
  applyTheme({16, 1, pixels.x / units.x});
  Window::reloadFonts();
  // Columns and tables take their sizes from the frame before.
  for (int frame = 0; frame < 3; ++frame) {
    Window::beginPicture(units);
    instruments.drawSlide({{0, 0}, units}, context);
    finishPanels(layout_.isLight);
  }
  const render::Framebuffer slide(pixels);
  const Layout layout{.whole = units, .sceneShown = false, .isLight = layout_.isLight};
  slide.bind();
  composeScene(scene_.picture(), layout, pixels);
  composePanels(layout, pixels);
  writePng(picture, {pixels.x, pixels.y}, slide.readPixels());
  tell(fmt::format("saved {} and {}", table.string(), picture.string()));
}

}  // namespace lockstep::gui
