#include "sim/core/memory.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <fstream>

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

double cgroupMemoryLimit(const std::string& membership, const std::string& mount) {
  double least = HUGE_VAL;
  std::ifstream lines(membership);
  for (std::string id, controllers, group; std::getline(lines, id, ':') &&
                                           std::getline(lines, controllers, ':') &&
                                           std::getline(lines, group);) {
    if (!controllers.empty() && controllers != "memory") continue;
    // In cgroup v2 the controller list is empty. Check every ancestor, because a job scheduler sets
    // its limit on a parent group.
    std::filesystem::path folder = std::filesystem::path(mount) / controllers;
    for (const std::filesystem::path& part : std::filesystem::path(group)) {
      folder /= part.relative_path();
      std::ifstream file(folder / (controllers.empty() ? "memory.max" : "memory.limit_in_bytes"));
      if (double bytes = 0; file >> bytes) least = std::min(least, bytes);
    }
  }
  return least;
}

double usableHostMemory() {
  static const double ofGroup = cgroupMemoryLimit("/proc/self/cgroup", "/sys/fs/cgroup");
  const auto page = static_cast<double>(sysconf(_SC_PAGESIZE));
  double bytes = std::min(ofGroup, page * static_cast<double>(sysconf(_SC_PHYS_PAGES)));
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0)
      bytes = std::min(bytes, static_cast<double>(limit.rlim_cur));
  }
  return 0.6 * bytes;
}

}  // namespace lockstep
