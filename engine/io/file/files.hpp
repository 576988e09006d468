#pragma once

#include <filesystem>
#include <functional>
#include <ostream>
#include <string>
#include <vector>

namespace lockstep {

// Throws InputError with the cause. The caller adds the file's name.
std::string readFile(const std::filesystem::path& path);

// A file's content, mapped where it can be, so that a large one takes no memory of its own. Throws
// as readFile does.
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

// So that no output lands on one of them. A reader that opens a file in another way than the two
// above calls noteRead.
std::vector<std::filesystem::path> filesReadBy(const std::function<void()>& work);
void noteRead(const std::filesystem::path& path);

// Where a file of this name is or would be written, with every link followed.
std::filesystem::path placeOf(const std::filesystem::path& path);
// Under any spelling or link, and also if it is not there yet.
bool isSameFile(const std::filesystem::path& a, const std::filesystem::path& b);

// Throws InputError unless a PartialFile could be written, so that a run does not fail at its end.
void requireWritable(const std::filesystem::path& path);

// The same for each that is not empty, and none may be another of them, or an input.
void requireDistinctOutputs(const std::vector<std::filesystem::path>& outputs,
                            const std::vector<std::filesystem::path>& inputs);

// A file that is written beside its place and then renamed, so that a failure leaves any earlier
// one whole. Unless it is committed, it is removed. It takes over the earlier one's mode and owner,
// a link stays a link, and it refuses to replace what is read-only or not a plain file.
class PartialFile {
 public:
  explicit PartialFile(const std::filesystem::path& target);
  PartialFile(const PartialFile&) = delete;
  PartialFile& operator=(const PartialFile&) = delete;
  ~PartialFile();

  [[nodiscard]] const std::filesystem::path& path() const { return partial_; }
  // Returns once the content is on the disk.
  void write(const std::function<void(std::ostream&)>& content);
  // Takes room on the disk for a file of this size, so that later writes cannot run out of it.
  void reserve(std::size_t bytes);
  void commit();

 private:
  std::filesystem::path name_;  // as the user gave it
  std::filesystem::path target_;
  std::filesystem::path partial_;
  int descriptor_ = -1;
};

// For a signal handler that is about to end the program.
void removePartialFiles();

// Writes through a PartialFile.
void replaceFile(const std::filesystem::path& path,
                 const std::function<void(std::ostream&)>& write);

// A stream takes many small pieces slowly, so writers gather about this much at a time.
inline constexpr std::size_t writeBufferBytes = 1 << 20;

template <class Buffer>
void drain(Buffer& buffer, std::ostream& out) {
  out.write(buffer.data(), static_cast<std::streamsize>(buffer.size()));
  buffer.clear();
}

// Of ASCII letters alone, whatever the locale.
std::string lowerCase(std::string_view text);

// In lower case, with its dot.
std::string extensionOf(const std::filesystem::path& path);

// "clip-000012.png" for frame 12 of "clip.png".
std::filesystem::path frameName(const std::filesystem::path& path, int frame);
bool isNumberedAfter(const std::filesystem::path& path, const std::filesystem::path& file);
// The files that are there with such a name, in order.
std::vector<std::filesystem::path> framesNamedAfter(const std::filesystem::path& path);

// "stem-0001.extension" in the working folder, or the first later number that neither a file nor a
// sequence of frames has.
std::filesystem::path unusedName(std::string_view stem, std::string_view extension);

}  // namespace lockstep
