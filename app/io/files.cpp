#include "app/io/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <set>
#include <sstream>

#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t frameDigits = 6;

std::string lastSystemError() { return std::generic_category().message(errno); }

[[noreturn]] void failToWrite(const fs::path& path) {
  throw std::runtime_error(fmt::format("cannot write {}: {}", path.string(), lastSystemError()));
}

// Whether the file opens and the action succeeds. If not, errno has the cause.
template <class Action>
bool withDescriptor(const fs::path& path, int access, Action action) {
  const int file = open(path.c_str(), access | O_CLOEXEC);
  if (file < 0) return false;
  const bool succeeded = action(file);
  close(file);
  return succeeded;
}

bool flushToDisk(const fs::path& path) {
  return withDescriptor(path, O_WRONLY, [](int file) { return fsync(file) == 0; });
}

}  // namespace

std::string readFile(const fs::path& path) {
  if (std::error_code ignored; fs::is_directory(path, ignored))
    throw InputError("it is a folder, not a file");
  std::ifstream file(path, std::ios::binary);
  if (!file) throw InputError(lastSystemError());
  std::ostringstream content;
  content << file.rdbuf();
  return std::move(content).str();
}

FileBytes::FileBytes(const fs::path& path) {
  std::error_code irregular;
  const std::size_t size = fs::file_size(path, irregular);
  const auto map = [&](int file) {
    const void* const start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
    if (start != MAP_FAILED) mapped_ = {static_cast<const char*>(start), size};
    return start != MAP_FAILED;
  };
  if (irregular || !withDescriptor(path, O_RDONLY, map)) copy_ = readFile(path);
}

FileBytes::~FileBytes() {
  if (!mapped_.empty()) munmap(const_cast<char*>(mapped_.data()), mapped_.size());
}

void requireWritable(const fs::path& path) {
  const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (fs::is_directory(status))
    throw InputError(fmt::format("cannot write {}: it is a folder", path.string()));
  if (!fs::status_known(status))
    throw InputError(fmt::format("cannot write {}: {}", path.string(), error.message()));
  if (access(folder.c_str(), W_OK) != 0) {
    throw InputError(fmt::format("cannot write {}: folder {}: {}", path.string(), folder.string(),
                                 lastSystemError()));
  }
}

void requireDistinctOutputs(const std::vector<std::filesystem::path>& outputs,
                            const std::filesystem::path& input) {
  const auto resolved = [](const std::filesystem::path& path) {
    return path.empty() ? path : weakly_canonical(absolute(path));
  };
  std::set<std::filesystem::path> taken{resolved(input)};
  for (const std::filesystem::path& path : outputs) {
    if (path.empty()) continue;
    requireWritable(path);
    if (!taken.insert(resolved(path)).second)
      throw InputError(path.string() + " is also the input or another output, which would be lost");
  }
}

// Resolving the target lets a link stay a link.
PartialFile::PartialFile(const fs::path& target)
    : name_(target),
      target_(fs::weakly_canonical(fs::absolute(target))),
      partial_(fmt::format("{}.{}.partial", target_.string(), gettid())) {}

PartialFile::~PartialFile() {
  std::error_code ignored;
  fs::remove(partial_, ignored);
}

void PartialFile::write(const std::function<void(std::ostream&)>& content) {
  std::ofstream file(partial_, std::ios::binary);
  if (file) content(file);
  if (file) file.close();
  if (!file || !flushToDisk(partial_)) failToWrite(name_);
}

void PartialFile::reserve(std::size_t bytes) {
  const auto allocate = [&](int file) {
    do {
      errno = posix_fallocate(file, 0, static_cast<off_t>(bytes));
    } while (errno == EINTR);
    return errno == 0;
  };
  if (!withDescriptor(partial_, O_RDWR, allocate)) failToWrite(name_);
}

void PartialFile::commit() {
  if (!flushToDisk(partial_)) failToWrite(name_);
  fs::rename(partial_, target_);
}

void replaceFile(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  PartialFile partial(path);
  partial.write(write);
  partial.commit();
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

std::vector<fs::path> framesNamedAfter(const fs::path& path) {
  const std::string prefix = path.stem().string() + '-';
  std::vector<fs::path> frames;
  std::error_code ignored;
  for (const fs::path& entry : fs::directory_iterator(fs::absolute(path).parent_path(), ignored)) {
    const std::string stem = entry.stem();
    if (entry.extension() == path.extension() && stem.starts_with(prefix) &&
        stem.size() >= prefix.size() + frameDigits &&
        stem.find_first_not_of("0123456789", prefix.size()) == std::string::npos)
      frames.push_back(path.parent_path() / entry.filename());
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
