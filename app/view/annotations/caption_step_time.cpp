#include "app/view/annotations/caption_step_time.hpp"

namespace lockstep {
namespace {

constexpr double secondsToRead = 1.0 / 3;

// The first frame after a switch pays for cold caches. It counts only while it is the only frame,
// and only if it began after the switch.
double medianSinceSwitch(std::size_t frames, const Readout& simulation,
                         const TimingHistory& history) {
  if (frames != 1) return frames == 0 ? 0 : history.medianMsPerStep(frames - 1);
  const FrameRecord& only = history.records().back();
  return only.step - only.steps < simulation.stepAtChange() ? 0 : history.medianMsPerStep(1);
}

}  // namespace

void CaptionStepTime::offer(double ms) {
  if (ms > 0 && ms_ > 0 && heldSeconds_ < secondsToRead) return;
  ms_ = ms;
  heldSeconds_ = 0;
}

void CaptionStepTime::measure(const Readout& simulation, const TimingHistory& history) {
  constexpr std::size_t mostFrames = 60;
  const std::size_t frames = history.framesUnder(simulation.plan(), mostFrames);
  const bool settled = frames > 2 && ms_ > 0;
  if (settled && heldSeconds_ < secondsToRead) return;
  ms_ = medianSinceSwitch(frames, simulation, history);
  heldSeconds_ = 0;
}

}  // namespace lockstep
