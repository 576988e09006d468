#include "app/recordings/recording.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>

#include "engine/io/file/files.hpp"

namespace lockstep {
namespace recordings {
std::string_view embeddedFile(std::string_view name);
}

namespace {

using RecordedJson = nlohmann::json;

constexpr int knownVersion = 1;
constexpr std::size_t mostParts = 1000;

void requireKnownVersion(const RecordedJson& version) {
  if (version != knownVersion)
    throw InputError(
        fmt::format("it has version {}, and this Lockstep reads {}", version.dump(), knownVersion));
}

// "NVIDIA H200" of "NVIDIA H200, sm_90, ...".
std::string originOn(const std::string& hardware) {
  return hardware.empty() ? "A recording" : "Recorded on " + hardware.substr(0, hardware.find(','));
}

// Takes the events one by one, since a long run has millions.
class TraceReader {
 public:
  void add(const RecordedJson& event) {
    const std::string phase = event.at("ph");
    if (phase == "i") marks_.push_back({event.at("ts").get<double>() / 1e3, event.at("name")});
    if (phase != "X") return;
    // writeTrace numbers the tracks from the lanes' ranks.
    const double rank = event.at("tid").get<double>() - 2;
    const auto stage =
        std::ranges::find(stageTable, event.at("cat").get<std::string>(), &StageRow::name);
    const double beginMs = event.at("ts").get<double>() / 1e3;
    const double ms = event.at("dur").get<double>() / 1e3;
    const double frame = event.at("args").at("frame");
    if (rank < 0 || rank > Lane{Lane::openGl}.rank() || stage == stageTable.end() || ms < 0 ||
        std::max({std::abs(beginMs), ms, std::abs(frame)}) > 1e11)
      throw InputError("it has a span that Lockstep did not write");
    const Lane lane{Lane::Kind(static_cast<int>(rank) / 100), static_cast<int>(rank) % 100};
    spans_.push_back(
        {{lane, stage->stage, *names_->insert(event.at("name")).first, beginMs, beginMs + ms},
         static_cast<std::int64_t>(frame)});
  }

  Recording finish(const RecordedJson& about) {
    requireKnownVersion(about.at("version"));
    std::ranges::sort(marks_, {}, &TraceMark::ms);
    marks_.insert(marks_.begin(), {-HUGE_VAL, about.value("start", "start")});
    // A switch is marked just after the frame that it begins is queued.
    std::map<std::int64_t, double> endOfFrame;
    for (const FrameSpan& span : spans_)
      endOfFrame[span.frame] = std::max(endOfFrame[span.frame], span.beginMs);
    std::vector<std::vector<FrameSpan>> parts(marks_.size());
    for (const FrameSpan& span : spans_) {
      const auto next =
          std::ranges::upper_bound(marks_, endOfFrame[span.frame], {}, &TraceMark::ms);
      parts[next - marks_.begin() - 1].push_back(span);
    }

    Recording recording{.origin = originOn(about.value("hardware", "")), .names = names_};
    for (std::size_t i = 0; i < parts.size() && recording.frames.size() < mostParts; ++i) {
      if (parts[i].empty()) continue;
      // Its last frame may be the one that the next switch began.
      constexpr int framesKept = 40;
      const auto [first, last] = std::ranges::minmax(parts[i], {}, &FrameSpan::frame);
      const std::int64_t end = last.frame + (i + 1 == parts.size() || first.frame == last.frame);
      std::erase_if(parts[i], [&](const FrameSpan& span) {
        return span.frame >= end || span.frame < end - framesKept;
      });
      recording.frames.push_back({marks_[i].text, inOrder(std::move(parts[i]))});
    }
    if (recording.frames.empty()) throw InputError("its trace has no frames");
    return recording;
  }

 private:
  std::vector<FrameSpan> spans_;
  std::vector<TraceMark> marks_;
  std::shared_ptr<std::set<std::string>> names_ = std::make_shared<std::set<std::string>>();
};

ComparisonReport::Row rowOfResult(const RecordedJson& result) {
  ComparisonReport::Row row{result.at("variant")};
  for (const char* setting : {"threads_per_block", "threads", "theta"}) {
    if (result.contains(setting) && result[setting].is_number())
      row.value += ' ' + result[setting].dump();
  }
  if (result.contains("skipped")) {
    row.unavailableReason = result["skipped"];
    return row;
  }
  const double spread = result.value("spread", 0.0);
  row.timing = {result.at("median_ms"), spread, result.value("noise", spread / 2),
                static_cast<int>(std::clamp(result.value("samples", 1.0), 1.0, 1e6)),
                result.value("waiting", 0.0)};
  if (!(row.timing.medianMs > 0)) row.unavailableReason = "it failed";
  row.error = NAN;
  for (const char* key : {"force_error", "relative_error", "median_error", "residual"}) {
    if (result.contains(key) && result[key].is_number()) row.error = result[key];
  }
  row.checked = !result.at("correct").is_null();
  row.wrong = result.at("correct") == false;
  if (result.contains("occupancy")) row.occupancy = result["occupancy"].get<double>();
  return row;
}

Recording benchmarkIn(const RecordedJson& file) {
  requireKnownVersion(file.at("version"));
  const RecordedJson hardware = file.value("hardware", RecordedJson::object());
  Recording recording{originOn(hardware.value("cuda", hardware.value("cpu", "")))};
  std::vector<RecordedComparison>& parts = recording.comparisons;
  for (const RecordedJson& result : file.at("results")) {
    if (result.value("variant", "").empty()) continue;
    std::string label = fmt::format("{} {}, {}, {}, {}", result.at("suite").get<std::string>(),
                                    result.value("experiment", ""), result.value("backend", ""),
                                    result.at("size").dump(), result.value("precision", ""));
    for (const char* setting : {"scene", "streams", "picture"}) {
      if (!result.contains(setting)) continue;
      const RecordedJson& value = result[setting];
      label += value.is_string() ? ", " + value.get<std::string>()
                                 : fmt::format(", {} {}", setting, value.dump());
    }
    auto part = std::ranges::find(parts, label, &RecordedComparison::label);
    if (part == parts.end())
      part =
          parts.insert(part, {label, {.option = "variant", .timeOf = "a run", .errorOf = "error"}});
    part->report.rows.push_back(rowOfResult(result));
    if (parts.size() > mostParts || part->report.rows.size() > mostParts)
      throw InputError(fmt::format("it has more than {} tables, or rows in one", mostParts));
  }
  if (parts.empty()) throw InputError("its benchmark has no results");
  return recording;
}

}  // namespace

std::vector<std::string> Recording::labels() const {
  std::vector<std::string> all;
  all.reserve(frames.size() + comparisons.size());
  for (const RecordedFrames& part : frames) all.push_back(part.label);
  for (const RecordedComparison& part : comparisons) all.push_back(part.label);
  return all;
}

Recording parseRecording(std::string_view json) {
  TraceReader trace;
  bool inEvents = false;
  const auto onPart = [&](int depth, RecordedJson::parse_event_t event, RecordedJson& parsed) {
    using Event = RecordedJson::parse_event_t;
    // The JSON library copies and prints values recursively.
    if (depth > 16) throw InputError("it is nested too deeply");
    if (depth == 1 && event == Event::key) inEvents = parsed == "traceEvents";
    if (!inEvents || depth != 2 || event != Event::object_end) return true;
    trace.add(parsed);
    return false;
  };
  try {
    const RecordedJson file = RecordedJson::parse(json, onPart);
    if (file.contains("traceEvents") && file.contains("otherData"))
      return trace.finish(file["otherData"]);
    if (file.contains("results") && file.contains("version")) return benchmarkIn(file);
  } catch (const RecordedJson::exception& error) {
    const std::string_view cause = error.what();
    throw InputError(std::string(cause.substr(cause.find("] ") + 2)));
  }
  throw InputError("it is neither what --trace writes, nor what `lockstep bench --out` does");
}

Recording readRecording(const std::filesystem::path& file) {
  try {
    std::error_code error;
    if (exists(file, error) && (!is_regular_file(file) || file_size(file) > 100 << 20))
      throw InputError("the window opens recordings in files of up to 100 MB");
    return parseRecording(readFile(file));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

Recording includedTrace() { return parseRecording(recordings::embeddedFile("trace.json")); }
Recording includedBenchmark() { return parseRecording(recordings::embeddedFile("benchmark.json")); }

}  // namespace lockstep
