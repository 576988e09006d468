#include "app/cli/drawing.hpp"

#include "sim/core/errors.hpp"

namespace lockstep::cli {
namespace {

[[noreturn]] void refuseToDraw(const std::string& advice = "") {
  throw InputError("this build has no window and no OpenGL (" LOCKSTEP_WHY_NO_WINDOW ")" + advice);
}

}  // namespace

std::unique_ptr<HeadlessRenderer> openHeadlessRenderer(Readout& /*simulation*/,
                                                       const Options& /*options*/,
                                                       TimingHistory& /*history*/) {
  refuseToDraw(", which --screenshot and --video need; save with --out, and draw that elsewhere");
}

std::vector<std::uint8_t> drawPicture(Readout& /*simulation*/, const Layer& /*view*/,
                                      PictureSize /*size*/, int /*supersample*/) {
  refuseToDraw("; save the bodies, and draw them elsewhere");
}

FilmSummary filmSeries(const std::string& /*input*/, const Layer& /*user*/) {
  refuseToDraw("; film the series elsewhere");
}

void showWindow(Simulation& /*simulation*/, Platforms& /*platforms*/, const Layer& /*user*/,
                const Options& /*options*/) {
  refuseToDraw("; save the bodies, and open them elsewhere");
}

void showWindow(const std::string& /*input*/, const Layer& /*user*/,
                const std::function<void(const Summary&)>& /*report*/) {
  refuseToDraw("; use `lockstep run`");
}

std::string tryOffscreen(int /*device*/, const std::function<void()>& /*probe*/) { refuseToDraw(); }

std::string tryWindow(const std::function<void()>& /*probe*/) { refuseToDraw(); }

void tryToShareBuffer(const Platform& /*cuda*/) { refuseToDraw(); }

}  // namespace lockstep::cli
