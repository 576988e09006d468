#pragma once

#include <sys/types.h>

#include <cstdint>
#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace lockstep {

// Another program, started with no shell and fed through its standard input. It has a process group
// of its own, so that Ctrl-C reaches only us and we can let it finish its file.
class Process {
 public:
  struct Result {
    bool succeeded;
    std::string output;  // the start of all that it printed; after a silent failure, how it ended
  };

  explicit Process(std::vector<std::string> command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  // False if the program has gone.
  bool write(std::span<const std::uint8_t> bytes);
  // Ends its input and waits for it.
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
