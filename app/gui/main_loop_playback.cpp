// A saved series plays on the window's own thread, while the session stays paused at one snapshot.
#include "app/gui/main_loop.hpp"
#include "engine/load/base_chain.hpp"

namespace lockstep::gui {

void MainLoop::togglePlayback() {
  if (playback_) return stopPlayback();
  const Status& status = run_.status();
  if (status.showsProblem()) throw InputError(onlyForScenes);
  const Series series = seriesToFilm(status.input);
  const Layer reading =
      onTopOf(baseChainOf(status.input).options, status.given).only([](const Assignment& each) {
        return std::ranges::count(readingOptions, each.name()) > 0;
      });
  if (!status.pauseWanted) run_.post(command::TogglePause{});
  playback_.emplace(series.members, reading);
  playedPlace_ = series.place < playback_->lastPlace() ? series.place : 0;
}

void MainLoop::stopPlayback() {
  if (!playback_) return;
  playback_.reset();
  run_.post(command::Seek{static_cast<int>(std::lround(playedPlace_))});
}

void MainLoop::play(double seconds) {
  constexpr double usualSeconds = 10;
  if (!playback_ || scene_.viewer() == nullptr) return;
  const double last = playback_->lastPlace();
  const double perSecond = std::clamp(last / usualSeconds, 0.5, 60.0) * scene_.viewer()->speed();
  // It waits for the disk, and does not skip what a slow frame has missed.
  const double next = std::min(last, playedPlace_ + std::min(perSecond * seconds, 1.0));
  if (!playback_->isReadyFor(next)) return;
  playedPlace_ = next;
  const bool isShown = messages_.attempt([&] {
    playback_->moveTo(next);
    scene_.edit().update(*playback_);
  });
  if (!isShown || next == last) stopPlayback();
}

}  // namespace lockstep::gui
