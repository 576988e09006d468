// The terminal's side of a run: notes on standard error.
#pragma once

#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

#include "app/session/signals.hpp"
#include "engine/engine.hpp"

namespace lockstep {

// For what is printed before files are saved. A closed pipe or a full log only loses the text, and
// once the run is interrupted, so does a reader that has stalled.
void say(std::FILE* stream, std::string_view text);

void tell(std::string_view note);

bool tellsToTerminal();
// On a terminal, the next note takes its place.
void tellInPassing(std::string_view note);
void endPassingLine();
// For Settings::tellProgress.
double tellOfLongStep(double share, double seconds);

// What a run should say as it starts: how its input was read, and why it is on the CPU if `auto`
// would have had it on a GPU.
std::vector<std::string> openingNotes(Engine& simulation, Platforms& platforms);

// To follow word that a solver did not converge: a hint if rounding or the clock may be why.
std::string_view unconvergedHint(const Settings& settings, const SolverOutcome& outcome);

}  // namespace lockstep
