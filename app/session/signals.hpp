// No signal that can be caught ends a run before it has saved.
#pragma once

#include <sys/resource.h>

#include <csignal>

namespace lockstep {

// Once, as the program starts. A closed pipe and a file over its limit then fail the write, and
// any other signal that ends the program first removes its partial files.
void takeOverSignals();

// From this call on, such a signal only sets a flag, so that files can be finished. Ctrl-C a second
// or more later still ends the program, and so does a crash.
void catchInterrupts();
bool interrupted();
// As the first Ctrl-C does.
void interrupt();

// In place of takeOverSignals, for a window inside another program. While it lives, Ctrl-C only
// interrupts. Afterwards all is as it was, and that program's own handler gets the Ctrl-C.
class BorrowedInterrupts {
 public:
  BorrowedInterrupts();
  BorrowedInterrupts(const BorrowedInterrupts&) = delete;
  BorrowedInterrupts& operator=(const BorrowedInterrupts&) = delete;
  ~BorrowedInterrupts();

 private:
  struct sigaction handler_ {};
  rlimit cpuLimit_{};
};

}  // namespace lockstep
