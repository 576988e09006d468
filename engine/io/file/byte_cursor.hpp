// Numbers in binary files, in either byte order.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <string_view>

#include "sim/device/vector.hpp"

namespace lockstep {

// Reads values one after another. Past the end, it returns zeros.
class ByteCursor {
 public:
  ByteCursor(std::string_view bytes, bool swapped) : rest_(bytes), swapped_(swapped) {}

  template <class T>
  T read() {
    std::array<char, sizeof(T)> raw{};
    if (rest_.size() >= raw.size()) std::copy_n(rest_.data(), raw.size(), raw.data());
    skip(raw.size());
    if (swapped_) std::reverse(raw.begin(), raw.end());
    return std::bit_cast<T>(raw);
  }

  void skip(std::size_t bytes) { rest_.remove_prefix(std::min(bytes, rest_.size())); }

  // `bytes` is the size of each number: 4 or 8.
  double real(std::size_t bytes) { return bytes == sizeof(float) ? read<float>() : read<double>(); }
  Vec3d vector(std::size_t bytes) { return {real(bytes), real(bytes), real(bytes)}; }
  std::uint64_t whole(std::size_t bytes) {
    return bytes == sizeof(std::uint32_t) ? read<std::uint32_t>() : read<std::uint64_t>();
  }

 private:
  std::string_view rest_;
  bool swapped_;
};

}  // namespace lockstep
