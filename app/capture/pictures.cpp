#include "app/capture/pictures.hpp"

#include <stb_image_write.h>

#include <algorithm>

#include "engine/io/file/files.hpp"

namespace lockstep {

std::vector<std::uint8_t> rgbFromTop(PictureSize size, std::span<const std::uint8_t> pixels) {
  const std::size_t width = size.width;
  const std::size_t height = size.height;
  std::vector<std::uint8_t> rgb(3 * width * height);
  for (std::size_t y = 0; y < height; ++y) {
    for (std::size_t x = 0; x < width; ++x)
      std::copy_n(&pixels[4 * ((height - 1 - y) * width + x)], 3, &rgb[3 * (y * width + x)]);
  }
  return rgb;
}

void writePng(const std::filesystem::path& path, PictureSize size,
              std::span<const std::uint8_t> pixels) {
  const std::vector<std::uint8_t> rgb = rgbFromTop(size, pixels);
  replaceFile(path, [&](std::ostream& out) {
    const auto append = [](void* stream, void* bytes, int count) {
      static_cast<std::ostream*>(stream)->write(static_cast<const char*>(bytes), count);
    };
    if (stbi_write_png_to_func(append, &out, size.width, size.height, 3, rgb.data(), 0) == 0)
      throw std::bad_alloc();
  });
}

}  // namespace lockstep
