#pragma once

#include <cstdint>
#include <functional>

namespace lockstep::bench {

// As in struct perf_event_attr.
struct PerfEvent {
  std::uint32_t type;
  std::uint64_t config;
};

// How often the event happens in this thread, in user space, while `work` runs. Throws InputError,
// with the reason, if Linux does not count it here.
double countEvent(PerfEvent event, const std::function<void()>& work);

}  // namespace lockstep::bench
