#include "engine/kernels/trial_process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/mman.h>

#include <array>
#include <map>

#include "engine/io/process/scratch_folder.hpp"
#include "engine/kernels/embedded.hpp"
#include "sim/core/cancellation.hpp"
#include "sim/core/timing.hpp"

namespace lockstep {
namespace {

// Of the compiler and of the driver, which may have to wake a GPU.
constexpr double secondsToPrepare = 30;

// The program is a file in memory, so that it needs no place on a disk from which it may run.
std::string trialProgram() {
  static const int file = [] {
    const std::string_view program = kernels::embeddedFile("lockstep-trial");
    const int first = memfd_create("lockstep-trial", MFD_CLOEXEC);
    if (first < 0 || write(first, program.data(), program.size()) != std::ssize(program))
      throw std::system_error(errno, std::generic_category(), "cannot make the trial program");
    // Clear of the descriptors that the child is given.
    const int moved = fcntl(first, F_DUPFD_CLOEXEC, trial::channelDescriptor + 1);
    close(first);
    return moved;
  }();
  return fmt::format("/proc/self/fd/{}", file);
}

}  // namespace

std::shared_ptr<TrialProcess> TrialProcess::of(KernelLanguage language, int device) {
  static std::mutex mutex;
  static std::map<int, std::weak_ptr<TrialProcess>> all;
  const std::scoped_lock lock(mutex);
  std::weak_ptr<TrialProcess>& known = all[language == KernelLanguage::cpp ? -1 : device];
  std::shared_ptr<TrialProcess> process = known.lock();
  if (!process) known = process = std::make_shared<TrialProcess>(language, device);
  return process;
}

void TrialProcess::start() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot start the trial program");
  socket_ = ends[0];
  const std::unique_ptr<int, void (*)(int*)> childsEnd(&ends[1], [](int* end) { close(*end); });
  process_.emplace(
      std::vector<std::string>{trialProgram(),
                               language_ == KernelLanguage::cpp ? "cpu" : std::to_string(device_)},
      ends[1]);
}

void TrialProcess::stop() {
  if (process_) process_->kill();
  process_.reset();
  if (socket_ >= 0) close(std::exchange(socket_, -1));
  loaded_.reset();
}

template <class... Values>
void TrialProcess::exchange(double limitSeconds,
                            const std::function<void(trial::Channel&)>& receive,
                            const Values&... request) {
  if (!process_) start();
  double deadlineMs = 0;
  trial::Channel channel(socket_, [&] {
    for (pollfd input{socket_, POLLIN, 0}; poll(&input, 1, 20) <= 0;) {
      Cancellation().throwIfWanted();
      if (hostClockMs() > deadlineMs)
        throw TrialFailure(fmt::format("it did not end within {:.0f} s", limitSeconds), true);
    }
  });
  // The next version of a CUDA kernel should find a process that is ready.
  const auto replace = [&] {
    stop();
    if (language_ == KernelLanguage::cuda) start();
  };
  try {
    channel.send(request...);
    deadlineMs = hostClockMs() + 1e3 * limitSeconds;
    const auto error = channel.receive<std::string>();
    if (error.empty()) return receive(channel);
    if (error.front() == trial::faultOfMachine) throw InputError(error.substr(1));
    throw TrialFailure(error.substr(1), false);
  } catch (const trial::ChannelBroken&) {
    if (!process_->endsWithin(1)) process_->kill();
    const Process::Result end = process_->finish();
    replace();
    throw TrialFailure(end.succeeded ? "it ended the program" : "it crashed: " + end.output, false);
  } catch (const TrialFailure&) {
    replace();
    throw;
  } catch (...) {
    stop();
    throw;
  }
}

TrialProcess::Compiled TrialProcess::compileCuda(int architecture, const std::string& source) {
  const std::scoped_lock lock(mutex_);
  Compiled compiled;
  exchange(
      secondsToPrepare,
      [&](trial::Channel& channel) {
        for (std::string* part : {&compiled.log, &compiled.ptx, &compiled.binary})
          *part = channel.receive<std::string>();
      },
      trial::Task::compile, architecture, source);
  return compiled;
}

trial::Loaded TrialProcess::load(const std::shared_ptr<const Binaries>& binaries) {
  const std::scoped_lock lock(mutex_);
  return loadNow(binaries);
}

trial::Loaded TrialProcess::loadNow(const std::shared_ptr<const Binaries>& binaries) {
  // A shared object may leave threads and state behind, and a new process costs little.
  if (language_ == KernelLanguage::cpp) stop();
  const ScratchFolder folder;
  trial::Loaded loaded;
  exchange(
      secondsToPrepare, [&](trial::Channel& channel) { loaded = channel.receive<trial::Loaded>(); },
      trial::Task::load, folder.add("plain", binaries->plain),
      binaries->staggered.empty() ? std::string() : folder.add("staggered", binaries->staggered),
      binaries->guarded.empty() ? std::string() : folder.add("guarded", binaries->guarded));
  loaded_ = binaries;
  return loaded;
}

double TrialProcess::run(const std::shared_ptr<const Binaries>& binaries, const trial::Run& run,
                         std::string& block, double limitSeconds) {
  const std::scoped_lock lock(mutex_);
  if (loaded_ != binaries) loadNow(binaries);
  double ms = 0;
  exchange(
      limitSeconds,
      [&](trial::Channel& channel) {
        ms = channel.receive<double>();
        if (std::exchange(block, channel.receive<std::string>()).size() != block.size())
          throw trial::ChannelBroken();
      },
      trial::Task::run, run, block);
  return ms;
}

}  // namespace lockstep
