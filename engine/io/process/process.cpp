#include "engine/io/process/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <system_error>
#include <thread>
#include <utility>

#include "sim/core/cancellation.hpp"
#include "sim/core/timing.hpp"

namespace lockstep {

// The child's output goes to a file in memory, because it may need to report that the disk is full.
Process::Process(std::vector<std::string> command, int channel)
    : output_(fdopen(memfd_create("output", MFD_CLOEXEC), "w+")) {
  std::array<int, 2> pipe{};
  if (!output_ || pipe2(pipe.data(), O_CLOEXEC) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start " + command.front());
  }
  // With the default 64 KiB pipe, the two processes would block on each other many times per
  // picture.
  fcntl(pipe[1], F_SETPIPE_SZ, 1 << 20);
  input_.reset(fdopen(pipe[1], "wb"));

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, pipe[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(output_.get()), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(output_.get()), STDERR_FILENO);
  if (channel >= 0) posix_spawn_file_actions_adddup2(&actions, channel, 3);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  const int error =
      posix_spawnp(&id_, arguments.front(), &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  close(pipe[0]);

  if (error == ENOENT)
    throw std::runtime_error(fmt::format(
        "{0} was not found; install it, as with: sudo apt install {0}", command.front()));
  if (error != 0)
    throw std::system_error(error, std::generic_category(), "cannot start " + command.front());
}

Process::~Process() { finish(); }

bool Process::write(std::span<const std::uint8_t> bytes) {
  // Otherwise, writing to a child that has died would kill this process.
  std::signal(SIGPIPE, SIG_IGN);
  return input_ && std::fwrite(bytes.data(), 1, bytes.size(), input_.get()) == bytes.size();
}

bool Process::endsWithin(double seconds) {
  const Cancellation cancellation;
  for (const double end = hostClockMs() + 1e3 * seconds; id_ != 0;) {
    if (waitpid(id_, &status_, WNOHANG) != 0) {
      id_ = 0;
    } else if (hostClockMs() > end || cancellation.wanted()) {
      return false;
    } else {
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
  }
  return true;
}

void Process::kill() const {
  if (id_ != 0) ::kill(-id_, SIGKILL);
}

Process::Result Process::finish(std::size_t mostBytes) {
  input_.reset();
  if (id_ != 0) waitpid(std::exchange(id_, 0), &status_, 0);

  std::fseek(output_.get(), 0, SEEK_END);
  std::string output(std::min<std::size_t>(mostBytes, std::ftell(output_.get())), '\0');
  std::rewind(output_.get());
  output.resize(std::fread(output.data(), 1, output.size(), output_.get()));
  output.erase(output.find_last_not_of('\n') + 1);
  if (status_ != 0 && output.empty()) {
    output = WIFSIGNALED(status_) ? fmt::format("it was killed by signal {}, {}", WTERMSIG(status_),
                                                strsignal(WTERMSIG(status_)))
                                  : fmt::format("it exited with status {}", WEXITSTATUS(status_));
  }
  return {status_ == 0, output};
}

Process::Result runToEnd(const std::vector<std::string>& command, double seconds,
                         std::size_t mostBytes) {
  Process process(command);
  if (process.endsWithin(seconds)) return process.finish(mostBytes);
  process.kill();
  Cancellation().throwIfWanted();
  return {false, fmt::format("{} did not end within {:g} s", command.front(), seconds)};
}

}  // namespace lockstep
