#include "app/session/outputs/receipts.hpp"

#include <fmt/core.h>

#include <fstream>
#include <map>
#include <set>

#include "app/session/autosave/kept_runs.hpp"
#include "app/session/user_folders.hpp"
#include "engine/io/file/files.hpp"
#include "engine/io/run_mark.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view receiptHeading = "version 1";

// Empty if the user has no state folder.
fs::path receiptOf(const fs::path& output) {
  const fs::path state = keptRunsFolder();
  if (state.empty()) return {};
  return state / "receipts" / std::to_string(digestOf(placeOf(output).native()));
}

// A hash of the size, the modification time and the path. Any later write changes it, and the
// file's contents need not be read.
std::optional<std::int64_t> stampOf(const fs::path& file, std::int64_t run) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(file, error);
  if (error) return {};
  const auto written = fs::last_write_time(file, error).time_since_epoch().count();
  return digestOf(fmt::format("{} {} {}", size, written, placeOf(file).native()), run);
}

void dropOldestReceipts(const fs::path& folder) {
  std::multimap<fs::file_time_type, fs::path, std::greater<>> newestFirst;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder))
    newestFirst.emplace(entry.last_write_time(), entry.path());
  std::size_t count = 0;
  for (const auto& [written, receipt] : newestFirst) {
    if (++count > mostReceipts) fs::remove(receipt);
  }
}

}  // namespace

void keepReceipt(const fs::path& output, std::int64_t run, const std::vector<fs::path>& files) {
  const fs::path receipt = receiptOf(output);
  if (receipt.empty()) return;
  try {
    makePrivateFolders(receipt.parent_path());
    replaceFile(receipt, [&](std::ostream& out) {
      out << receiptHeading << '\n';
      for (const fs::path& file : files) {
        if (const auto stamp = stampOf(file, run)) out << *stamp << '\n';
      }
    });
    dropOldestReceipts(receipt.parent_path());
  } catch (const std::runtime_error&) {
    return;
  }
}

std::vector<fs::path> filesWithoutReceipt(const fs::path& output, std::int64_t run,
                                          std::vector<fs::path> files) {
  std::ifstream receipt(receiptOf(output));
  std::set<std::int64_t> stamps;
  if (std::string heading; std::getline(receipt, heading) && heading == receiptHeading) {
    for (std::int64_t stamp = 0; receipt >> stamp;) stamps.insert(stamp);
  }
  std::erase_if(files, [&](const fs::path& file) {
    std::error_code ignored;
    const auto stamp = stampOf(file, run);
    return stamp ? stamps.contains(*stamp) : !fs::exists(fs::symlink_status(file, ignored));
  });
  return files;
}

}  // namespace lockstep
