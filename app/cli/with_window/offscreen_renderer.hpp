#pragma once

#include "app/cli/drawing.hpp"
#include "app/view/draw_timer.hpp"
#include "app/view/recorder.hpp"
#include "app/view/viewer.hpp"
#include "render/gl/offscreen_context.hpp"

namespace lockstep::cli {

// The camera moves by the video's own time.
class OffscreenRenderer final : public HeadlessRenderer {
 public:
  OffscreenRenderer(Readout& simulation, Options options, TimingHistory& history);

  [[nodiscard]] std::string transfer() const override { return std::string(viewer_.transfer()); }
  int beginFrame(int substeps) override {
    return recorder_ ? viewer_.beginFrame(substeps) : substeps;
  }
  void takeFrame(Readout& simulation, bool stepped) override;
  void finish(Readout& simulation, Ending& ending) override;

 private:
  void filmFrame(Readout& simulation, bool stepped);
  void addToVideo();

  Options options_;
  render::OffscreenContext context_;
  render::Framebuffer framebuffer_;
  Viewer viewer_;
  TimingHistory& history_;
  DrawTimer timer_;
  std::unique_ptr<Recorder> recorder_;  // none after it has failed
};

}  // namespace lockstep::cli
