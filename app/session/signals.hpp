// No signal that can be caught ends a run before it has saved.
#pragma once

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

}  // namespace lockstep
