#include "sim/core/memory.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>

#include "sim/core/errors.hpp"

namespace lockstep {

std::string formatBytes(double bytes) {
  static constexpr std::array units{"B", "kB", "MB", "GB", "TB", "PB", "EB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < units.size(); ++unit) bytes /= 1000;
  return fmt::format("{:.3g} {}", bytes, units.at(unit));
}

void requireMemory(std::string_view what, double needed, std::string_view where, double available) {
  if (needed <= available) return;
  throw InputError(fmt::format("{} would take {}, but {} has {} to give", what, formatBytes(needed),
                               where, formatBytes(available)));
}

double usableHostMemory() {
  return 0.6 * static_cast<double>(sysconf(_SC_PHYS_PAGES)) *
         static_cast<double>(sysconf(_SC_PAGESIZE));
}

}  // namespace lockstep
