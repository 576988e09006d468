#pragma once

#include "app/capture/video.hpp"

namespace lockstep {

// The name must end in .mp4, .webm or .gif. An existing file is replaced only once the new one is
// complete.
std::unique_ptr<VideoWriter> openWithFfmpeg(const std::filesystem::path& path, PictureSize size,
                                            int framesPerSecond);

// Throws if ffmpeg does not start. The message says what can be recorded without it.
std::string ffmpegVersion();

}  // namespace lockstep
