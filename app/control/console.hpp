// The terminal's side of a run: notes on standard error, and Ctrl-C.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/control/simulation.hpp"

namespace lockstep {

void tell(std::string_view note);

bool tellsToTerminal();
// On a terminal, the next note takes its place.
void tellInPassing(std::string_view note);
void endPassingLine();
// For Settings::tellProgress.
double tellOfLongStep(double share, double seconds);

// What a run should say as it starts: how its input was read, and why it is on the CPU if `auto`
// would have had it on a GPU.
std::vector<std::string> openingNotes(Simulation& simulation, Platforms& platforms);

// From this call on, the first Ctrl-C or SIGTERM only sets a flag, so that files can be finished.
// Another, a second or more later, ends the program.
void catchInterrupts();
bool interrupted();
// As the first Ctrl-C does.
void interrupt();

// To follow word that a solver did not converge: a hint if rounding or the clock may be why.
std::string_view unconvergedHint(const Settings& settings, const SolverOutcome& outcome);

}  // namespace lockstep
