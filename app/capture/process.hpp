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

  explicit Process(std::vector<std::string> command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  // Returns false if the process has exited.
  bool write(std::span<const std::uint8_t> bytes);
  // Closes its standard input and waits for it to exit.
  Result finish();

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

}  // namespace lockstep
