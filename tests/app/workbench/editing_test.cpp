// The editor's buffer, and the files that the window watches.
#include <thread>

#include "app/session/session.hpp"
#include "app/workbench/workbench.hpp"
#include "tests/support/kernel_fixtures.hpp"

namespace lockstep::test {
namespace {

using CursorMotion = TextBuffer::Motion;

TEST(Editing, MovesByWholeCharactersAndKeepsItsColumn) {
  TextBuffer buffer("a\u03b5\u00b2d\nx\n  long line");
  for (int i = 0; i < 3; ++i) buffer.move(CursorMotion::right, false);
  EXPECT_EQ(buffer.cursor(), 5);
  buffer.move(CursorMotion::down, false);
  buffer.move(CursorMotion::down, false);
  EXPECT_EQ(buffer.columnOf(buffer.cursor()), 3);
  buffer.selectWord();
  EXPECT_EQ(buffer.selected(), "long");
  buffer.moveTo(5, false);
  buffer.erase(CursorMotion::left);
  EXPECT_TRUE(buffer.text().starts_with("a\u03b5d\n"));
  buffer.move(CursorMotion::bottom, false);
  buffer.erase(CursorMotion::right);
  buffer.erase(CursorMotion::wordLeft);
  EXPECT_TRUE(buffer.text().ends_with("long "));
}

TEST(Editing, IndentsAndUndoesAWordAtATime) {
  TextBuffer buffer("  if {");
  buffer.move(CursorMotion::end, false);
  buffer.breakLine();
  for (const char* letter : {"g", "o", ";"}) buffer.insert(letter);
  EXPECT_EQ(buffer.text(), "  if {\n    go;");
  buffer.move(CursorMotion::top, true);
  buffer.indent(true);
  EXPECT_EQ(buffer.text(), "if {\n  go;");
  for (int i = 0; i < 3; ++i) buffer.undo();
  EXPECT_EQ(buffer.text(), "  if {\n    ");
  buffer.redo();
  EXPECT_EQ(buffer.text(), "  if {\n    go");
}

class WatchedFiles : public InScratchFolder {
 protected:
  // Until the workbench has built a version, and the session has heard of it.
  std::vector<Notice> settle(Session& run) {
    Workbench::News news;
    while ((news = workbench_.poll(run.status())).built == nullptr)
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    for (const Command& command : news.commands) run.post(command);
    run.takeTurn(0, std::chrono::minutes(5));
    return news.notices;
  }

  Session cluster() {
    const Layer options = parse("backend=cpu bodies=100");
    return {platforms_, loadScene("plummer", options, platforms_), options};
  }

  Platforms platforms_;
  Workbench workbench_;
};

TEST_F(WatchedFiles, ASavedVersionIsSwappedInUnlessItIsWrong) {
  Session run = cluster();
  KernelDocument& document = workbench_.create("naive", KernelLanguage::cpp);
  settle(run);
  EXPECT_EQ(run.status().plan.settings.kernel, "mine.cpp");

  write("mine.cpp", starterWith("exercise-tile.cpp"));
  EXPECT_THAT(settle(run).at(0).text, HasSubstr("last tile"));
  EXPECT_EQ(run.status().plan.settings.kernel, "mine.cpp");
  EXPECT_EQ(document.buffer.text(), readFile("mine.cpp"));

  document.buffer.replaceAll(starterWith("tiled.cpp"));
  Workbench::save(document);
  EXPECT_THAT(settle(run), testing::IsEmpty());
  EXPECT_EQ(run.status().plan.settings.kernel, "mine.cpp@2");
  run.post(command::Change{"kernel", "mine.cpp"});
  run.post(command::Restart{});
  run.takeTurn(0, std::chrono::minutes(5));
  EXPECT_EQ(run.status().plan.settings.userKernel->version, 1);
}

TEST_F(WatchedFiles, NoTextIsLost) {
  Session run = cluster();
  write("k.cpp", "first");
  KernelDocument& document = workbench_.open("k.cpp");
  settle(run);
  document.buffer.insert("typed ");
  write("k.cpp", "from another editor");
  settle(run);
  EXPECT_THAT(failureOf([&] { Workbench::save(document); }), HasSubstr("another program"));
  EXPECT_EQ(readFile("k.cpp"), "from another editor");
  EXPECT_EQ(workbench_.keepUnsaved().size(), 1);
  EXPECT_EQ(readFile("k-unsaved.cpp"), "typed first");
  Workbench::save(document);
  EXPECT_EQ(readFile("k.cpp"), "typed first");
}

}  // namespace
}  // namespace lockstep::test
