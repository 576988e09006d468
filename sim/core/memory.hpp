#pragma once

#include <string>
#include <string_view>

namespace lockstep {

// Such as "1.15 GB".
std::string formatBytes(double bytes);

// Throws an InputError that gives both sizes unless `needed` bytes fit in `available`.
void requireMemory(std::string_view what, double needed, std::string_view where, double available);

// What a run may take of the host's memory without starving the system.
double usableHostMemory();

}  // namespace lockstep
