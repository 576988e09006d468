#pragma once

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <system_error>

namespace lockstep {

// A new folder that only this user can read, for the files that go to and from another program. It
// is deleted with all in it.
class ScratchFolder {
 public:
  ScratchFolder() {
    std::string name = std::filesystem::temp_directory_path() / "lockstep-XXXXXX";
    if (mkdtemp(name.data()) == nullptr)
      throw std::system_error(errno, std::generic_category(), "cannot make " + name);
    path_ = name;
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    remove_all(path_, ignored);
  }

  [[nodiscard]] std::string pathOf(std::string_view name) const { return path_ / name; }

  // Returns the file's path.
  [[nodiscard]] std::string add(std::string_view name, std::string_view bytes) const {
    std::string file = pathOf(name);
    if (!(std::ofstream(file, std::ios::binary) << bytes << std::flush))
      throw std::system_error(errno, std::generic_category(), "cannot write " + file);
    return file;
  }

 private:
  std::filesystem::path path_;
};

}  // namespace lockstep
