// Some inputs can be shown and converted, but not stepped as they are.
#pragma once

#include "engine/config/options.hpp"
#include "engine/io/unmodelled.hpp"

namespace lockstep {

struct StepRefusal {
  std::string cause;
  std::string option;  // that would allow the steps, if one does
  std::string value;   // for that option, unless the user has to choose one
  // Of all its causes, and not only this first one, each with the flag to give.
  std::string message;
};

std::optional<StepRefusal> refusalToStep(const Unmodelled& unmodelled, const Options& options);

}  // namespace lockstep
