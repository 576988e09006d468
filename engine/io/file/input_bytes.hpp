// The contents of an input: a regular file, a gzip-compressed file, or a pipe.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "engine/io/file/files.hpp"

namespace lockstep {

class InputBytes {
 public:
  static constexpr std::size_t startBytes = 1 << 20;
  // Inspects up to the first `startBytes`, and throws if the rest is not worth reading. A pipe may
  // never end.
  using CheckStart = void (*)(std::string_view start);

  // Throws InputError, without the file's name, if the input is unreadable or empty.
  explicit InputBytes(const std::filesystem::path& path, CheckStart checkStart = nullptr);

  [[nodiscard]] std::string_view view() const { return copy_ ? *copy_ : plain_->view(); }

 private:
  std::unique_ptr<const FileBytes> plain_;
  std::shared_ptr<const std::string> copy_;
};

// The path, or the path with .gz appended, whichever exists as a file.
std::optional<std::filesystem::path> plainOrGzipped(const std::filesystem::path& path);

// Detects UTF-16 by its byte-order mark.
bool isUtf16(std::string_view bytes);
// Throws InputError if the text is damaged.
std::string utf8FromUtf16(std::string_view bytes);

}  // namespace lockstep
