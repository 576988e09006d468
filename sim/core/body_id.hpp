// An id is held as a signed number, so those from 2^63 on wrap. Small negative ones are meant so.
#pragma once

#include <cstdint>
#include <string>

namespace lockstep {

inline bool isWrappedId(std::int64_t id) { return id < INT32_MIN; }

inline std::string formatId(std::int64_t id) {
  return isWrappedId(id) ? std::to_string(static_cast<std::uint64_t>(id)) : std::to_string(id);
}

}  // namespace lockstep
