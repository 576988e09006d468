#include "app/gui/tools/file_browser.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/io/file/files.hpp"
#include "sim/core/errors.hpp"

namespace lockstep::gui {
namespace {

// In the order of the dialog's buttons.
constexpr std::array<std::string_view, 6> endingsToSave{".toml",  ".hdf5",   ".csv",
                                                        ".tipsy", ".vtkhdf", ".dump"};

std::optional<std::size_t> kindOfName(const std::filesystem::path& name) {
  std::string ending = extensionOf(name);
  if (ending == ".h5") ending = ".hdf5";
  if (ending == ".vtu") ending = ".vtkhdf";
  const auto* const known = std::ranges::find(endingsToSave, ending);
  if (known == endingsToSave.end()) return std::nullopt;
  return known - endingsToSave.begin();
}

bool isFolder(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored);
}

}  // namespace

void FileBrowser::browseToOpen() { begin(false, {}); }
void FileBrowser::browseToSave(const std::string& stem) {
  begin(true, stem + std::string(endingsToSave.at(kind_)));
}

void FileBrowser::begin(bool saving, const std::string& name) {
  enter(isFolder(folder_) ? folder_ : std::filesystem::current_path());
  setName(name);
  saving_ = saving;
  open_ = true;
}

void FileBrowser::enter(const std::filesystem::path& folder) {
  try {
    entries_ = listFolder(folder);
    folder_ = folder;
    setName(saving_ ? name_.data() : "");
  } catch (const InputError& error) {
    problem_ = error.what();
  }
}

void FileBrowser::setName(const std::string& name) {
  name_ = {};
  name.copy(name_.data(), name_.size() - 1);
  ++nameVersion_;
  problem_.clear();
  toReplace_.clear();
}

void FileBrowser::chooseKind(std::optional<std::size_t> clicked) {
  std::filesystem::path name = name_.data();
  const std::optional<std::size_t> typed = kindOfName(name);
  kind_ = clicked.value_or(typed.value_or(kind_));
  if (clicked && typed) setName(name.replace_extension(endingsToSave.at(kind_)).string());
}

void FileBrowser::submit(const std::filesystem::path& path, Actions& actions) {
  if (isFolder(path)) {
    setName({});
    return enter(path);
  }
  try {
    if (saving_) return save(path, actions);
    if (!std::filesystem::exists(locateInputFile(path)))
      throw InputError(fmt::format("there is no file {}", path.string()));
    actions.emplace_back(command::Open{path.string()});
    close();
  } catch (const std::exception& error) {
    problem_ = error.what();
  }
}

void FileBrowser::save(std::filesystem::path path, Actions& actions) {
  if (!kindOfName(path)) path += endingsToSave.at(kind_);
  requireWritable(path);
  if (std::filesystem::exists(path) && std::exchange(toReplace_, path) != path) return;
  actions.emplace_back(SaveAs{std::move(path)});
  close();
}

}  // namespace lockstep::gui
