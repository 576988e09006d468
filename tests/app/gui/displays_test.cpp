// Displays and drivers that differ from the usual, and what is shown on a busy machine.
#include "app/capture/pictures.hpp"
#include "app/gui/widgets/compared_bars.hpp"
#include "app/gui/window/frame_pacer.hpp"
#include "engine/io/file/files.hpp"
#include "tests/support/picture_fixture.hpp"

namespace lockstep::test {
namespace {

using testing::HasSubstr;

TEST(FramePacer, KeepsTheDisplaysPaceAndDoesNotCatchUp) {
  gui::FramePacer pacer;
  EXPECT_EQ(pacer.waitMs(1000, 16), 0);
  EXPECT_EQ(pacer.waitMs(1005, 16), 11);
  EXPECT_EQ(pacer.waitMs(1020, 16), 12);
  EXPECT_EQ(pacer.waitMs(2000, 16), 0);
  EXPECT_EQ(pacer.waitMs(2001, 16), 15);
}

TEST(ComparedBars, NoiseGivesNoSpeedUpAndARaceIsNotChecked) {
  const ComparisonReport report{.rows = {{"steady", "", timingOf({9.8, 10, 10.2}), 1e-7},
                                         {"noisy", "", timingOf({1, 2, 500}), 1e-7},
                                         {"racy", "", timingOf({5, 5, 5}), 1e-7, false},
                                         {"unable", "it needs a GPU"}}};
  const std::vector<gui::ComparedBar> bars = gui::barsOf(report);
  EXPECT_EQ(bars[0].spread, "\u00b12%");
  EXPECT_EQ(bars[1].spread, "unreliable");
  EXPECT_EQ(bars[2].error, "not checked");
  EXPECT_EQ(bars[3].time, "cannot run");
  for (const gui::ComparedBar& bar : bars) {
    EXPECT_FALSE(bar.fastest) << bar.name;
    EXPECT_THAT(bar.details, testing::Not(HasSubstr("times the fastest")));
  }
  const auto steady = gui::barsOf({.rows = {report.rows[0], {"slow", "", timingOf({20, 20, 20})}}});
  EXPECT_TRUE(steady[0].fastest);
  EXPECT_THAT(steady[1].details, HasSubstr("2.00 times the fastest"));
}

using GlOldDriver = InScratchFolder;

TEST_F(GlOldDriver, MesasSoftwareRendererDrawsInItsPlace) {
  const std::string draw =
      " $L run cube --bodies 50 --backend cpu --steps 0 --size 96x64 --screenshot ";
  if (shell("$L doctor | grep '^opengl.*llvmpipe'").status != 0)
    GTEST_SKIP() << "a GPU draws here, and Mesa's variables cannot hold its driver back";
  EXPECT_THAT(shell(draw + "usual.png").err, testing::Not(HasSubstr("software renderer")));
  // Softpipe has OpenGL 3.3.
  std::vector<std::string> drivers{"GALLIUM_DRIVER=softpipe"};
  // A newer Mesa stays loaded, and so holds its software renderer to this version too.
  if (shell("$L doctor | grep '^opengl.*Mesa 2[23]'").status == 0)
    drivers.emplace_back("MESA_GL_VERSION_OVERRIDE=4.2");
  for (const std::string& driver : drivers) {
    const Outcome outcome = shell(driver + draw + "other.png");
    ASSERT_EQ(outcome.status, 0) << driver << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr("no OpenGL 4.5, so Mesa's software renderer draws"));
    EXPECT_EQ(readFile("other.png"), readFile("usual.png"));
  }
}

using OnThisDriver = Photographing;
INSTANTIATE_TEST_SUITE_P(Gl, OnThisDriver, testing::Values("cpu"));

TEST_P(OnThisDriver, MoreBodiesThanAShaderCanReadAreRefused) {
  GLint64 most = 0;
  glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &most);
  EXPECT_EQ(render::checkedStorageSize(most, "it"), most);
  if (most > 1 << 28) GTEST_SKIP() << "a scene past this driver's limit would take gigabytes";
  render::Scenery scenery;
  scenery.colors.resize(most / sizeof(glm::vec4) + 1);
  EXPECT_THAT(failureOf([&] { render::Renderer{scenery}; }),
              testing::AllOf(HasSubstr(std::to_string(scenery.colors.size()) + " bodies"),
                             HasSubstr("GL_MAX_SHADER_STORAGE_BLOCK_SIZE")));
}

TEST_P(OnThisDriver, ContactsHaveALegendEvenUnderLargeTextInASmallPicture) {
  constexpr glm::ivec2 size{848, 296};
  for (const auto& [overlay, color] : {std::pair{"forces", render::forceColorAt(1)},
                                       {"contacts", render::contactStateColors.back()}}) {
    Engine simulation(platforms(),
                      loadScene("pile", parse(std::string("backend=cpu bodies=20 show=") + overlay),
                                platforms()));
    advanced(simulation, 2);
    Viewer viewer(simulation);
    viewer.update(simulation);
    const render::Framebuffer framebuffer(size);
    viewer.draw(framebuffer, 1, 24);
    const Photo photo{size, rgbFromTop({size.x, size.y}, framebuffer.readPixels())};
    int matching = 0;
    for (int y = 0; y < 70; ++y) {
      for (int x = size.x - 140; x < size.x; ++x)
        matching += glm::distance(glm::vec3(photo.at({x, y})), 255.0F * color) < 12 ? 1 : 0;
    }
    EXPECT_GT(matching, 10) << overlay;
  }
}

}  // namespace
}  // namespace lockstep::test
