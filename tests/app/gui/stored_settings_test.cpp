#include "app/gui/window/preferences.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/stored_files.hpp"

namespace lockstep::test {
namespace {

TEST(StoredSettings, OfTheFirstReleaseAreAllRead) {
  gui::PreferenceStore store(storedFile("0.1.0/window.json"));
  EXPECT_EQ(store.takeComplaint(), std::nullopt);
  const gui::Preferences expected{.windowSize = {700, 450},
                                  .maximized = false,
                                  .panels = {gui::SidePage::view, Panel::table, true, 13.5, 100},
                                  .options = {{"dark-matter", "off"}},
                                  .recentFiles = {"/home/user/saved.toml"}};
  EXPECT_TRUE(store.current() == expected);
}

}  // namespace
}  // namespace lockstep::test
