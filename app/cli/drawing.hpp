// All that the subcommands ask of the window and of OpenGL. A build takes the definitions from
// with_window, or from without_window, which throw InputError.
#pragma once

#include <functional>
#include <memory>

#include "app/session/outputs/results.hpp"
#include "lockstep/simulation.hpp"

namespace lockstep::cli {

// The pictures of a run with no window.
class HeadlessRenderer {
 public:
  virtual ~HeadlessRenderer() = default;

  [[nodiscard]] virtual std::string transfer() const = 0;
  // Of the next frame, which slow motion makes fewer than `substeps`.
  virtual int beginFrame(int substeps) = 0;
  // After a frame's steps. If it had any, this begins it in the history.
  virtual void takeFrame(Readout& simulation, bool stepped) = 0;
  virtual void finish(Readout& simulation, Ending& ending) = 0;
};

// Throws now, before any step, if the pictures cannot be made.
std::unique_ptr<HeadlessRenderer> openHeadlessRenderer(Readout& simulation, const Options& options,
                                                       TimingHistory& history);

// The simulation as it is, with those changes of the view. It gives red, green and blue bytes, top
// row first.
std::vector<std::uint8_t> drawPicture(Readout& simulation, const Layer& view, PictureSize size,
                                      int supersample);

struct FilmSummary {
  int snapshots;
  int frames;
  int framesPerSecond;
};

// Writes the user's `video`.
FilmSummary filmSeries(const std::string& input, const Layer& user);

// Returns once the window has closed. `report` may be empty.
void showWindow(const std::string& input, const Layer& user,
                const std::function<void(const Summary&)>& report);
// On a program's simulation: see gui::runWindowOn.
void showWindow(Simulation& simulation, Platforms& platforms, const Layer& user,
                const Options& options);

// Each makes an OpenGL context, calls `probe` in it and describes it, or throws why there is none.
std::string tryOffscreen(int device, const std::function<void()>& probe);
std::string tryWindow(const std::function<void()>& probe);

// Throws unless CUDA can write into a buffer of the current context.
void tryToShareBuffer(const Platform& cuda);

}  // namespace lockstep::cli
