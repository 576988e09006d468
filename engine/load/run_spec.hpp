#pragma once

#include "engine/config/plan.hpp"
#include "engine/load/provenance.hpp"
#include "lockstep/scene.hpp"

namespace lockstep {

// Stands for the input's name where a program has built the scene.
inline constexpr std::string_view programsScene = "the scene";

// All that a run starts from: the bodies, and the options with nothing left to choose.
struct RunSpec {
  std::string input;   // as the user named it
  std::string format;  // of the file that has the bodies
  World world;
  Options options;
  std::vector<std::string> notes;       // what the user should know about how it was read
  std::optional<RunProgress> progress;  // if it goes on from a checkpoint
  // That checkpoint's options, unless the run has been converted to other units since.
  std::optional<Options> savedOptions;
  Unmodelled unmodelled;
  Provenance provenance;
};

// Converts all but the options.
void convertUnits(RunSpec& scene, const UnitConversion& conversion);

}  // namespace lockstep
