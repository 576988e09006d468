// What the host, each CUDA stream and OpenGL did when.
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

// By lane, then by start, and an enclosing span before what lies in it. Where a device's spans
// overlap by the error of its clock, the later one is moved up.
std::vector<FrameSpan> inOrder(std::vector<FrameSpan> spans);

struct TraceMark {
  double ms;
  std::string text;
};

// In the Trace Event format, which Perfetto and chrome://tracing open.
void writeTrace(std::ostream& out, std::vector<FrameSpan> spans,
                const std::vector<TraceMark>& marks);

}  // namespace lockstep
