#include "engine/io/file/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <iterator>
#include <utility>

#include "sim/core/errors.hpp"
#include "sim/core/memory.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t frameDigits = 6;

std::string lastSystemError() { return std::generic_category().message(errno); }

thread_local std::vector<fs::path>* filesBeingNoted = nullptr;

// Returns whether the file opened and the action succeeded. If not, errno has the cause.
template <class Action>
bool withDescriptor(const fs::path& path, int access, Action action) {
  const int file = open(path.c_str(), access | O_CLOEXEC);
  if (file < 0) return false;
  const bool succeeded = action(file);
  close(file);
  return succeeded;
}

bool hasNumberedName(const fs::path& after, const fs::path& file) {
  const std::string prefix = after.stem().string() + '-';
  const std::string stem = file.stem();
  return file.extension() == after.extension() && stem.starts_with(prefix) &&
         stem.size() >= prefix.size() + frameDigits &&
         stem.find_first_not_of("0123456789", prefix.size()) == std::string::npos;
}

}  // namespace

std::string readFile(const fs::path& path) {
  if (std::error_code ignored; fs::is_directory(path, ignored))
    throw InputError("it is a folder, not a file");
  noteRead(path);
  std::ifstream file(path, std::ios::binary);
  if (!file) throw InputError(lastSystemError());
  // Avoids a string stream, which stops silently when memory runs out or a read fails.
  return {std::istreambuf_iterator<char>(file), {}};
}

FileBytes::FileBytes(const fs::path& path) {
  noteRead(path);
  std::error_code irregular;
  const std::size_t size = fs::file_size(path, irregular);
  const auto map = [&](int file) {
    const void* const start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
    if (start != MAP_FAILED) mapped_ = {static_cast<const char*>(start), size};
    return start != MAP_FAILED;
  };
  if (!irregular && withDescriptor(path, O_RDONLY, map)) return;
  if (!irregular)
    requireMemory("the file", static_cast<double>(size), "the host", usableHostMemory());
  copy_ = readFile(path);
}

FileBytes::~FileBytes() {
  if (!mapped_.empty()) munmap(const_cast<char*>(mapped_.data()), mapped_.size());
}

std::vector<fs::path> filesReadBy(const std::function<void()>& work) {
  std::vector<fs::path> files;
  std::vector<fs::path>* const outer = std::exchange(filesBeingNoted, &files);
  try {
    work();
  } catch (...) {
    filesBeingNoted = outer;
    throw;
  }
  filesBeingNoted = outer;
  return files;
}

void noteRead(const fs::path& path) {
  if (filesBeingNoted != nullptr) filesBeingNoted->push_back(path);
}

std::string lowerCase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::string extensionOf(const fs::path& path) { return lowerCase(path.extension().string()); }

fs::path frameName(const fs::path& path, int frame) {
  return path.parent_path() / fmt::format("{}-{:0{}}{}", path.stem().string(), frame, frameDigits,
                                          path.extension().string());
}

bool isNumberedAfter(const fs::path& path, const fs::path& file) {
  return hasNumberedName(path, file) &&
         isSameFile(fs::absolute(path).parent_path(), fs::absolute(file).parent_path());
}

std::vector<fs::path> framesNamedAfter(const fs::path& path) {
  std::vector<fs::path> frames;
  std::error_code ignored;
  for (const fs::path& entry : fs::directory_iterator(fs::absolute(path).parent_path(), ignored)) {
    if (hasNumberedName(path, entry)) frames.push_back(path.parent_path() / entry.filename());
  }
  std::ranges::sort(frames);
  return frames;
}

fs::path unusedName(std::string_view stem, std::string_view extension) {
  for (int number = 1;; ++number) {
    fs::path path = fmt::format("{}-{:04}{}", stem, number, extension);
    if (!fs::exists(path) && framesNamedAfter(path).empty()) return path;
  }
}

}  // namespace lockstep
