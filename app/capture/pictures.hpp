// Pixels come as OpenGL reads them: red, green, blue and alpha bytes, bottom row first.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include "engine/config/view_settings.hpp"
#include "engine/io/file/files.hpp"

namespace lockstep {

// Red, green and blue bytes, top row first.
std::vector<std::uint8_t> rgbFromTop(PictureSize size, std::span<const std::uint8_t> pixels);

void writePng(const std::filesystem::path& path, PictureSize size,
              std::span<const std::uint8_t> pixels);

}  // namespace lockstep
