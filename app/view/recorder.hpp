// A frame goes round a ring of buffers: OpenGL copies it into one while later frames are drawn, a
// writer thread reads it from there, and the buffer is free again. So the ring is also the queue,
// and when it is full, drawing waits.
#pragma once

#include "app/capture/video.hpp"
#include "app/session/job_queue.hpp"
#include "render/gl/read_back.hpp"

namespace lockstep {

// Records canvases, and never drops one. For the thread that owns OpenGL. Unless it is finished, it
// leaves no video, though PNG frames stay.
class Recorder {
 public:
  // The name's ending picks the format. Throws if ffmpeg is needed and missing, or if the name
  // cannot be written.
  Recorder(const std::filesystem::path& path, glm::ivec2 size, int framesPerSecond);

  // Both throw if an earlier frame could not be written, and go on doing so.
  void add(const render::Framebuffer& picture);
  void finish();

  [[nodiscard]] int frames() const { return added_; }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] glm::ivec2 size() const { return size_; }
  // A GIF may have fewer than were asked for. The note then says so, and is otherwise empty.
  [[nodiscard]] int framesPerSecond() const { return framesPerSecond_; }
  [[nodiscard]] const std::string& note() const { return note_; }
  // As in "a.mp4, 3 frames" or "a-000000.png to a-000002.png, 3 frames".
  [[nodiscard]] std::string summary() const;

 private:
  struct Slot {
    render::ReadBack picture;
    std::shared_future<void> written;
  };

  Slot& slotOf(int frame) { return ring_[frame % ring_.size()]; }
  // Each deals with the frames that are ready, and waits for those before `needed`.
  void postArrived(int needed);
  void collectWritten(int needed);

  std::filesystem::path path_;
  glm::ivec2 size_;
  int framesPerSecond_;
  std::string note_;
  std::unique_ptr<VideoWriter> video_;
  std::vector<Slot> ring_;
  int added_ = 0;
  int posted_ = 0;
  int written_ = 0;
  JobQueue writers_;  // last, so that they stop before what they use is gone
};

}  // namespace lockstep
