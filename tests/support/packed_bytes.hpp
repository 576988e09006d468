// Files as gzip and Windows write them.
#pragma once

#include <zlib.h>

#include "tests/support/file_fixtures.hpp"

namespace lockstep::test {

// In blocks that are stored as they are, between gzip's header and its checksum.
inline std::string gzipped(std::string_view bytes) {
  ByteWriter out{.bytes = std::string("\x1f\x8b\x08\0\0\0\0\0\0\x03", 10)};
  std::string_view rest = bytes;
  do {
    const auto size = static_cast<std::uint16_t>(std::min<std::size_t>(rest.size(), UINT16_MAX));
    out.put(static_cast<std::uint8_t>(size == rest.size()), size,
            static_cast<std::uint16_t>(~size));
    out.bytes += rest.substr(0, size);
    rest.remove_prefix(size);
  } while (!rest.empty());
  out.put(static_cast<std::uint32_t>(
              crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size())),
          static_cast<std::uint32_t>(bytes.size()));
  return out.bytes;
}

inline std::string inUtf16(std::u16string_view text, bool bigEndian = false) {
  ByteWriter out{bigEndian};
  out.put(u'\ufeff');
  for (const char16_t unit : text) out.put(unit);
  return out.bytes;
}

}  // namespace lockstep::test
