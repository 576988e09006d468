#include "app/session/timing/timeline.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace lockstep {

std::string nameOf(Lane lane) {
  switch (lane.kind) {
    case Lane::hostDrawing:
      return "host: drawing";
    case Lane::hostStepping:
      return "host: steps";
    case Lane::stream:
      return "stream " + std::to_string(lane.index);
    case Lane::diagnosticsStream:
      return "diagnostics";
    case Lane::openGl:
      break;
  }
  return "OpenGL";
}

std::vector<FrameSpan> inOrder(std::vector<FrameSpan> spans) {
  const auto key = [](const FrameSpan& s) {
    return std::tuple(s.lane.rank(), s.beginMs, -s.endMs);
  };
  std::sort(spans.begin(), spans.end(),
            [&](const FrameSpan& a, const FrameSpan& b) { return key(a) < key(b); });
  for (std::size_t i = 1; i < spans.size(); ++i) {
    FrameSpan& span = spans[i];
    if (span.lane.onHost() || span.lane.rank() != spans[i - 1].lane.rank()) continue;
    span.beginMs = std::max(span.beginMs, spans[i - 1].endMs);
    span.endMs = std::max(span.endMs, span.beginMs);
  }
  return spans;
}

void writeTrace(std::ostream& out, std::vector<FrameSpan> spans,
                const std::vector<TraceMark>& marks, const TraceStart& start) {
  using Json = nlohmann::ordered_json;
  spans = inOrder(std::move(spans));
  double originMs = HUGE_VAL;
  for (const FrameSpan& span : spans) originMs = std::min(originMs, span.beginMs);
  for (const TraceMark& mark : marks) originMs = std::min(originMs, mark.ms);
  // Round to eighths of a microsecond, which are exact in binary and are whole nanoseconds in the
  // trace viewer. Its own rounding then cannot make neighbouring spans overlap.
  const auto microseconds = [&](double ms) { return std::round(8e3 * (ms - originMs)) / 8; };

  // Write one event at a time instead of building a document, because a long run has millions.
  const char* separator = "";
  const auto write = [&](const Json& event) {
    out << separator << '\n' << event.dump(-1, ' ', false, Json::error_handler_t::replace);
    separator = ",";
  };
  const auto describe = [&](const char* what, int track, const Json& arguments) {
    write({{"ph", "M"}, {"pid", 1}, {"tid", track}, {"name", what}, {"args", arguments}});
  };

  const Json about{{"version", 1}, {"hardware", start.hardware}, {"start", start.variants}};
  out << R"({"otherData":)" << about.dump(-1, ' ', false, Json::error_handler_t::replace)
      << R"(,"displayTimeUnit":"ns","traceEvents":[)";
  describe("process_name", 0, {{"name", "Lockstep"}});
  int track = 0;
  for (const FrameSpan& span : spans) {
    if (track != span.lane.rank() + 2) {
      track = span.lane.rank() + 2;
      describe("thread_name", track, {{"name", nameOf(span.lane)}});
      describe("thread_sort_index", track, {{"sort_index", track}});
    }
    write({{"ph", "X"},
           {"pid", 1},
           {"tid", track},
           {"name", span.name},
           {"cat", rowOf(span.stage).name},
           {"ts", microseconds(span.beginMs)},
           {"dur", microseconds(span.endMs) - microseconds(span.beginMs)},
           {"args", {{"frame", span.frame}}}});
  }
  for (const TraceMark& mark : marks) {
    write({{"ph", "i"},
           {"s", "p"},
           {"pid", 1},
           {"tid", 0},
           {"name", mark.text},
           {"ts", microseconds(mark.ms)}});
  }
  out << "\n]}\n";
}

}  // namespace lockstep
