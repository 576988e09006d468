// What the window remembers from one start to the next.
#pragma once

#include <map>
#include <utility>

#include "app/gui/panels/layout.hpp"

namespace lockstep::gui {

struct Preferences {
  glm::ivec2 windowSize{1280, 720};  // at a content scale of 1
  bool maximized = false;
  PanelSettings panels;
  // The view and capture options that were set in the window, except those that belong to a scene.
  std::map<std::string, std::string> options;
  std::vector<std::string> recentFiles;  // newest first

  void addRecentFile(const std::filesystem::path& path);
  bool operator==(const Preferences&) const = default;
};

bool isPreference(const Option& option);

// The path of lockstep/window.json in the XDG configuration folder. The arguments are environment
// variables, and may be null. Empty if they name no folder.
std::filesystem::path preferenceFile(const char* xdgConfigHome, const char* home);

// Loads and saves the preferences. It never overwrites a file that it cannot parse, and it stops
// saving after the first error.
class PreferenceStore {
 public:
  // With an empty path it holds the defaults, and saves nothing.
  explicit PreferenceStore(std::filesystem::path file);

  Preferences& current() { return current_; }
  [[nodiscard]] const Preferences& current() const { return current_; }
  void saveIfChanged();
  std::optional<std::string> takeComplaint() { return std::exchange(complaint_, {}); }

 private:
  void giveUp(const std::string& cause);

  std::filesystem::path file_;
  Preferences current_;
  Preferences saved_;
  std::optional<std::string> complaint_;
};

}  // namespace lockstep::gui
