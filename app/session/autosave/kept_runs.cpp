#include "app/session/autosave/kept_runs.hpp"

#include <fcntl.h>
#include <fmt/chrono.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <iomanip>
#include <set>

#include "app/session/user_folders.hpp"
#include "engine/io/file/files.hpp"
#include "engine/load/base_chain.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

constexpr int keptRunVersion = 1;
constexpr const char* recordName = "about.txt";
constexpr const char* lockName = "lock";
constexpr std::string_view runFolderPrefix = "run-";

double secondsSinceWritten(const fs::path& path) {
  std::error_code gone;
  const fs::file_time_type written = fs::last_write_time(path, gone);
  return gone ? 0
              : std::chrono::duration<double>(fs::file_time_type::clock::now() - written).count();
}

// Queries the lock without taking it, so that two processes checking at once do not mistake each
// other for the run's owner.
bool isLocked(const fs::path& folder) {
  const int file = open((folder / lockName).c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  struct flock lock {
    .l_type = F_WRLCK
  };
  const bool locked = fcntl(file, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
  close(file);
  return locked;
}

// Ignores errors, because other processes may add and remove entries at any time.
std::vector<fs::path> entriesOf(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code gone;
  for (fs::directory_iterator at(folder, gone); at != fs::directory_iterator(); at.increment(gone))
    entries.push_back(at->path());
  return entries;
}

std::vector<fs::path> runFoldersIn(const fs::path& all) {
  std::vector<fs::path> folders = entriesOf(all);
  std::erase_if(folders, [](const fs::path& folder) {
    return !folder.filename().string().starts_with(runFolderPrefix);
  });
  return folders;
}

double bytesIn(const fs::path& folder) {
  double bytes = 0;
  for (const fs::path& file : entriesOf(folder)) {
    std::error_code gone;
    if (const std::uintmax_t size = fs::file_size(file, gone); !gone)
      bytes += static_cast<double>(size);
  }
  return bytes;
}

void dropQuietly(const fs::path& path) {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}

// Deletes what a crash during a save left behind. A recent folder is spared, because its owner may
// not have locked it yet.
void dropDebris(const fs::path& all) {
  for (const fs::path& folder : runFoldersIn(all)) {
    if (isLocked(folder) || secondsSinceWritten(folder) < 60) continue;
    if (std::error_code unknown; !fs::exists(folder / recordName, unknown) && !unknown)
      dropQuietly(folder);
    for (const fs::path& file : entriesOf(folder)) {
      if (file.extension() == ".partial") dropQuietly(file);
    }
  }
}

void dropLesserRuns(const fs::path& all) {
  std::vector<KeptRun> runs = keptRuns(all);
  std::set<fs::path> spared;
  const auto spareFirst = [&] {
    for (std::size_t i = 0; i < std::min<std::size_t>(runs.size(), 5); ++i)
      spared.insert(runs[i].checkpoint);
  };
  spareFirst();
  std::ranges::sort(runs, {}, &KeptRun::age);
  spareFirst();
  // Work by hand cannot be computed again.
  constexpr int mostPlayed = 20;
  for (int played = 0; const KeptRun& run : runs) {
    if (run.hasRecord && ++played <= mostPlayed) spared.insert(run.checkpoint);
  }
  std::ranges::stable_sort(runs, std::greater{}, &KeptRun::seconds);
  spareFirst();
  for (const KeptRun& run : runs) {
    if (!spared.contains(run.checkpoint)) dropQuietly(run.folder());
  }
}

}  // namespace

fs::path keptRunsFolder() {
  return userFolder(std::getenv("XDG_STATE_HOME"), std::getenv("HOME"), ".local/state");
}

std::string KeptRun::title() const {
  return fmt::format("{} at step {}", checkpoint.stem().string(), step);
}

Layer KeptRun::view() const {
  if (!hasRecord) return {};
  const Layer options = baseChainOf(record()).options;
  // They are in the units that the run began in.
  if (options.schedule().changes("units")) return {};
  return options.only(
      [](const Assignment& each) { return each.name() == "camera" || each.name() == "keyframe"; });
}

std::optional<KeptRun> keptRunIn(const fs::path& folder) {
  std::ifstream record(folder / recordName);
  std::string key;
  std::string name;
  int version = 0;
  KeptRun run;
  record >> key >> version >> key >> std::quoted(name) >> key >> run.step >> key >> run.seconds;
  run.checkpoint = folder / fs::path(name).filename();
  std::error_code gone;
  if (!record || version != keptRunVersion || !fs::is_regular_file(run.checkpoint, gone))
    return std::nullopt;
  run.hasRecord = fs::is_regular_file(run.record(), gone);
  run.age = secondsSinceWritten(run.checkpoint);
  return run;
}

void recordKeptRun(const KeptRun& run) {
  replaceFile(run.folder() / recordName, [&](std::ostream& out) {
    out << "version " << keptRunVersion << "\ncheckpoint " << run.checkpoint.filename() << "\nstep "
        << run.step << "\nseconds " << run.seconds << '\n';
  });
}

std::vector<KeptRun> keptRuns(const fs::path& all) {
  constexpr double longSeconds = 10;
  std::vector<KeptRun> runs;
  for (const fs::path& folder : runFoldersIn(all)) {
    if (std::optional<KeptRun> run = keptRunIn(folder); run && !isLocked(folder))
      runs.push_back(std::move(*run));
  }
  std::ranges::sort(runs, {}, [&](const KeptRun& run) {
    return std::pair(-(run.hasRecord ? longSeconds : std::min(run.seconds, longSeconds)), run.age);
  });
  return runs;
}

std::string inputNamed(const std::string& input) {
  if (std::error_code ignored; input != "last" || fs::exists(input, ignored)) return input;
  const std::vector<KeptRun> runs = keptRuns(keptRunsFolder());
  if (runs.empty()) {
    throw InputError(
        fmt::format("last: no run that has ended is kept in {}", keptRunsFolder().string()));
  }
  return runs.front().checkpoint.string();
}

// On a file system without locks the run is saved unprotected, which is better than not at all.
RunLock::RunLock(fs::path folder)
    : folder_(std::move(folder)),
      descriptor_(open((folder_ / lockName).c_str(), O_RDONLY | O_CREAT | O_CLOEXEC, 0600)) {
  struct flock lock {
    .l_type = F_RDLCK
  };
  if (descriptor_ >= 0) fcntl(descriptor_, F_OFD_SETLK, &lock);
}

RunLock::~RunLock() {
  if (descriptor_ >= 0) close(descriptor_);
}

fs::path makeRunFolder(const fs::path& all) {
  makePrivateFolders(all);
  std::string name =
      all / fmt::format("{}{:%Y%m%d}-XXXXXX", runFolderPrefix, fmt::localtime(std::time(nullptr)));
  if (mkdtemp(name.data()) == nullptr)
    throw fs::filesystem_error("mkdtemp", all, {errno, std::generic_category()});
  return name;
}

void makeRoomToKeep(const fs::path& all, double bytes, double seconds, double mostBytes) {
  dropDebris(all);
  dropLesserRuns(all);
  double used = 0;
  for (const fs::path& folder : runFoldersIn(all)) used += bytesIn(folder);
  // Use at most half of the free space, because the run's own outputs may need the same disk.
  const double spare = static_cast<double>(fs::space(all).available) / 2;
  const double lacking = bytes - std::min(mostBytes - used, spare);

  const auto worth = [](const KeptRun& run) { return run.age > 30 * 86400 ? 0 : run.seconds; };
  std::vector<KeptRun> runs = keptRuns(all);
  std::ranges::sort(runs, {}, [&](const KeptRun& run) {
    return std::tuple(worth(run) > seconds, run.hasRecord, worth(run));
  });
  double freed = 0;
  auto end = runs.begin();
  for (; freed < lacking && end != runs.end() && worth(*end) <= seconds; ++end)
    freed += bytesIn(end->folder());
  if (freed < lacking) {
    throw std::runtime_error(fmt::format(
        "{} has no room for {:.0f} MB more; it takes at most {:g} GB, and half of the free space",
        all.string(), bytes / 1e6, mostBytes / 1e9));
  }
  std::for_each(runs.begin(), end, [](const KeptRun& run) { dropQuietly(run.folder()); });
}

}  // namespace lockstep
