#pragma once

#include <string>
#include <string_view>

namespace lockstep {

// Such as "1.15 GB".
std::string formatBytes(double bytes);

// Throws an InputError that gives both sizes unless `needed` bytes fit in `available`.
void requireMemory(std::string_view what, double needed, std::string_view where, double available);

// The least limit on the control groups that a file like /proc/self/cgroup names, or infinity.
double cgroupMemoryLimit(const std::string& membership, const std::string& mount);

// What a run may take of the host's memory, within `ulimit` and its control group, without starving
// the system.
double usableHostMemory();

}  // namespace lockstep
