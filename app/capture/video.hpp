// Writes videos. The extension selects the format: .mp4, .webm and .gif go through ffmpeg, and
// NAME.png stands for the files NAME-000000.png, NAME-000001.png and so on.
#pragma once

#include <memory>

#include "app/capture/pictures.hpp"

namespace lockstep {

class VideoWriter {
 public:
  VideoWriter() = default;
  VideoWriter(const VideoWriter&) = delete;
  VideoWriter& operator=(const VideoWriter&) = delete;
  virtual ~VideoWriter() = default;

  // Whether several threads may write frames at once. If not, frames must be written in order.
  [[nodiscard]] virtual bool takesAnyOrder() const = 0;
  // The pixels are as OpenGL reads them: RGBA bytes, bottom row first. If ffmpeg fails, write and
  // finish throw with its error message.
  virtual void write(int frame, std::span<const std::uint8_t> pixels) = 0;
  virtual void finish() = 0;
};

std::unique_ptr<VideoWriter> openVideo(const std::filesystem::path& path, PictureSize size,
                                       int framesPerSecond);

// The nearest frame rate that the format can play.
int playableRate(const std::filesystem::path& path, int framesPerSecond);

bool isFrameSequence(const std::filesystem::path& path);
// Throws InputError if frames with that name exist, because a new recording would mix with them.
void requireNoEarlierFrames(const std::filesystem::path& path);

}  // namespace lockstep
