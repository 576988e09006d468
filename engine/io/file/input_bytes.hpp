// The content of an input, whether it is a plain file, a file packed with gzip, or a pipe.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "engine/io/file/files.hpp"

namespace lockstep {

class InputBytes {
 public:
  static constexpr std::size_t startBytes = 1 << 20;
  // Gets up to `startBytes`, and throws if the rest is not worth reading. It may have no end.
  using CheckStart = void (*)(std::string_view start);

  // Throws InputError with the cause alone, also if the input is empty.
  explicit InputBytes(const std::filesystem::path& path, CheckStart checkStart = nullptr);

  [[nodiscard]] std::string_view view() const { return copy_ ? *copy_ : plain_->view(); }

 private:
  std::unique_ptr<const FileBytes> plain_;
  std::shared_ptr<const std::string> copy_;
};

// The path, or else the same with .gz, whichever is a file.
std::optional<std::filesystem::path> plainOrPacked(const std::filesystem::path& path);

// By its byte-order mark.
bool isUtf16(std::string_view bytes);
// Throws InputError if the text is damaged.
std::string utf8FromUtf16(std::string_view bytes);

}  // namespace lockstep
