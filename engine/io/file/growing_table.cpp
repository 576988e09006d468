#include "engine/io/file/growing_table.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <sstream>

#include "engine/io/file/files.hpp"

namespace lockstep {

void GrowingTable::add(std::string_view header,
                       const std::function<void(std::ostream&)>& writeRows) {
  const auto failure = [&](int error) {
    return std::runtime_error(
        fmt::format("cannot write {}: {}", path_.string(), std::generic_category().message(error)));
  };
  if (!file_) {
    replaceFile(path_, [&](std::ostream& out) { writeRows(out << header << '\n'); });
    file_.reset(std::fopen(path_.c_str(), "ae"));
    if (!file_) throw failure(errno);
    std::setvbuf(file_.get(), nullptr, _IONBF, 0);
    return;
  }
  std::ostringstream rows;
  writeRows(rows);
  const std::string_view text = rows.view();
  const off_t wholeBytes = lseek(fileno(file_.get()), 0, SEEK_END);
  if (std::fwrite(text.data(), 1, text.size(), file_.get()) == text.size()) return;
  const int error = errno;
  std::ignore = ftruncate(fileno(file_.get()), wholeBytes);
  throw failure(error);
}

}  // namespace lockstep
