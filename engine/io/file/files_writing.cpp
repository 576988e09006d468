// Atomic replacement of files through PartialFile, and the checks that can forbid it.
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <fstream>

#include "engine/io/file/files.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

// The names of the uncommitted files, in a lock-free array that a signal handler can read.
constinit std::array<std::atomic<const char*>, 256> unfinishedFiles{};

void swapUnfinished(const char* from, const char* to) {
  for (std::atomic<const char*>& slot : unfinishedFiles) {
    if (const char* expected = from; slot.compare_exchange_strong(expected, to)) return;
  }
}

[[noreturn]] void failToWrite(const fs::path& path,
                              const std::string& cause = std::generic_category().message(errno)) {
  throw std::runtime_error(fmt::format("cannot write {}: {}", path.string(), cause));
}

// rename() checks only the folder's permissions, so the file's own are checked here.
void requireReplaceable(const fs::path& path) {
  struct stat file {};
  if (stat(path.c_str(), &file) != 0) {
    if (errno == ENOENT || errno == ENOTDIR) return;
    failToWrite(path);
  }
  if (S_ISDIR(file.st_mode)) failToWrite(path, "it is a folder");
  if (!S_ISREG(file.st_mode)) failToWrite(path, "it is a pipe or a device, and not a plain file");
  // Check the mode too, because access() always succeeds for root.
  if ((file.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0) failToWrite(path, "it is read-only");
  if (access(path.c_str(), W_OK) != 0) failToWrite(path);
  struct stat folder {};
  const uid_t user = geteuid();
  if (stat(placeOf(path).parent_path().c_str(), &folder) == 0 && (folder.st_mode & S_ISVTX) != 0 &&
      user != 0 && user != file.st_uid && user != folder.st_uid)
    failToWrite(path, "it is another user's, in a shared folder");
}

// Truncates the name, at a UTF-8 boundary, so that the suffix fits however long the target's name
// is.
fs::path partialNameBeside(const fs::path& target) {
  static std::atomic<unsigned> made = 0;
  const std::string name = target.filename();
  std::size_t kept = std::min<std::size_t>(name.size(), 100);
  while (kept > 0 && (static_cast<unsigned char>(name[kept]) & 0xC0U) == 0x80) --kept;
  return target.parent_path() /
         fmt::format("{}.{}-{}.partial", name.substr(0, kept), getpid(), made++);
}

// Best effort, since some file systems have no modes, and only root may change a file's owner.
void copyAccessRights(const fs::path& from, int to) {
  struct stat earlier {};
  if (stat(from.c_str(), &earlier) != 0) return;
  const bool sameGroup = fchown(to, earlier.st_uid, earlier.st_gid) == 0 ||
                         fchown(to, static_cast<uid_t>(-1), earlier.st_gid) == 0;
  constexpr const char* accessList = "system.posix_acl_access";
  std::array<char, 4096> list{};
  if (const ssize_t size = getxattr(from.c_str(), accessList, list.data(), list.size()); size > 0) {
    fsetxattr(to, accessList, list.data(), size, 0);
  } else {
    fremovexattr(to, accessList);
  }
  // If the group could not be kept, the new group gets only the rights that others had.
  const mode_t toOthers = earlier.st_mode & S_IRWXO;
  fchmod(to, earlier.st_mode & (S_IRWXU | S_IRWXO | (sameGroup ? S_IRWXG : toOthers << 3U)));
}

}  // namespace

fs::path placeOf(const fs::path& path) {
  constexpr int mostLinks = 40;
  std::error_code error;
  fs::path place = fs::absolute(path, error);
  // Follow links by hand, because weakly_canonical does not resolve a dangling one.
  for (int link = 0; link < mostLinks && fs::is_symlink(place, error); ++link)
    place = place.parent_path() / fs::read_symlink(place, error);
  const fs::path resolved = fs::weakly_canonical(place, error);
  return error ? place : resolved;
}

bool isSameFile(const fs::path& a, const fs::path& b) {
  std::error_code ignored;
  return fs::equivalent(a, b, ignored) || placeOf(a) == placeOf(b);
}

void requireWritable(const fs::path& path) {
  try {
    const PartialFile trial(path);
  } catch (const std::runtime_error& error) {
    throw InputError(error.what());
  }
}

void requireDistinctOutputs(const std::vector<fs::path>& outputs,
                            const std::vector<fs::path>& inputs) {
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    if (output->empty()) continue;
    const auto requireOther = [&](const fs::path& other, std::string_view role) {
      if (other.empty() || !isSameFile(*output, other)) return;
      throw InputError(fmt::format("{} is also {}{}, which would be lost; give another name",
                                   output->string(), role,
                                   other == *output ? "" : " " + other.string()));
    };
    for (const fs::path& input : inputs) requireOther(input, "the input");
    for (auto other = outputs.begin(); other != output; ++other)
      requireOther(*other, "another output");
    requireWritable(*output);
  }
}

PartialFile::PartialFile(const fs::path& target) : name_(target), target_(placeOf(target)) {
  requireReplaceable(name_);
  // The target may be private, so its replacement is owner-only until commit() copies the rights.
  const mode_t mode = access(target_.c_str(), F_OK) == 0 ? S_IRUSR | S_IWUSR : DEFFILEMODE;
  do {
    partial_ = partialNameBeside(target_);
    descriptor_ = open(partial_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  } while (descriptor_ < 0 && errno == EEXIST);
  if (descriptor_ < 0) {
    const std::string cause = std::generic_category().message(errno);
    const fs::path folder = name_.has_parent_path() ? name_.parent_path() : ".";
    failToWrite(name_, fmt::format("folder {}: {}", folder.string(), cause));
  }
  swapUnfinished(nullptr, partial_.c_str());
}

PartialFile::~PartialFile() {
  close(descriptor_);
  unlink(partial_.c_str());
  swapUnfinished(partial_.c_str(), nullptr);
}

void PartialFile::write(const std::function<void(std::ostream&)>& content) {
  std::ofstream file(partial_, std::ios::binary);
  if (file) content(file);
  if (file) file.close();
  if (!file || fsync(descriptor_) != 0) failToWrite(name_);
}

void PartialFile::reserve(std::size_t bytes) {
  do {
    errno = posix_fallocate(descriptor_, 0, static_cast<off_t>(bytes));
  } while (errno == EINTR);
  if (errno != 0) failToWrite(name_);
}

void PartialFile::commit() {
  requireReplaceable(name_);
  copyAccessRights(target_, descriptor_);
  if (fsync(descriptor_) != 0 || rename(partial_.c_str(), target_.c_str()) != 0) failToWrite(name_);
}

void removePartialFiles() {
  for (const std::atomic<const char*>& slot : unfinishedFiles) {
    if (const char* const name = slot) unlink(name);
  }
}

void replaceFile(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  PartialFile partial(path);
  partial.write(write);
  partial.commit();
}

}  // namespace lockstep
