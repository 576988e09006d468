// Pictures are red, green and blue bytes, top row first.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>

#include "app/io/files.hpp"
#include "app/io/process.hpp"

namespace lockstep {

struct PictureSize {
  int width;
  int height;
};

void writePng(const std::filesystem::path& path, PictureSize size,
              std::span<const std::uint8_t> pixels);

// Pipes pictures to ffmpeg. The name's ending picks the format: .mp4, .webm or .gif.
class VideoWriter {
 public:
  VideoWriter(std::filesystem::path path, PictureSize size, int framesPerSecond);

  // Both throw with ffmpeg's own words if it fails.
  void add(std::span<const std::uint8_t> pixels);
  void finish();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] int frames() const { return frames_; }

 private:
  void waitForFfmpeg();

  std::filesystem::path path_;
  PartialFile file_;
  Process ffmpeg_;
  int frames_ = 0;
};

}  // namespace lockstep
