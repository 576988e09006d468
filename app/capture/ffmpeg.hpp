#pragma once

#include "app/capture/video.hpp"

namespace lockstep {

// For a name that ends in .mp4, .webm or .gif. An earlier file stays until the new one is finished.
std::unique_ptr<VideoWriter> openWithFfmpeg(const std::filesystem::path& path, PictureSize size,
                                            int framesPerSecond);

// Throws if it does not start, saying what can be recorded without it.
std::string ffmpegVersion();

}  // namespace lockstep
