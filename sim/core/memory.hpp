#pragma once

#include <string>
#include <string_view>

namespace lockstep {

// Such as "1.15 GB".
std::string formatBytes(double bytes);

// Throws an InputError that gives both sizes unless `needed` bytes fit in `available`.
void requireMemory(std::string_view what, double needed, std::string_view where, double available);

// The lowest memory limit of the cgroups listed in `membership`, a file like /proc/self/cgroup.
// Infinite if there is none.
double cgroupMemoryLimit(const std::string& membership, const std::string& mount);

// The bytes of host memory that a run may use: within `ulimit` and its cgroup, and leaving some for
// the rest of the system.
double usableHostMemory();

}  // namespace lockstep
