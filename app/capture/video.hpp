// Videos. The name's ending picks the format: .mp4, .webm and .gif go through ffmpeg, and NAME.png
// stands for the files NAME-000000.png, NAME-000001.png and so on.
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

  // Whether frames may come from several threads at once, or only one after the other.
  [[nodiscard]] virtual bool takesAnyOrder() const = 0;
  // The pixels are as OpenGL reads them: red, green, blue and alpha, bottom row first. If ffmpeg
  // fails, both throw with its own words.
  virtual void write(int frame, std::span<const std::uint8_t> pixels) = 0;
  virtual void finish() = 0;
};

std::unique_ptr<VideoWriter> openVideo(const std::filesystem::path& path, PictureSize size,
                                       int framesPerSecond);

// The nearest frame rate that the format can play.
int playableRate(const std::filesystem::path& path, int framesPerSecond);

bool isFrameSequence(const std::filesystem::path& path);
// Throws InputError if frames of that name are there, which a new recording would mix with.
void requireNoEarlierFrames(const std::filesystem::path& path);

}  // namespace lockstep
