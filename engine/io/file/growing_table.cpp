#include "engine/io/file/growing_table.hpp"

#include <fmt/core.h>

#include <fstream>

#include "engine/io/file/files.hpp"

namespace lockstep {

void GrowingTable::add(std::string_view header,
                       const std::function<void(std::ostream&)>& writeRows) {
  if (!begun_) {
    replaceFile(path_, [&](std::ostream& out) { writeRows(out << header << '\n'); });
    begun_ = true;
    return;
  }
  const std::uintmax_t wholeBytes = std::filesystem::file_size(path_);
  std::ofstream out(path_, std::ios::binary | std::ios::app);
  writeRows(out);
  out.close();
  if (out) return;
  const std::string cause = std::generic_category().message(errno);
  std::filesystem::resize_file(path_, wholeBytes);
  throw std::runtime_error(fmt::format("cannot write {}: {}", path_.string(), cause));
}

}  // namespace lockstep
