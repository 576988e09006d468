// The parts of the window that need no display.
#include <GL/glew.h>

#include <GLFW/glfw3.h>

#include "app/gui/tools/folder_view.hpp"
#include "app/gui/window/input_queue.hpp"
#include "app/gui/window/preferences.hpp"
#include "engine/io/file/files.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::test {
namespace {

TEST(WindowLayout, PanelsAndSceneTileAWindowOfAnySize) {
  for (const glm::ivec2 size :
       {glm::ivec2(0, 0), {1, 1}, {16, 700}, {641, 481}, {1280, 720}, {1920, 1080}, {3840, 2160}}) {
    for (const float instruments : {gui::leastInstrumentsHeight, 1000.0F}) {
      const auto font = static_cast<float>(gui::fontPixelsFor(size, 2, 200));
      const gui::Layout layout =
          gui::layoutOf(size, font, {.instrumentsHeight = instruments}, true);
      const std::array boxes{layout.scene, layout.side, layout.transport, layout.instruments,
                             layout.statusLine};
      float area = 0;
      for (const gui::Box& box : boxes) {
        area += box.size.x * box.size.y;
        for (const gui::Box& other : boxes) {
          const glm::vec2 shared = glm::min(box.corner + box.size, other.corner + other.size) -
                                   glm::max(box.corner, other.corner);
          EXPECT_TRUE(&box == &other || shared.x <= 0 || shared.y <= 0) << size.x;
        }
      }
      EXPECT_EQ(area, layout.whole.x * layout.whole.y) << size.x;
      EXPECT_GE(std::min(layout.scene.size.x, layout.scene.size.y), 1) << size.x;
    }
  }
}

TEST(WindowLayout, TextFollowsTheDisplayAndTheWindow) {
  EXPECT_EQ(gui::fontPixelsFor({1280, 720}, 1, 100), 16);
  EXPECT_EQ(gui::fontPixelsFor({1920, 1080}, 1, 100), 18);
  EXPECT_EQ(gui::fontPixelsFor({3840, 2160}, 1, 100), 36);
  EXPECT_EQ(gui::fontPixelsFor({1920, 1080}, 1.5, 100), 24);
  EXPECT_EQ(gui::fontPixelsFor({2560, 1440}, 2, 150), 48);
  EXPECT_EQ(gui::fontPixelsFor({800, 500}, 2, 100), 16);
}

TEST(WindowLayout, APictureOfAnotherShapeHoldsTheWholeWindow) {
  const gui::Layout layout = gui::layoutOf({1280, 720}, 16, {}, true);
  const gui::Viewport scene = gui::sceneIn(layout, {2560, 2000});
  EXPECT_EQ(scene.size, 2 * glm::ivec2(layout.scene.size));
  EXPECT_EQ(scene.origin + scene.size, glm::ivec2(2560, 2000 - 280));
}

TEST(WindowInput, AClickWithinOneFrameIsSeenWhereItWas) {
  gui::InputQueue queue;
  queue.push(gui::MotionEvent{{1, 1}});
  queue.push(gui::MotionEvent{{5, 5}});
  queue.push(gui::ButtonEvent{0, true, 0});
  queue.push(gui::ButtonEvent{0, false, 0});
  queue.push(gui::MotionEvent{{9, 9}});
  std::string frames;
  while (!queue.empty()) {
    const gui::FrameInput frame = queue.takeFrame(false);
    if (frame.pointer) frames += std::to_string(static_cast<int>(frame.pointer->x));
    if (frame.button) frames += frame.button->down ? "down" : "up";
    frames += ' ';
  }
  EXPECT_EQ(frames, "5 down up 9 ");
}

TEST(WindowInput, AHeldKeyDoesNotPileUp) {
  gui::InputQueue queue;
  for (int i = 0; i < 50; ++i) queue.push(gui::KeyEvent{GLFW_KEY_PERIOD, 0, GLFW_REPEAT, 0, 0});
  int shortcuts = 0;
  while (!queue.empty()) shortcuts += queue.takeFrame(false).shortcut ? 1 : 0;
  EXPECT_EQ(shortcuts, 1);
}

TEST(WindowInput, TypedLettersAreNoShortcuts) {
  gui::InputQueue queue;
  queue.push(gui::KeyEvent{GLFW_KEY_R, 0, GLFW_PRESS, 0, GLFW_KEY_R});
  queue.push(gui::CharacterEvent{'r'});
  const gui::FrameInput frame = queue.takeFrame(true);
  EXPECT_FALSE(frame.shortcut);
  EXPECT_THAT(frame.characters, testing::ElementsAre('r'));
}

using WindowFiles = InScratchFolder;

TEST_F(WindowFiles, PreferencesComeBackAsTheyWere) {
  const std::filesystem::path file = std::filesystem::absolute("new/lockstep/window.json");
  gui::PreferenceStore store(file);
  store.current() = {{900, 500},
                     true,
                     {gui::SidePage::capture, Panel::solver, false, 17.5, 130},
                     {{"fps", "24"}, {"color-map", "sea"}},
                     {"/a \"b\".csv"}};
  store.saveIfChanged();
  EXPECT_EQ(store.takeComplaint(), std::nullopt);
  EXPECT_EQ(gui::PreferenceStore(file).current(), store.current());
  EXPECT_EQ(std::filesystem::status("new").permissions(), std::filesystem::perms::owner_all);
}

TEST_F(WindowFiles, PreferencesThatMakeNoSenseGetOneMessageAndStay) {
  const std::map<std::string, std::string> causes{
      {"", "line 1, column 1"},
      {R"({"version": 1, "size": "12)", "missing closing quote"},
      {"[1]", "array"},
      {R"({"size": "800x600"})", "version"},
      {R"({"version": 2})", "version 2"},
      {R"({"version": 1, "size": "0x0"})", "size must be"},
      {R"({"version": 1, "maximized": "yes"})", "boolean"},
      {R"({"version": 1, "options": {"fps": "-1"}})", "fps must be"},
      {R"({"version": 1, "options": {"out": "a.csv"}})", "out is not"}};
  for (const auto& [content, cause] : causes) {
    write("window.json", content);
    gui::PreferenceStore store(std::filesystem::absolute("window.json"));
    EXPECT_EQ(store.current(), gui::Preferences());
    EXPECT_THAT(store.takeComplaint().value_or(""),
                testing::AllOf(HasSubstr("window.json"), HasSubstr(cause)));
    store.current().maximized = true;
    store.saveIfChanged();
    EXPECT_EQ(store.takeComplaint(), std::nullopt);
    EXPECT_EQ(readFile("window.json"), content);
  }
}

TEST_F(WindowFiles, PreferencesThatCannotBeWrittenGetOneMessage) {
  write("file", "");
  gui::PreferenceStore store(std::filesystem::absolute("file/lockstep/window.json"));
  for (const int percent : {110, 120}) {
    store.current().panels.textPercent = percent;
    store.saveIfChanged();
    EXPECT_EQ(store.takeComplaint().value_or("").starts_with("cannot write"), percent == 110);
  }
}

TEST_F(WindowFiles, PreferencesLieWhereXdgSays) {
  EXPECT_EQ(gui::preferenceFile("/etc/ada", "/home/ada"), "/etc/ada/lockstep/window.json");
  for (const char* unset : std::initializer_list<const char*>{nullptr, "", "relative"}) {
    EXPECT_EQ(gui::preferenceFile(unset, "/home/ada"), "/home/ada/.config/lockstep/window.json");
    EXPECT_EQ(gui::preferenceFile(unset, unset), "");
  }
}

TEST_F(WindowFiles, RecentFilesAreTheLastTenWithoutRepeats) {
  gui::Preferences preferences;
  for (int i = 0; i < 12; ++i) preferences.addRecentFile(std::to_string(i));
  preferences.addRecentFile("./5");
  ASSERT_EQ(preferences.recentFiles.size(), 10);
  EXPECT_EQ(preferences.recentFiles.front(), std::filesystem::absolute("5"));
  EXPECT_EQ(preferences.recentFiles.back(), std::filesystem::absolute("2"));
}

TEST_F(WindowFiles, AFolderListsItsFoldersFirst) {
  for (const char* name : {"B.csv", "a.csv", ".hidden"}) write(name, "12345");
  std::filesystem::create_directory("z");
  std::filesystem::create_symlink("nowhere", "link");
  std::string listed;
  for (const gui::FolderEntry& entry : gui::listFolder("."))
    listed += entry.name + (entry.isFolder ? "/ " : ":" + std::to_string(entry.bytes) + " ");
  EXPECT_EQ(listed, "z/ a.csv:5 B.csv:5 link:0 ");
  EXPECT_THAT(failureOf([] { gui::listFolder("gone"); }), HasSubstr("cannot list gone"));
  EXPECT_EQ(gui::typedPath("/a/b", "../c/"), "/a/c");
  EXPECT_EQ(gui::typedPath("/a/b", "/-x y"), "/-x y");
}

}  // namespace
}  // namespace lockstep::test
