// The dialog that opens and saves files. Its field keeps the keys, so that a path can just be
// typed.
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
  // A click changes the name's ending, and otherwise that ending chooses.
  void chooseKind(std::optional<std::size_t> clicked);
  void submit(const std::filesystem::path& path, Actions& actions);
  void save(std::filesystem::path path, Actions& actions);

  void drawPlaces(std::span<const std::string> recentFiles, Actions& actions);
  void drawEntries(Actions& actions);
  void drawField(Actions& actions);

  bool open_ = false;
  bool saving_ = false;
  std::size_t kind_ = 0;  // of file to save
  std::filesystem::path folder_;
  std::vector<FolderEntry> entries_;
  std::array<char, 4096> name_{};
  int nameVersion_ = 0;  // a field that has the keys ignores its buffer, so it is made anew
  std::string problem_;
  std::filesystem::path toReplace_;  // that the user has been asked about
};

}  // namespace lockstep::gui
