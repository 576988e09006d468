#include "app/view/recorder.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/io/file/files.hpp"

namespace lockstep {
namespace {

// Each writer needs a buffer in the ring, so large pictures such as 8K get fewer writers.
int writerCount(const VideoWriter& video, glm::ivec2 size) {
  constexpr int mostPixels = 1 << 27;
  if (!video.takesAnyOrder()) return 1;
  const int cores = static_cast<int>(std::thread::hardware_concurrency());
  return std::max(2, std::min({cores, 16, mostPixels / (size.x * size.y)}));
}

}  // namespace

Recorder::Recorder(const std::filesystem::path& path, glm::ivec2 size, int framesPerSecond)
    : path_(path),
      size_(size),
      framesPerSecond_(playableRate(path, framesPerSecond)),
      video_(openVideo(path, {size.x, size.y}, framesPerSecond_)),
      writers_(writerCount(*video_, size)) {
  constexpr int beingCopied = 2;
  const int slots = writerCount(*video_, size) + beingCopied;
  while (std::ssize(ring_) < slots) ring_.push_back({render::ReadBack(size), {}});
  if (framesPerSecond_ != framesPerSecond) {
    note_ = fmt::format("a GIF cannot play {} frames a second, so {} has every frame, at {}",
                        framesPerSecond, path.string(), framesPerSecond_);
  }
}

void Recorder::add(const render::Framebuffer& picture) {
  if (picture.size() != size_) throw std::logic_error("a video keeps the size that it starts with");
  postArrived(added_ - 1);
  collectWritten(added_ + 1 - static_cast<int>(ring_.size()));
  slotOf(added_).picture.start(picture);
  ++added_;
}

void Recorder::finish() {
  postArrived(added_);
  collectWritten(added_);
  if (added_ == 0) throw std::runtime_error(path_.string() + " was not saved: it has no frames");
  video_->finish();
}

void Recorder::postArrived(int needed) {
  for (; posted_ < added_ && (posted_ < needed || slotOf(posted_).picture.arrived()); ++posted_) {
    Slot& slot = slotOf(posted_);
    slot.picture.wait();
    slot.written = writers_.post(std::packaged_task<void()>(
        [this, frame = posted_, pixels = slot.picture.pixels()] { video_->write(frame, pixels); }));
  }
}

// written_ never advances past a failed frame, so each later call throws its error again.
void Recorder::collectWritten(int needed) {
  for (; written_ < posted_; ++written_) {
    const std::shared_future<void>& written = slotOf(written_).written;
    if (written_ >= needed &&
        written.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
      return;
    written.get();
  }
}

std::string Recorder::summary() const {
  if (added_ == 1)
    return (isFrameSequence(path_) ? frameName(path_, 0) : path_).string() + ", 1 frame";
  const std::string files = isFrameSequence(path_)
                                ? fmt::format("{} to {}", frameName(path_, 0).string(),
                                              frameName(path_, added_ - 1).string())
                                : path_.string();
  return fmt::format("{}, {} frames", files, added_);
}

}  // namespace lockstep
