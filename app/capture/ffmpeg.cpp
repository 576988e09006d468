// ffmpeg is given absolute paths and told each format, so that a dash, a colon or a percent sign in
// a name cannot be read as an option, a protocol or a pattern.
#include "app/capture/ffmpeg.hpp"

#include <fmt/core.h>

#include <sstream>

#include "engine/io/file/files.hpp"
#include "engine/io/process/process.hpp"

namespace lockstep {
namespace {

using Words = std::vector<std::string>;

constexpr std::string_view withoutFfmpeg = "PNG frames need no ffmpeg: --video NAME.png";

Words joined(std::initializer_list<Words> parts) {
  Words all;
  for (const Words& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

Process startFfmpeg(const Words& arguments) {
  try {
    return Process(joined({{"ffmpeg", "-loglevel", "error", "-nostdin", "-y"}, arguments}));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("{}. {}", error.what(), withoutFfmpeg));
  }
}

// Ignores the dynamic loader's warnings about library versions, which appear under conda.
bool tellsOfError(const std::string& output) {
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    if (line.find("no version information available") == std::string::npos) return true;
  }
  return false;
}

// ffmpeg exits with 0 after some errors, such as a full disk on its last write. It prints only
// errors, so any output also counts as a failure.
void awaitSuccess(Process& ffmpeg, const std::filesystem::path& video) {
  const Process::Result result = ffmpeg.finish();
  if (result.succeeded && !tellsOfError(result.output)) return;
  throw std::runtime_error(
      fmt::format("ffmpeg failed on {}: {}. {}", video.string(), result.output, withoutFfmpeg));
}

void commitVideo(Process& ffmpeg, PartialFile& file, const std::filesystem::path& video) {
  awaitSuccess(ffmpeg, video);
  if (std::filesystem::is_empty(file.path()))
    throw std::runtime_error(fmt::format("ffmpeg wrote nothing of {}", video.string()));
  file.commit();
}

void feed(Process& ffmpeg, std::span<const std::uint8_t> pixels,
          const std::filesystem::path& video) {
  if (ffmpeg.write(pixels)) return;
  awaitSuccess(ffmpeg, video);
  throw std::runtime_error(fmt::format("ffmpeg stopped reading while writing {}", video.string()));
}

// clang-format off
Words pipedFrames(PictureSize size, int framesPerSecond) {
  return {"-f", "rawvideo", "-pixel_format", "rgb0", "-framerate", std::to_string(framesPerSecond),
          "-video_size", fmt::format("{}x{}", size.width, size.height), "-i", "pipe:0"};
}

// Players need 4:2:0 chroma, which requires even dimensions, so an odd side repeats its last
// pixels. The colour space is tagged because players otherwise guess it, and the rounding is
// accurate because the fast conversion tints greys.
Words playableColors(PictureSize size) {
  const int right = size.width % 2;
  const int bottom = size.height % 2;
  const std::string padding = right + bottom == 0 ? "" : fmt::format(
      "pad=iw+{0}:ih+{1},fillborders=right={0}:bottom={1}:mode=smear,", right, bottom);
  return {"-vf", "vflip," + padding +
          "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd,format=yuv420p,"
          "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709"};
}

// The quality is set high because the usual bit rates smooth faint stars away. aq-mode 3 spends
// more bits on dark areas, where a glow would otherwise show banding.
Words encoderFor(const std::filesystem::path& path) {
  if (extensionOf(path) == ".webm") {
    return {"-c:v", "libvpx-vp9", "-crf", "16", "-b:v", "0", "-deadline", "realtime",
            "-cpu-used", "6", "-row-mt", "1", "-f", "webm"};
  }
  return {"-c:v", "libx264", "-crf", "14", "-preset", "veryfast", "-aq-mode", "3",
          "-movflags", "+faststart", "-f", "mp4"};
}

Words framesAndPalette(const PartialFile& frames, const PartialFile& palette) {
  return {"-vf", "vflip", "-c:v", "utvideo", "-pix_fmt", "gbrp", "-f", "nut", frames.path(),
          "-vf", "palettegen", "-c:v", "png", "-f", "image2pipe", palette.path()};
}

// Ordered dithering is stable from frame to frame, whereas error diffusion shimmers.
Words gifFrom(const PartialFile& frames, const PartialFile& palette, const PartialFile& gif) {
  return {"-f", "nut", "-i", frames.path(), "-f", "png_pipe", "-i", palette.path(),
          "-lavfi", "paletteuse=dither=bayer:bayer_scale=4:diff_mode=rectangle",
          "-f", "gif", gif.path()};
}
// clang-format on

class Movie final : public VideoWriter {
 public:
  Movie(const std::filesystem::path& path, PictureSize size, int framesPerSecond)
      : path_(path),
        file_(path),
        ffmpeg_(startFfmpeg(joined({pipedFrames(size, framesPerSecond),
                                    playableColors(size),
                                    encoderFor(path),
                                    {file_.path()}}))) {}

  [[nodiscard]] bool takesAnyOrder() const override { return false; }
  void write(int /*frame*/, std::span<const std::uint8_t> pixels) override {
    feed(ffmpeg_, pixels, path_);
  }
  void finish() override { commitVideo(ffmpeg_, file_, path_); }

 private:
  std::filesystem::path path_;
  PartialFile file_;
  Process ffmpeg_;
};

// Encodes a GIF in two passes, because its 256-colour palette is known only after the last frame.
// The frames are stored losslessly on disk in between, since a minute of them would fill the
// memory.
class Gif final : public VideoWriter {
 public:
  Gif(const std::filesystem::path& path, PictureSize size, int framesPerSecond)
      : path_(path),
        frames_(path),
        palette_(path),
        ffmpeg_(startFfmpeg(
            joined({pipedFrames(size, framesPerSecond), framesAndPalette(frames_, palette_)}))) {}

  [[nodiscard]] bool takesAnyOrder() const override { return false; }
  void write(int /*frame*/, std::span<const std::uint8_t> pixels) override {
    feed(ffmpeg_, pixels, path_);
  }
  void finish() override {
    awaitSuccess(ffmpeg_, path_);
    PartialFile file(path_);
    Process secondPass = startFfmpeg(gifFrom(frames_, palette_, file));
    commitVideo(secondPass, file, path_);
  }

 private:
  std::filesystem::path path_;
  PartialFile frames_;
  PartialFile palette_;
  Process ffmpeg_;
};

}  // namespace

std::unique_ptr<VideoWriter> openWithFfmpeg(const std::filesystem::path& path, PictureSize size,
                                            int framesPerSecond) {
  if (extensionOf(path) == ".gif") return std::make_unique<Gif>(path, size, framesPerSecond);
  return std::make_unique<Movie>(path, size, framesPerSecond);
}

std::string ffmpegVersion() {
  const auto [succeeded, output] = startFfmpeg({"-version"}).finish();
  if (!succeeded) {
    throw std::runtime_error(
        fmt::format("it does not start; install it again: {}. {}", output, withoutFfmpeg));
  }
  return output.substr(0, std::min(output.find(" Copyright"), output.find('\n')));
}

}  // namespace lockstep
