#include "python/bindings/long_call.hpp"

#include "sim/core/cancellation.hpp"

namespace lockstep::python {
namespace {

// Taking the GIL from a busy thread costs 5 ms, so not much more often.
constexpr double msBetweenLooks = 100;

constinit std::atomic<int> callsUnderWay = 0;
std::atomic<std::thread::id> exitingThread;

void raiseIfExiting() {
  const std::thread::id exiting = exitingThread;
  if (exiting == std::thread::id() || exiting == std::this_thread::get_id()) return;
  PyErr_SetNone(PyExc_SystemExit);
  throw nb::python_error();
}

}  // namespace

LongCall::LongCall(nb::handle console, bool showsProgress)
    : console_(console), showsProgress_(showsProgress) {
  raiseIfExiting();
  ++callsUnderWay;
}

LongCall::~LongCall() { --callsUnderWay; }

void LongCall::run(const std::function<void()>& work) {
  std::exception_ptr failure;
  {
    const nb::gil_scoped_release released;
    const ListenerScope listening(*this);
    const CancellationScope cancellable([this] { return wantsStop(); });
    try {
      work();
    } catch (const Cancelled&) {
      failure = std::current_exception();
    } catch (const std::exception& error) {
      failure = std::current_exception();
      if (stopped_) tell(error.what());
    }
    endPassingLine();
  }
  if (raised_) std::rethrow_exception(raised_);
  if (failure) std::rethrow_exception(failure);
}

bool LongCall::wantsStop() {
  if (!stopped_ && std::this_thread::get_id() == caller_ &&
      hostClockMs() - lookedInMs_ >= msBetweenLooks)
    lookIn();
  return stopped_;
}

void LongCall::showProgressOf(const Readout& simulation) {
  simulation_ = &simulation;
  start_ = {simulation.step(), simulation.time()};
}

void LongCall::lookIn() {
  withPython([] {
    raiseIfExiting();
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  });
  lookedInMs_ = hostClockMs();
  if (simulation_ == nullptr) return;
  if (!progress_) progress_.emplace(isLive(), start_);
  if (const auto line = progress_->update(*simulation_, 0, (lookedInMs_ - startMs_) / 1e3))
    hearInPassing(*line);
}

// This may be within a parallel loop, which no exception must leave.
void LongCall::withPython(const std::function<void()>& action) {
  const nb::gil_scoped_acquire held;
  try {
    action();
  } catch (const std::exception&) {
    if (!raised_) raised_ = std::current_exception();
    stopped_ = true;
  }
}

void LongCall::hear(std::string_view note) {
  withPython([&] { console_.attr("tell")(bytesFor(note)); });
}

void LongCall::hearInPassing(std::string_view note) {
  if (!showsProgress_ || (note.empty() && !showsPassingLine_)) return;
  showsPassingLine_ = !note.empty();
  withPython([&] { console_.attr("tell_in_passing")(bytesFor(note)); });
}

bool LongCall::isLive() {
  bool live = false;
  withPython([&] { live = nb::cast<bool>(console_.attr("is_live")()); });
  return live;
}

void LongCall::endAll() {
  // One that waits in a user's function may never come back.
  constexpr double patienceMs = 3000;
  exitingThread = std::this_thread::get_id();
  const nb::gil_scoped_release released;
  const double startMs = hostClockMs();
  while (callsUnderWay > 0 && hostClockMs() - startMs < patienceMs)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

}  // namespace lockstep::python
