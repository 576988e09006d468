#include "engine/io/file/growing_table.hpp"

#include <fmt/core.h>

#include "engine/io/file/files.hpp"

namespace lockstep {

void GrowingTable::add(std::string_view header,
                       const std::function<void(std::ostream&)>& writeRows) {
  if (!begun_) {
    replaceFile(path_, [&](std::ostream& out) { writeRows(out << header << '\n'); });
    begun_ = true;
    out_.open(path_, std::ios::binary | std::ios::app);
    return;
  }
  const std::streamoff wholeBytes = out_.rdbuf()->pubseekoff(0, std::ios::end);
  writeRows(out_);
  if (out_.flush()) return;
  const std::string cause = std::generic_category().message(errno);
  out_.close();
  std::error_code ignored;  // it may be a pipe, and the first cause is the one to tell
  std::filesystem::resize_file(path_, wholeBytes, ignored);
  throw std::runtime_error(fmt::format("cannot write {}: {}", path_.string(), cause));
}

}  // namespace lockstep
