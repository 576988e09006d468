// One call from Python into the engine. It runs without the GIL, and looks in on Python now and
// then, to run its signal handlers and to show progress.
#pragma once

#include <atomic>
#include <thread>

#include "app/session/console.hpp"
#include "app/session/progress.hpp"
#include "python/bindings/bindings.hpp"

namespace lockstep::python {

class LongCall final : private Listener {
 public:
  // `console` is a lockstep._console.Console, which gets all that is told meanwhile.
  explicit LongCall(nb::handle console, bool showsProgress = true);
  LongCall(const LongCall&) = delete;
  LongCall& operator=(const LongCall&) = delete;
  ~LongCall() override;

  // If a signal handler raises, the work is cancelled, and that exception is thrown.
  void run(const std::function<void()>& work);

  // For the work to call. The first is its StopRequest.
  bool wantsStop();
  void showProgressOf(const Readout& simulation);

  // As Python exits. A daemon thread that came back from a call any later would abort the process.
  static void endAll();

 private:
  void hear(std::string_view note) override;
  void hearInPassing(std::string_view note) override;
  bool isLive() override;

  void lookIn();
  void withPython(const std::function<void()>& action);

  nb::handle console_;
  bool showsProgress_;
  std::thread::id caller_ = std::this_thread::get_id();
  double startMs_ = hostClockMs();
  double lookedInMs_ = startMs_;
  const Readout* simulation_ = nullptr;
  Progress::Start start_{};
  std::optional<Progress> progress_;
  bool showsPassingLine_ = false;
  std::exception_ptr raised_;
  std::atomic<bool> stopped_ = false;
};

}  // namespace lockstep::python
