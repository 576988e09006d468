#pragma once

#include <filesystem>
#include <functional>
#include <ostream>
#include <string>
#include <vector>

namespace lockstep {

// Throws InputError with the cause. The caller adds the file's name.
std::string readFile(const std::filesystem::path& path);

// A file's contents, memory-mapped where possible so that a large file needs no copy. Throws as
// readFile does.
class FileBytes {
 public:
  explicit FileBytes(const std::filesystem::path& path);
  FileBytes(const FileBytes&) = delete;
  FileBytes& operator=(const FileBytes&) = delete;
  ~FileBytes();

  [[nodiscard]] std::string_view view() const { return mapped_.empty() ? copy_ : mapped_; }

 private:
  std::string_view mapped_;
  std::string copy_;
};

// Returns the files that `work` reads, so that no output overwrites one. A reader that opens a file
// without readFile or FileBytes must call noteRead.
std::vector<std::filesystem::path> filesReadBy(const std::function<void()>& work);
void noteRead(const std::filesystem::path& path);

// The absolute path with every link resolved, even if the file does not exist yet.
std::filesystem::path placeOf(const std::filesystem::path& path);
// Sees through links and different spellings, and also works for files that do not exist yet.
bool isSameFile(const std::filesystem::path& a, const std::filesystem::path& b);

// Throws InputError unless a PartialFile could be written, so that a run does not fail at its end.
void requireWritable(const std::filesystem::path& path);

// Calls requireWritable for each non-empty output, and checks that it is neither another output nor
// an input.
void requireDistinctOutputs(const std::vector<std::filesystem::path>& outputs,
                            const std::vector<std::filesystem::path>& inputs);

// Replaces a file atomically: it is written beside the target and then renamed, so a failure leaves
// the old file intact. Without commit() it is deleted. It keeps the old file's mode and owner,
// writes through links, and refuses to replace anything read-only or not a regular file.
class PartialFile {
 public:
  explicit PartialFile(const std::filesystem::path& target);
  PartialFile(const PartialFile&) = delete;
  PartialFile& operator=(const PartialFile&) = delete;
  ~PartialFile();

  [[nodiscard]] const std::filesystem::path& path() const { return partial_; }
  // Returns once the content is on the disk.
  void write(const std::function<void(std::ostream&)>& content);
  // Preallocates disk space for a file of this size, so that later writes cannot run out of it.
  void reserve(std::size_t bytes);
  void commit();

 private:
  std::filesystem::path name_;  // as the user gave it
  std::filesystem::path target_;
  std::filesystem::path partial_;
  int descriptor_ = -1;
};

// Deletes all uncommitted files. For a signal handler that is about to end the program.
void removePartialFiles();

// Writes through a PartialFile.
void replaceFile(const std::filesystem::path& path,
                 const std::function<void(std::ostream&)>& write);

// Many small writes to a stream are slow, so writers buffer about this many bytes at a time.
inline constexpr std::size_t writeBufferBytes = 1 << 20;

template <class Buffer>
void drain(Buffer& buffer, std::ostream& out) {
  out.write(buffer.data(), static_cast<std::streamsize>(buffer.size()));
  buffer.clear();
}

// Changes only ASCII letters, whatever the locale.
std::string lowerCase(std::string_view text);

// In lower case, with its dot.
std::string extensionOf(const std::filesystem::path& path);

// "clip-000012.png" for frame 12 of "clip.png".
std::filesystem::path frameName(const std::filesystem::path& path, int frame);
bool isNumberedAfter(const std::filesystem::path& path, const std::filesystem::path& file);
// The existing files whose names frameName could give for `path`, sorted.
std::vector<std::filesystem::path> framesNamedAfter(const std::filesystem::path& path);

// "stem-0001.extension" in the working folder, with the first number that neither a file nor a
// sequence of frames uses.
std::filesystem::path unusedName(std::string_view stem, std::string_view extension);

}  // namespace lockstep
