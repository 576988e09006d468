#include "app/bench/perf_counters.hpp"

#include <fmt/core.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <memory>

#include "sim/core/errors.hpp"

namespace lockstep::bench {

// Counts one event at a time, so that Linux never has to multiplex counters and scale the counts.
double countEvent(PerfEvent event, const std::function<void()>& work) {
  perf_event_attr attributes{};
  attributes.size = sizeof attributes;
  attributes.type = event.type;
  attributes.config = event.config;
  attributes.exclude_kernel = attributes.exclude_hv = 1;
  const auto descriptor =
      static_cast<int>(syscall(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC));
  if (descriptor < 0) {
    const int cause = errno;
    throw InputError(fmt::format("Linux gives no perf event here ({}); {}", std::strerror(cause),
                                 cause == EACCES || cause == EPERM
                                     ? "set kernel.perf_event_paranoid to 2 or less"
                                     : "virtual machines often hide the counters"));
  }
  const std::unique_ptr<const int, void (*)(const int*)> owner(
      &descriptor, [](const int* file) { close(*file); });
  const auto count = [&] {
    std::uint64_t value = 0;
    if (read(descriptor, &value, sizeof value) != sizeof value)
      throw InputError("a perf counter cannot be read");
    return static_cast<double>(value);
  };
  const double before = count();
  work();
  return count() - before;
}

}  // namespace lockstep::bench
