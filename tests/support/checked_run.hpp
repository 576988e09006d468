#pragma once

#include "app/session/session.hpp"

namespace lockstep::test {

// A live run that throws if it breaks a promise: a refusal changes nothing, nothing else goes
// wrong, and the state stays finite and whole.
class CheckedRun {
 public:
  // Sees each turn of the worker, as a window would.
  using Watcher = std::function<void(Readout&, const Turn&)>;

  CheckedRun(Platforms& platforms, const std::string& input, const Layer& user);

  void watch(Watcher watcher) { watcher_ = std::move(watcher); }
  // Gives the command and takes a frame of steps. Returns false if the command was refused.
  bool execute(const Command& command, bool whilePaused);
  void takeFrame();
  // Waits for the queued steps.
  void requireWhole();

  [[nodiscard]] Readout& readout() const { return run_.readout(); }

 private:
  Turn takeTurn(const std::optional<Command>& command);
  [[nodiscard]] std::string describe() const;

  Session run_;
  Watcher watcher_;
  std::size_t editsSeen_ = 0;
  std::int64_t frame_ = 0;
  std::vector<Body> bodiesAtLoad_;
};

}  // namespace lockstep::test
