// Frames pass through a ring of buffers. OpenGL copies a frame into one while later frames are
// drawn, and a writer thread then reads it and frees it. The ring is thus also the queue: when it
// is full, drawing waits.
#pragma once

#include "app/capture/video.hpp"
#include "app/session/job_queue.hpp"
#include "render/gl/read_back.hpp"

namespace lockstep {

// Records framebuffers to a video, without ever dropping a frame. Use it on the thread that owns
// OpenGL. Without a call to finish() no video is left, although PNG frames stay.
class Recorder {
 public:
  // The extension selects the format. Throws if ffmpeg is needed and missing, or if the path is not
  // writable.
  Recorder(const std::filesystem::path& path, glm::ivec2 size, int framesPerSecond);

  // Once a frame has failed to be written, every later call of either function throws.
  void add(const render::Framebuffer& picture);
  void finish();

  [[nodiscard]] int frames() const { return added_; }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] glm::ivec2 size() const { return size_; }
  // A GIF's rate may be lower than requested. note() then says so, and is otherwise empty.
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
  // Both handle the frames that are ready, and wait for all frames before `needed`.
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
  JobQueue writers_;  // last, so that its threads stop before the rest is destroyed
};

}  // namespace lockstep
