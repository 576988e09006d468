// The dialog that opens and saves files. Its text field keeps the keyboard focus, so that the user
// can type a path at any time.
#pragma once

#include <array>
#include <span>

#include "app/gui/actions.hpp"
#include "app/gui/tools/folder_view.hpp"

namespace lockstep::gui {

class FileBrowser {
 public:
  void browseToOpen();
  void browseToSave(const std::string& stem);
  [[nodiscard]] bool isOpen() const { return open_; }
  void close() { open_ = false; }

  void draw(std::span<const std::string> recentFiles, Actions& actions);

 private:
  void begin(bool saving, const std::string& name);
  void enter(const std::filesystem::path& folder);
  void setName(const std::string& name);
  // Clicking a format changes the name's extension. Otherwise, the extension selects the format.
  void chooseKind(std::optional<std::size_t> clicked);
  void submit(const std::filesystem::path& path, Actions& actions);
  void save(std::filesystem::path path, Actions& actions);

  void drawPlaces(std::span<const std::string> recentFiles, Actions& actions);
  void drawEntries(Actions& actions);
  void drawField(Actions& actions);

  bool open_ = false;
  bool saving_ = false;
  std::size_t kind_ = 0;  // the index of the format to save in
  std::filesystem::path folder_;
  std::vector<FolderEntry> entries_;
  std::array<char, 4096> name_{};
  // Part of the field's ImGui id. A focused field ignores changes to its buffer, so setting the
  // name gives the field a new id.
  int nameVersion_ = 0;
  std::string problem_;
  std::filesystem::path toReplace_;  // the existing file that the user was warned about
};

}  // namespace lockstep::gui
