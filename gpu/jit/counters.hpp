// A kernel's hardware counters, read through CUPTI. Each is the metric of Nsight Compute that
// counters.cpp names beside it.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

namespace lockstep::gpu {

struct Stall {
  std::string_view name;      // as Nsight Compute has it
  std::string_view waitsFor;  // in plain words
  double share;               // of the cycles in which a warp did not issue
};

// Shares are from 0 to 1.
struct Counters {
  double ms;
  double busyShare;     // of the time in which a multiprocessor had a warp
  double occupancy;     // resident warps, of the most that a busy multiprocessor can hold
  double issueRate;     // of a busy scheduler's cycles, those in which it issued
  double instructions;  // counted once for a warp
  double activeLanes;   // of a warp's 32, in the mean instruction
  double memoryBytes;
  double memoryShare;  // of the memory's peak bandwidth
  double l2Bytes;
  double l1HitRate;
  double l2HitRate;
  double sharedPasses;  // through shared memory's banks, with those that conflicts add
  double bankConflicts;
  std::vector<Stall> stalls;  // the largest first
};

// Of the longest kernel that `launch` starts, and waits for, in the thread's current context. The
// hardware counts only a few things at once, so each kernel is replayed about ten times. Throws
// InputError, with what to do, if counters cannot be read.
Counters readCounters(int device, const std::function<void()>& launch);

}  // namespace lockstep::gpu
