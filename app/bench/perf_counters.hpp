#pragma once

#include <cstdint>
#include <functional>

namespace lockstep::bench {

// The fields of the same names in Linux's perf_event_attr.
struct PerfEvent {
  std::uint32_t type;
  std::uint64_t config;
};

// Counts the event in this thread, in user space, while `work` runs. Throws InputError, with the
// reason, if Linux cannot count it on this machine.
double countEvent(PerfEvent event, const std::function<void()>& work);

}  // namespace lockstep::bench
