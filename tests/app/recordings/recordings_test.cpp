#include "app/recordings/recording.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/stored_files.hpp"

namespace lockstep::test {
namespace {

using SavedRecordings = InScratchFolder;

TEST_F(SavedRecordings, ATraceIsCutAtItsSwitches) {
  ASSERT_EQ(
      shell("$L run cube --bodies 300 --backend cpu --steps 60 --substeps 1 --at 10:kernel=serial "
            "--trace t.json")
          .status,
      0);
  const Recording trace = readRecording("t.json");
  EXPECT_THAT(trace.origin, testing::StartsWith("Recorded on "));
  ASSERT_THAT(trace.labels(), testing::ElementsAre("start", "serial"));
  const auto framesOf = [&](int part) {
    const auto [first, last] = std::ranges::minmax(trace.frames[part].spans, {}, &FrameSpan::frame);
    return std::pair(first.frame, last.frame);
  };
  EXPECT_EQ(framesOf(0).first, 0);
  EXPECT_LE(framesOf(0).second, 9);
  EXPECT_EQ(framesOf(1), (std::pair<std::int64_t, std::int64_t>(20, 59)));
  EXPECT_EQ(std::ranges::count(trace.frames[1].spans, Stage::forces, &FrameSpan::stage), 40);
}

TEST_F(SavedRecordings, ThoseThatComeWithTheProgramAreFromAGpuAndRight) {
  const Recording trace = includedTrace();
  EXPECT_THAT(trace.origin, HasSubstr("NVIDIA"));
  EXPECT_EQ(trace.frames.size(), 5);
  const Recording benchmark = includedBenchmark();
  EXPECT_THAT(benchmark.origin, HasSubstr("NVIDIA"));
  for (const RecordedComparison& part : benchmark.comparisons) {
    for (const ComparisonReport::Row& row : part.report.rows)
      EXPECT_NE(row.wrong, true) << part.label;
  }
}

TEST_F(SavedRecordings, ThoseOfTheFirstReleaseOpen) {
  EXPECT_FALSE(readRecording(storedFile("0.1.0/trace.json")).frames.at(0).spans.empty());
  EXPECT_FALSE(readRecording(storedFile("0.1.0/bench.json")).comparisons.at(0).report.rows.empty());
}

TEST_F(SavedRecordings, OthersAreRefusedWithTheCause) {
  for (const auto& [text, cause] : std::initializer_list<std::pair<std::string, const char*>>{
           {"[1]", "neither what --trace writes"},
           {"{", "unexpected end"},
           {std::string(100, '['), "nested too deeply"},
           {R"({"version": 2, "results": []})", "version 2"},
           {R"({"otherData": {"version": 1}, "traceEvents": []})", "no frames"},
           {R"({"traceEvents": [{"ph": "X", "tid": 1e30, "cat": "forces", "ts": 0, "dur": 1,
                                 "args": {"frame": 0}}]})",
            "did not write"}}) {
    EXPECT_THAT(failureOf([&, &text = text] { parseRecording(text); }), HasSubstr(cause));
  }
}

}  // namespace
}  // namespace lockstep::test
