#include "app/io/pictures.hpp"

#include <fmt/core.h>
#include <stb_image_write.h>

#include "app/io/files.hpp"

namespace lockstep {
namespace {

std::vector<std::string> ffmpegCommand(const PartialFile& file, const std::string& extension,
                                       PictureSize size, int framesPerSecond) {
  std::vector<std::string> command{"ffmpeg",
                                   "-loglevel",
                                   "error",
                                   "-y",
                                   "-f",
                                   "rawvideo",
                                   "-pixel_format",
                                   "rgb24",
                                   "-video_size",
                                   fmt::format("{}x{}", size.width, size.height),
                                   "-framerate",
                                   std::to_string(framesPerSecond),
                                   "-i",
                                   "pipe:0"};
  const auto add = [&](std::initializer_list<std::string> words) {
    command.insert(command.end(), words);
  };

  if (extension == ".gif") {
    add({"-vf", "split[a][b];[a]palettegen[palette];[b][palette]paletteuse"});
  } else {
    // Players want 4:2:0, which needs even sides, and they guess the colours unless told.
    add({"-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709", "-pix_fmt", "yuv420p",
         "-colorspace", "bt709"});
    if (extension == ".webm") {
      add({"-c:v", "libvpx-vp9", "-crf", "24", "-b:v", "0", "-deadline", "realtime", "-cpu-used",
           "6"});
    } else {
      add({"-c:v", "libx264", "-crf", "18", "-preset", "veryfast", "-movflags", "+faststart"});
    }
  }
  // The path is absolute, so a dash or a colon in it cannot be read as an option or a protocol.
  add({"-f", extension.substr(1), file.path().string()});
  return command;
}

}  // namespace

void writePng(const std::filesystem::path& path, PictureSize size,
              std::span<const std::uint8_t> pixels) {
  replaceFile(path, [&](std::ostream& out) {
    const auto append = [](void* stream, void* bytes, int count) {
      static_cast<std::ostream*>(stream)->write(static_cast<const char*>(bytes), count);
    };
    if (stbi_write_png_to_func(append, &out, size.width, size.height, 3, pixels.data(), 0) == 0)
      throw std::bad_alloc();
  });
}

VideoWriter::VideoWriter(std::filesystem::path path, PictureSize size, int framesPerSecond)
    : path_(std::move(path)),
      file_(path_),
      ffmpeg_(ffmpegCommand(file_, extensionOf(path_), size, framesPerSecond)) {}

void VideoWriter::add(std::span<const std::uint8_t> pixels) {
  if (ffmpeg_.write(pixels)) {
    ++frames_;
    return;
  }
  waitForFfmpeg();
  throw std::runtime_error(fmt::format("ffmpeg stopped reading while writing {}", path_.string()));
}

void VideoWriter::finish() {
  waitForFfmpeg();
  file_.commit();
}

void VideoWriter::waitForFfmpeg() {
  const Process::Result result = ffmpeg_.finish();
  if (result.succeeded) return;
  throw std::runtime_error(
      fmt::format("ffmpeg failed on {}: {}", path_.string(),
                  result.output.empty() ? "it gave no reason" : result.output));
}

}  // namespace lockstep
