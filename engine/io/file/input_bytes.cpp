#include "engine/io/file/input_bytes.hpp"

#include <fmt/core.h>
#include <iconv.h>
#include <sys/stat.h>
#include <zlib.h>

#include <map>
#include <mutex>

#include "sim/core/errors.hpp"
#include "sim/core/memory.hpp"

namespace lockstep {
namespace {

// zlib passes data that is not gzip through unchanged.
std::string readStream(const std::filesystem::path& path, InputBytes::CheckStart checkStart) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> stream(gzopen(path.c_str(), "rbe"), gzclose);
  if (!stream) throw InputError(std::generic_category().message(errno));
  const double room = usableHostMemory();
  std::string bytes;
  for (std::string piece(InputBytes::startBytes, '\0');;) {
    const int count = gzread(stream.get(), piece.data(), piece.size());
    int status = Z_OK;
    gzerror(stream.get(), &status);
    if (status == Z_ERRNO) throw InputError(std::generic_category().message(errno));
    if (status != Z_OK) {
      throw InputError(fmt::format("it is packed with gzip, and is {}",
                                   status == Z_BUF_ERROR ? "cut short" : "damaged"));
    }
    if (count == 0) return bytes;
    const bool isStart = bytes.empty();
    // While a string reallocates, it briefly takes twice the memory.
    requireMemory("reading it", 2.0 * static_cast<double>(bytes.size() + count), "the host", room);
    bytes.append(piece, 0, count);
    if (isStart && checkStart != nullptr) checkStart(bytes);
  }
}

// A reader may open its file several times, and a restart opens it again. So decompressed contents
// are shared while in use, and a pipe's are kept for good, since it can be read only once.
std::shared_ptr<const std::string> sharedStream(const std::filesystem::path& path,
                                                InputBytes::CheckStart checkStart) {
  static std::mutex mutex;
  static std::map<std::pair<dev_t, ino_t>, std::weak_ptr<const std::string>> inUse;
  static std::vector<std::shared_ptr<const std::string>> pipes;
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) throw InputError(std::generic_category().message(errno));
  const std::scoped_lock lock(mutex);
  std::weak_ptr<const std::string>& known = inUse[{status.st_dev, status.st_ino}];
  std::shared_ptr<const std::string> bytes = known.lock();
  if (bytes) return bytes;
  known = bytes = std::make_shared<const std::string>(readStream(path, checkStart));
  if (!S_ISREG(status.st_mode)) pipes.push_back(bytes);
  return bytes;
}

}  // namespace

InputBytes::InputBytes(const std::filesystem::path& path, CheckStart checkStart) {
  if (std::error_code ignored; !std::filesystem::is_other(path, ignored))
    plain_ = std::make_unique<const FileBytes>(path);
  if (!plain_ || plain_->view().starts_with("\x1f\x8b\x08")) {
    copy_ = sharedStream(path, checkStart);
  } else if (checkStart != nullptr) {
    checkStart(view().substr(0, startBytes));
  }
  if (view().empty()) throw InputError("it is empty");
}

std::optional<std::filesystem::path> plainOrGzipped(const std::filesystem::path& path) {
  for (const std::filesystem::path& each : {path, std::filesystem::path(path) += ".gz"}) {
    if (std::error_code ignored; std::filesystem::is_regular_file(each, ignored)) return each;
  }
  return std::nullopt;
}

bool isUtf16(std::string_view bytes) {
  return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
}

std::string utf8FromUtf16(std::string_view bytes) {
  std::string text(bytes.size() / 2 * 3, '\0');
  char* from = const_cast<char*>(bytes.data());
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t unused = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    throw InputError("it is text in UTF-16, which this system cannot convert; save it as UTF-8");
  iconv(converter, &from, &unread, &to, &unused);
  iconv_close(converter);
  if (unread > 0) {
    throw InputError(
        fmt::format("it is text in UTF-16, and is damaged at byte {}", bytes.size() - unread));
  }
  text.resize(text.size() - unused);
  return text;
}

}  // namespace lockstep
