#include <nlohmann/json.hpp>

#include "tests/support/fixtures.hpp"

namespace lockstep::test {
namespace {

using WithoutWindow = InScratchFolder;

TEST_F(WithoutWindow, WhatWouldDrawIsRefusedBeforeAnythingIsWritten) {
  for (const std::string command : {"", "run --screenshot a.png", "run --video a.mp4"}) {
    const Outcome outcome =
        shell("$L " + command + " cube --bodies 9 --out s.csv --every 1 --diagnostics d.csv");
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_THAT(outcome.err, HasSubstr("this build has no window and no OpenGL"));
    EXPECT_EQ(shell("ls -A").out, "stderr.txt\nstdout.txt\n") << command;
  }
}

TEST_F(WithoutWindow, DoctorAndTheBenchmarksGiveTheReason) {
  const auto doctor = nlohmann::json::parse(shell("$L doctor --json").out);
  for (const char* check : {"opengl", "window"}) {
    EXPECT_EQ(doctor.at(check).at("ok"), false);
    EXPECT_THAT(doctor.at(check).at("detail"), HasSubstr("LOCKSTEP_WINDOW"));
  }
  const Outcome bench = shell("$L bench transfer render --json");
  EXPECT_EQ(bench.status, 0);
  const auto rows = nlohmann::json::parse(bench.out).at("results");
  ASSERT_EQ(rows.size(), 2);
  for (const auto& row : rows) EXPECT_THAT(row.at("skipped"), HasSubstr("LOCKSTEP_WINDOW"));
}

TEST_F(WithoutWindow, TheProgramLinksNoGraphicsLibrary) {
  const std::string libraries = shell("ldd \"$(command -v $L)\"").out;
  EXPECT_THAT(libraries, HasSubstr("libhdf5"));
  EXPECT_THAT(libraries, testing::Not(testing::ContainsRegex("lib(E?GL|OpenGL|glfw|X11)")));
}

}  // namespace
}  // namespace lockstep::test
