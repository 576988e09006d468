#pragma once

#include <sys/types.h>

#include <cstdint>
#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace lockstep {

// A child process, started without a shell and fed through its standard input. It has its own
// process group, so that Ctrl-C reaches only Lockstep, which can then let it finish its file.
class Process {
 public:
  struct Result {
    bool succeeded;
    std::string output;  // the start of its output, or its exit status if it failed silently
  };

  // The child gets `channel`, if there is one, as its descriptor 3.
  explicit Process(std::vector<std::string> command, int channel = -1);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  // Returns false if the process has exited.
  bool write(std::span<const std::uint8_t> bytes);
  // Closes its standard input and waits for it to exit.
  Result finish(std::size_t mostBytes = 1000);
  // Waits no longer than that, or than until the thread's work is cancelled.
  bool endsWithin(double seconds);
  // With all that it has started.
  void kill() const;

 private:
  struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };
  using File = std::unique_ptr<std::FILE, Closer>;

  File input_;
  File output_;
  pid_t id_ = 0;
  int status_ = -1;
};

// Kills the program after so many seconds, which is then its output. Throws Cancelled.
Process::Result runToEnd(const std::vector<std::string>& command, double seconds,
                         std::size_t mostBytes);

}  // namespace lockstep
