#include "app/view/recorder.hpp"
#include "render/gl/offscreen_context.hpp"
#include "sim/core/memory.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::test {
namespace {

class GlFilming : public InScratchFolder {
 protected:
  void SetUp() override {
    InScratchFolder::SetUp();
    if (shell("command -v ffmpeg").status != 0) GTEST_SKIP() << "ffmpeg is missing";
  }

  static std::string probe(
      const std::string& file,
      const std::string& entries = "stream=codec_name,width,height,nb_read_frames") {
    return shell("ffprobe -v error -count_frames -show_entries " + entries + " -of csv=p=0 " + file)
        .out;
  }

  // Red, green and blue, top row first, frame after frame.
  static std::string decode(const std::string& file) {
    return shell("ffmpeg -v error -i " + file +
                 " -vsync passthrough -sws_flags accurate_rnd+full_chroma_int -f rawvideo -pix_fmt "
                 "rgb24 -")
        .out;
  }

  static bool same(const std::filesystem::path& a, const std::filesystem::path& b) {
    return readFile(a) == readFile(b);
  }

  // For a shell to put first in its PATH. $last is the file to write.
  static void fakeFfmpeg(const std::string& script) {
    write("ffmpeg", "#!/bin/sh\nfor last; do :; done\n" + script);
    std::filesystem::permissions("ffmpeg", std::filesystem::perms::owner_all);
  }
};

class GlRecorder : public GlFilming {
 protected:
  static void paint(const render::Framebuffer& framebuffer, glm::ivec2 corner, glm::ivec2 size,
                    glm::u8vec4 color) {
    glClearTexSubImage(framebuffer.colorTexture(), 0, corner.x, corner.y, 0, size.x, size.y, 1,
                       GL_RGBA, GL_UNSIGNED_BYTE, &color);
  }

  static int distance(const std::string& pixels, std::size_t pixel, glm::ivec3 color) {
    int most = 0;
    for (int channel = 0; channel < 3; ++channel) {
      const int value = static_cast<std::uint8_t>(pixels.at(3 * pixel + channel));
      most = std::max(most, std::abs(value - color[channel]));
    }
    return most;
  }

 private:
  render::OffscreenContext context_{0};
};

TEST_F(GlRecorder, EveryFormatKeepsEachFrameInOrderUprightAndInItsColours) {
  constexpr int frames = 24;
  const render::Framebuffer framebuffer({65, 49});
  const auto colorOf = [](int frame) { return glm::ivec3(10 * frame, 200 - 8 * frame, 40); };
  const glm::ivec3 grey(12);
  for (const std::string name : {"a.mp4", "a.webm", "a.gif", "a.png"}) {
    Recorder recorder(name, framebuffer.size(), 25);
    for (int frame = 0; frame < frames; ++frame) {
      paint(framebuffer, {0, 0}, framebuffer.size(), {colorOf(frame), 0});
      paint(framebuffer, {0, 0}, {65, 17}, {grey, 255});
      recorder.add(framebuffer);
    }
    recorder.finish();
    EXPECT_EQ(recorder.frames(), frames);

    const bool exact = name == "a.gif" || name == "a.png";
    const std::size_t width = exact ? 65 : 66;
    const std::size_t area = width * (exact ? 49 : 50);
    const std::string pixels = decode(name == "a.png" ? "a-%06d.png" : name);
    ASSERT_EQ(pixels.size(), 3 * area * frames) << name;
    // A wrong matrix or range would be off by 12 or more, and a neighbouring frame by 10.
    const int allowed = name == "a.png" ? 0 : 4;
    for (int frame = 0; frame < frames; ++frame) {
      EXPECT_LE(distance(pixels, frame * area + width - 1, colorOf(frame)), allowed)
          << name << frame;
      EXPECT_LE(distance(pixels, (frame + 1) * area - 1, grey), allowed) << name << frame;
    }
  }
  for (const char* name : {"a.mp4", "a.webm"}) {
    EXPECT_EQ(
        probe(name,
              "stream=pix_fmt,color_range,color_space,color_transfer,color_primaries,r_frame_rate"),
        "yuv420p,tv,bt709,bt709,bt709,25/1\n");
  }
  EXPECT_EQ(shell("ls | grep partial").out, "");
}

TEST_F(GlRecorder, APictureOfAnotherSizeIsRefused) {
  Recorder recorder("a.png", {40, 20}, 60);
  EXPECT_THROW(recorder.add(render::Framebuffer({20, 40})), std::logic_error);
  recorder.add(render::Framebuffer({40, 20}));
  recorder.finish();
  EXPECT_EQ(recorder.summary(), "a-000000.png, 1 frame");
}

TEST_F(GlRecorder, AFrameThatCannotBeWrittenStopsTheRecordingWithinAFewMore) {
  std::filesystem::create_directory("gone");
  const render::Framebuffer framebuffer({16, 16});
  Recorder recorder("gone/a.png", framebuffer.size(), 60);
  std::filesystem::remove("gone");
  const std::string failure = failureOf([&] {
    while (recorder.frames() < 1000) recorder.add(framebuffer);
  });
  EXPECT_THAT(failure, HasSubstr("cannot write gone/a-000000.png"));
  EXPECT_LE(recorder.frames(), 18);
  EXPECT_EQ(failureOf([&] { recorder.finish(); }), failure);
}

TEST_F(GlRecorder, ACanvasBeyondOpenGlsLimitIsRefused) {
  EXPECT_THAT(failureOf([] {
                render::Framebuffer({render::Framebuffer::largestSide() + 1, 1});
              }),
              HasSubstr("this OpenGL draws up to"));
}

TEST_F(GlFilming, AVideoHasOnePictureAFrameAtAnySizeAndName) {
  const std::string run =
      "env -u DISPLAY $L run cube --bodies 99 --steps 10 --substeps 2 --size 641x481 ";
  const Outcome outcome = shell(run + "--json --screenshot shot.png --video='-a: b.mp4'");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("\"transfer\""));
  EXPECT_EQ(probe("shot.png"), "png,641,481,1\n");
  EXPECT_EQ(probe("'./-a: b.mp4'"), "h264,642,482,5\n");
  shell(run + "--video a.webm; " + run + "--video a.gif --fps 20");
  EXPECT_EQ(probe("a.webm"), "vp9,642,482,5\n");
  EXPECT_EQ(probe("a.gif"), "gif,641,481,5\n");
}

TEST_F(GlFilming, ANameIsJustANameFromAnyFolder) {
  const std::string name = "-x: 'a\" %03d $(touch b)";
  write("name", name);
  const Outcome outcome = shell(
      "n=$(cat name); mkdir 'c:%d'; cd 'c:%d'; for e in gif png; do $L run cube --bodies 9 --steps "
      "2 --capture-size 33x17 --video=\"$n.$e\" >&2 || exit; done; mv ./*.gif ../a.gif; ls");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.out, name + "-000000.png\n" + name + "-000001.png\n");
  EXPECT_EQ(probe("a.gif"), "gif,33,17,2\n");
}

TEST_F(GlFilming, AGifKeepsEveryFrameAtARateThatPlaysAndSaysSo) {
  const Outcome outcome = shell("$L run cube --bodies 9 --steps 4 --size 32x32 --video a.gif");
  EXPECT_THAT(outcome.err, HasSubstr("a GIF cannot play 60 frames a second"));
  EXPECT_EQ(probe("a.gif", "packet=duration_time"), "0.020000\n0.020000\n0.020000\n0.020000\n");
}

TEST_F(GlFilming, WithoutFfmpegNoStepIsTakenAndPngFramesStillWork) {
  const std::string run =
      "p=$(command -v $L); PATH=/nonexistent $p run cube --bodies 9 --steps 3 --size 32x32 --out "
      "a.csv --video ";
  const Outcome outcome = shell(run + "a.mp4");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("apt install ffmpeg"),
                                          HasSubstr("PNG frames need no ffmpeg")));
  EXPECT_EQ(shell("ls a*").out, "");
  EXPECT_EQ(shell(run + "a.png").status, 0);
  EXPECT_EQ(probe("a-%06d.png"), "png,32,32,3\n");
}

TEST_F(GlFilming, EarlierFramesAreNeitherMixedWithNorWrittenOver) {
  write("lockstep-0001-000007.png", "earlier");
  const Outcome outcome = shell("$L run cube --bodies 9 --steps 9 --video lockstep-0001.png");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err,
              HasSubstr("an earlier recording is there, from lockstep-0001-000007.png"));
  EXPECT_EQ(shell("cat lockstep*").out, "earlier");
  EXPECT_EQ(unusedName("lockstep", ".png"), "lockstep-0002.png");
  EXPECT_EQ(unusedName("lockstep", ".mp4"), "lockstep-0001.mp4");
}

TEST_F(GlFilming, AnEncoderThatDiesIsReportedAndTheOtherOutputsAreSaved) {
  write("a.mp4", "earlier");
  for (const auto& [ending, words] :
       {std::pair("echo 'No space left on device' >&2; exit 1", "No space left on device"),
        std::pair("kill -9 $$", "it was killed by signal 9")}) {
    fakeFfmpeg(std::string("echo half >$last\nhead -c 200000 >/dev/null\n") + ending);
    const Outcome outcome = shell(
        "rm -f a.csv a.png; PATH=$PWD:$PATH $L run cube --bodies 9 --size 200x200 --video a.mp4 "
        "--out a.csv --screenshot a.png");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr(std::string("ffmpeg failed on a.mp4: ") + words));
    EXPECT_EQ(readInputFile("a.csv").world.count(), 9);
    EXPECT_EQ(probe("a.png"), "png,200,200,1\n");
    EXPECT_EQ(shell("cat a.mp4*").out, "earlier");
  }
}

TEST_F(GlFilming, ASlowEncoderLosesNoFrame) {
  fakeFfmpeg("sleep 0.5; wc -c >$last");
  shell("PATH=$PWD:$PATH $L run cube --bodies 9 --steps 20 --size 200x200 --video a.mp4");
  EXPECT_EQ(readFile("a.mp4"), std::to_string(20 * 200 * 200 * 4) + "\n");
}

TEST_F(GlFilming, CtrlCLeavesAVideoThatPlaysWithEveryFrameSoFar) {
  for (const std::string name : {"a.mp4", "a.gif"}) {
    const Outcome outcome = shell(
        "$L run cube --bodies 99 --steps 1e9 --size 64x64 --out s.csv --every 5 --video " + name +
        " & while [ ! -e s-000005.csv ] && kill -0 $!; do sleep 0.05; done; kill -INT $!; wait $!");
    EXPECT_EQ(outcome.status, 1);
    const std::string frames = probe(name, "stream=nb_read_frames");
    ASSERT_GE(std::stoi(frames), 5);
    EXPECT_THAT(outcome.err, HasSubstr("interrupted after step " + frames));
    shell("rm s*.csv");
  }
}

TEST_F(GlFilming, TheCameraMovesByTheVideosOwnTime) {
  const std::string run = "$L run cube --bodies 99 --size 96x64 --supersample 1 --steps 3 ";
  const Outcome outcome =
      shell(run + "--camera 0,20 --turntable 90 --fps 2 --video turn.png && " +                 //
            run + "--camera 0,20 --at 1:camera=90,20 --glide 1 --fps 1 --video slow.png && " +  //
            run + "--camera 0,20 --at 1:camera=90,20 --fps 60 --video quick.png && " +          //
            run + "--camera 0,20 --at 1:camera=90,20 --screenshot settled.png && " +            //
            run + "--camera 90,20 --video there.png");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_TRUE(same("turn-000000.png", "slow-000000.png"));
  EXPECT_TRUE(same("turn-000002.png", "there-000002.png"));
  EXPECT_TRUE(same("slow-000002.png", "there-000002.png"));
  EXPECT_FALSE(same("quick-000002.png", "there-000002.png"));
  EXPECT_TRUE(same("settled.png", "there-000002.png"));
}

TEST_F(GlFilming, AScreenshotHasTheTrailsOfAVideoAndIsSupersampled) {
  const std::string run =
      "$L run figure8 --size 96x64 --steps 12 --dt 0.1 --substeps 1 --trails off --at 2:trails=on ";
  const Outcome outcome = shell(run + "--video a.png --screenshot fine.png && " + run +
                                "--supersample 1 --screenshot plain.png");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_TRUE(same("plain.png", "a-000011.png"));
  EXPECT_FALSE(same("fine.png", "a-000011.png"));
}

TEST_F(GlFilming, TheCaptionHoldsStillToBeReadAndShowsASwitchAtOnce) {
  write("still.csv", "1,0,0,0,0,0,0\n");
  const Outcome outcome = shell(
      "$L run still.csv --size 400x300 --scales off --caption on --dt 1 --kernel serial --steps 8 "
      "--at 7:kernel=openmp --video a.png");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  for (int frame = 2; frame < 7; ++frame)
    EXPECT_TRUE(same("a-000001.png", frameName("a.png", frame))) << frame;
  EXPECT_FALSE(same("a-000006.png", "a-000007.png"));
}

TEST_F(GlFilming, ARunOfNoStepsStillGivesAPicture) {
  shell("$L run cube --bodies 9 --steps 0 --size 32x32 --video a.mp4");
  EXPECT_EQ(probe("a.mp4"), "h264,32,32,1\n");
}

using Desktop = InScratchFolder;

TEST_F(Desktop, MoreBodiesThanMemoryHoldsAreRefusedWithBothSizes) {
  if (usableHostMemory() >= 2.0 * sizeof(Body) * maxBodies)
    GTEST_SKIP() << "this host has room for the most bodies that a scene may have";
  const Outcome outcome = shell("$L run cube --backend cpu --bodies " + std::to_string(maxBodies));
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, testing::ContainsRegex("would take [0-9.]+ GB, but .* has [0-9.]+ .B"));
}

}  // namespace
}  // namespace lockstep::test
