#include "app/capture/video.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/capture/ffmpeg.hpp"
#include "engine/io/file/files.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

class PngFrames final : public VideoWriter {
 public:
  PngFrames(std::filesystem::path path, PictureSize size) : path_(std::move(path)), size_(size) {}

  [[nodiscard]] bool takesAnyOrder() const override { return true; }

  void write(int frame, std::span<const std::uint8_t> pixels) override {
    writePng(frameName(path_, frame), size_, pixels);
  }

  void finish() override {}

 private:
  std::filesystem::path path_;
  PictureSize size_;
};

}  // namespace

std::unique_ptr<VideoWriter> openVideo(const std::filesystem::path& path, PictureSize size,
                                       int framesPerSecond) {
  requireWritable(path);
  if (!isFrameSequence(path)) return openWithFfmpeg(path, size, framesPerSecond);
  requireNoEarlierFrames(path);
  return std::make_unique<PngFrames>(path, size);
}

// GIF frame delays are in hundredths of a second, and browsers treat a delay below 2 as 10.
int playableRate(const std::filesystem::path& path, int framesPerSecond) {
  return extensionOf(path) == ".gif" ? std::min(framesPerSecond, 50) : framesPerSecond;
}

bool isFrameSequence(const std::filesystem::path& path) { return extensionOf(path) == ".png"; }

void requireNoEarlierFrames(const std::filesystem::path& path) {
  const std::vector<std::filesystem::path> frames = framesNamedAfter(path);
  if (frames.empty()) return;
  throw InputError(fmt::format(
      "cannot record {}: an earlier recording is there, from {} to {}; move it, or give another "
      "name",
      path.string(), frames.front().string(), frames.back().string()));
}

}  // namespace lockstep
