// The timeline: what the host, each CUDA stream and OpenGL were doing at each moment.
#pragma once

#include <deque>
#include <ostream>
#include <string>
#include <vector>

#include "sim/core/timing.hpp"

namespace lockstep {

struct FrameSpan : Span {
  std::int64_t frame;
};

std::string nameOf(Lane lane);

// Sorts by lane and then by start, with an enclosing span before those inside it. If a device's
// spans overlap through clock error, the later one is made to start where the earlier one ends.
std::vector<FrameSpan> inOrder(std::vector<FrameSpan> spans);

struct TraceMark {
  double ms;
  std::string text;
};

struct TraceStart {
  std::string hardware;
  std::string variants;
};

// In the Trace Event format, which Perfetto and chrome://tracing open.
void writeTrace(std::ostream& out, std::vector<FrameSpan> spans,
                const std::vector<TraceMark>& marks, const TraceStart& start = {});

}  // namespace lockstep
