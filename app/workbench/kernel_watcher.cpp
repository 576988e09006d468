#include "app/workbench/kernel_watcher.hpp"

#include "sim/core/cancellation.hpp"

namespace lockstep {
namespace {

void build(KernelWatcher::Version& version, const std::string& source,
           const KernelWatcher::RunSize& size) {
  const auto built =
      std::make_shared<const KernelBuild>(buildKernel(version.file, source, size.device));
  version.build = built;
  if (!built->isAtWorst(Finding::doubt) || size.bodies == 0) return;
  // A slow one is left to the run, which asks first. A GPU is far from full in the small trial.
  const bool onGpu = built->kernel.language == KernelLanguage::cuda;
  if (built->verdict.msPerPair * size.bodies * size.bodies > (onGpu ? 30000 : 1000)) return;
  const int asked = !onGpu ? size.threads : built->kernel.shape.blockSize > 0 ? 0 : size.blockSize;
  version.msAtRunSize =
      built->kernel.tryAtSize(size.bodies, asked > 0 ? asked : built->trial->usualWidth());
}

}  // namespace

void KernelWatcher::watch(const std::filesystem::path& file, std::optional<std::string> known) {
  const std::scoped_lock lock(mutex_);
  files_[file] = {std::move(known)};
  if (!thread_.joinable())
    thread_ = std::jthread([this](const std::stop_token& stop) { work(stop); });
}

void KernelWatcher::setRunSize(RunSize size) {
  const std::scoped_lock lock(mutex_);
  size_ = size;
}

std::filesystem::path KernelWatcher::building() const {
  const std::scoped_lock lock(mutex_);
  return building_;
}

std::vector<KernelWatcher::Version> KernelWatcher::takeVersions() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(versions_, {});
}

std::optional<KernelWatcher::Version> KernelWatcher::nextChange() {
  for (auto& [file, watched] : files_) {
    std::error_code missing;
    const Stamp stamp{last_write_time(file, missing), file_size(file, missing)};
    // Some editors remove a file, and then put the new one in its place.
    if (missing || std::exchange(watched.seen, stamp) != stamp || watched.read == stamp) continue;
    watched.read = stamp;
    Version version{file};
    if (watched.source) version.savedAt = stamp.first;
    try {
      version.source = readKernelSource(file);
      if (std::exchange(watched.source, version.source) == version.source) continue;
    } catch (const InputError& error) {
      version.error = error.what();
    }
    return version;
  }
  return std::nullopt;
}

void KernelWatcher::work(const std::stop_token& stop) {
  const CancellationScope scope([&] { return stop.stop_requested(); });
  for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(25))) {
    std::unique_lock lock(mutex_);
    std::optional<Version> version = nextChange();
    if (!version) continue;
    building_ = version->file;
    const RunSize size = size_;
    lock.unlock();
    try {
      if (version->source) build(*version, *version->source, size);
    } catch (const std::exception& error) {
      version->error = error.what();
    }
    lock.lock();
    building_.clear();
    versions_.push_back(std::move(*version));
  }
}

}  // namespace lockstep
