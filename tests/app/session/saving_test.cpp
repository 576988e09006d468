// Whatever ends a run, it saves, and what it replaces keeps its protection.
#include <csignal>

#include "app/capture/video.hpp"
#include "engine/io/file/files.hpp"
#include "engine/io/file/growing_table.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::test {
namespace {

class Saving : public InScratchFolder {
 protected:
  static constexpr const char* endless =
      "$L run cube --backend cpu --threads 1 --bodies 20 --steps 1e9 --every 1e9 --out s.hdf5 ";
  static constexpr const char* untilItRuns =
      " & while [ ! -s s-000000.hdf5 ] && kill -0 $!; do sleep 0.01; done; ";

  static void expectSavedAndTidy() {
    EXPECT_EQ(shell("ls s.hdf5; ls | grep partial; rm s*.hdf5").out, "s.hdf5\n");
  }

  static void replace(const char* path) {
    replaceFile(path, [](std::ostream& out) { out << "new"; });
  }
};

TEST_F(Saving, EverySignalThatWouldEndARunSavesIt) {
  for (const int signal : {SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU, SIGVTALRM, SIGIO,
                           SIGPWR, SIGABRT, SIGRTMIN + 1}) {
    SCOPED_TRACE(signal);
    const Outcome outcome = shell("env --default-signal " + std::string(endless) + untilItRuns +
                                  "kill -" + std::to_string(signal) + " $!; wait $!");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("saved s.hdf5"));
    expectSavedAndTidy();
  }
}

TEST_F(Saving, NohupKeepsARunGoing) {
  const Outcome outcome = shell(std::string("nohup ") + endless + untilItRuns +
                                "awk '/SigIgn/ { print $2 }' /proc/$!/status; kill $!; wait");
  EXPECT_EQ(std::stoull(outcome.out, nullptr, 16) >> (SIGHUP - 1) & 1U, 1);
}

TEST_F(Saving, ALimitOnProcessorTimeEndsARunInTimeToSave) {
  EXPECT_EQ(shell(std::string("(ulimit -t 2; ") + endless + ")").status, 1);
  expectSavedAndTidy();
}

TEST_F(Saving, ALogThatTakesNothingCostsOnlyTheMessages) {
  // 3 is a pipe whose reader has gone, and 5 one that is full and never read.
  const std::string pipes =
      "rm -f p q; mkfifo p q; exec 4<>p 3>p 4>&- 5<>q; dd if=/dev/zero of=q oflag=nonblock 2>dd; ";
  for (const char* log : {">&3 2>&3", ">/dev/full 2>&1", ">&- 2>&-"}) {
    SCOPED_TRACE(log);
    EXPECT_EQ(shell(pipes + endless + log + untilItRuns + "kill -INT $!; wait $!").status, 1);
    expectSavedAndTidy();
    EXPECT_EQ(shell(pipes + "$L run cube --bodies 9 --out s.hdf5 " + log).status, 1);
    expectSavedAndTidy();
  }
  EXPECT_EQ(shell(pipes + endless + "2>&5" + untilItRuns + "kill $!; wait $!").status, 1);
  expectSavedAndTidy();
}

TEST_F(Saving, ReportsAreWrittenWhateverBecomesOfTheirTables) {
  shell(
      "$L bench gravity --quick --backend cpu --bodies 9 --kernel simd --out r.json >/dev/full "
      "2>&1; $L run pile --bodies 9 --steps 0 --fclib p.hdf5;"
      "$L solve p.hdf5 --backend cpu --solver all --iterations 5 --out r.csv >/dev/full 2>&1");
  EXPECT_EQ(shell("ls r.*").out, "r.csv\nr.json\n");
}

TEST_F(Saving, AFileOverItsLimitFailsAloneAndLeavesTheEarlierOne) {
  for (const std::string name : {"a.csv", "a.hdf5", "a.tipsy"}) {
    write(name, "earlier");
    const Outcome outcome =
        shell("ulimit -f 16; $L run cube --bodies 999 --steps 1 --timings t.csv --out " + name);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("cannot write " + name + ": File too large"));
    EXPECT_EQ(shell("cat a.* && rm a.* t.csv && echo ' and the timings'").out,
              "earlier and the timings\n");
  }
}

TEST_F(Saving, RowsFollowATableThatIsMoved) {
  GrowingTable table("a.csv");
  table.add("step", [](std::ostream& out) { out << "0\n"; });
  std::filesystem::rename("a.csv", "b.csv");
  table.add("step", [](std::ostream& out) { out << "1\n"; });
  EXPECT_EQ(readFile("b.csv"), "step\n0\n1\n");
  EXPECT_FALSE(std::filesystem::exists("a.csv"));
}

TEST_F(Saving, AReplacedFileKeepsItsModeAndItsLinks) {
  shell("umask 22; echo old >private; chmod 600 private; ln -s private link; ln -s absent loose");
  {
    const PartialFile meanwhile("private");
    EXPECT_EQ(shell("stat -c %a *.partial").out, "600\n");
  }
  shell("chmod 640 private");
  replace("link");
  replace("loose");
  EXPECT_EQ(shell("stat -c %a private; stat -c %F link loose; cat private absent").out,
            "640\nsymbolic link\nsymbolic link\nnewnew");
}

TEST_F(Saving, WhatIsProtectedOrNoPlainFileIsNeverReplaced) {
  shell("echo old >locked.csv; chmod 444 locked.csv; mkfifo pipe.csv; ln -s pipe.csv link.csv");
  for (const auto& [name, cause] :
       {std::pair("locked.csv", "it is read-only"), std::pair("pipe.csv", "a pipe or a device"),
        std::pair("link.csv", "a pipe or a device")}) {
    EXPECT_THAT(failureOf([path = name] { replace(path); }), HasSubstr(cause));
    const Outcome outcome = shell(std::string("$L run cube --steps 1e9 --out ") + name);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
  EXPECT_EQ(shell("cat locked.csv; stat -c %F pipe.csv").out, "old\nfifo\n");
}

TEST_F(Saving, AVideoThatFfmpegCouldNotFinishLeavesTheEarlierOne) {
  // Noise does not compress, and these few frames all wait for ffmpeg's last write.
  write("ffmpeg", "#!/bin/sh\nulimit -f 4; trap '' XFSZ; PATH=${PATH#*:} exec ffmpeg \"$@\"\n");
  if (shell("chmod +x ffmpeg; command -v ffmpeg").status != 0) GTEST_SKIP() << "ffmpeg is missing";
  const std::string path = shell("printf %s \"$PATH\"").out;
  setenv("PATH", (std::filesystem::current_path().string() + ":" + path).c_str(), 1);
  std::vector<std::uint8_t> pixels(4 * 64 * 64);
  for (std::uint32_t noise = 1; std::uint8_t & byte : pixels) byte = (noise *= 69069) >> 24U;
  for (const std::string name : {"a.mp4", "a.webm", "a.gif"}) {
    write(name, "earlier");
    const std::string failure = failureOf([&] {
      const auto video = openVideo(name, {64, 64}, 25);
      for (int frame = 0; frame < 3; ++frame) video->write(frame, pixels);
      video->finish();
    });
    EXPECT_THAT(failure, HasSubstr("ffmpeg failed on " + name));
    EXPECT_EQ(shell("cat " + name + "*").out, "earlier");
  }
  setenv("PATH", path.c_str(), 1);
}

}  // namespace
}  // namespace lockstep::test
