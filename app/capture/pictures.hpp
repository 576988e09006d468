// Writes PNG files. Input pixels are as OpenGL reads them: RGBA bytes, bottom row first.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include "engine/config/view_settings.hpp"
#include "engine/io/file/files.hpp"

namespace lockstep {

// Converts to RGB bytes, top row first.
std::vector<std::uint8_t> rgbFromTop(PictureSize size, std::span<const std::uint8_t> pixels);

void writePng(const std::filesystem::path& path, PictureSize size,
              std::span<const std::uint8_t> pixels);

}  // namespace lockstep
