// The terminal's side of a run: notes on standard error.
#pragma once

#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

#include "app/session/signals.hpp"
#include "engine/readout.hpp"

namespace lockstep {

// For what is printed before files are saved. A closed pipe or a full log only loses the text, and
// once the run is interrupted, so does a reader that has stalled.
void say(std::FILE* stream, std::string_view text);

// Takes the notes in place of standard error, where Lockstep runs inside another program.
class Listener {
 public:
  virtual ~Listener() = default;

  virtual void hear(std::string_view note) = 0;
  // The next note takes its place. An empty one erases it.
  virtual void hearInPassing(std::string_view note) = 0;
  // Whether a note can take another's place at all, as on a terminal.
  virtual bool isLive() = 0;
};

// While it lives, what this thread tells goes to the listener.
class ListenerScope {
 public:
  explicit ListenerScope(Listener& listener);
  ListenerScope(const ListenerScope&) = delete;
  ListenerScope& operator=(const ListenerScope&) = delete;
  ~ListenerScope();

 private:
  Listener* outer_;
};

void tell(std::string_view note);

bool tellsToTerminal();
// On a terminal, the next note takes its place.
void tellInPassing(std::string_view note);
void endPassingLine();
// For Settings::tellProgress.
double tellOfLongWork(std::string_view work, double share, double seconds);

// What a run should say as it starts: how its input was read, and why it is on the CPU if `auto`
// would have had it on a GPU.
std::vector<std::string> openingNotes(Readout& simulation, Platforms& platforms);

// To follow word that a solver did not converge: a hint if rounding or the clock may be why.
std::string_view unconvergedHint(const Settings& settings, const SolverOutcome& outcome);

}  // namespace lockstep
