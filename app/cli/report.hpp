// What is said of a run at its end.
#pragma once

#include "app/cli/json.hpp"
#include "app/session/outputs/results.hpp"

namespace lockstep::cli {

Json toJson(const Summary& summary);

// Reasons not to trust the result, each with its cure.
std::vector<std::string> doubtsAbout(const Summary& summary);

}  // namespace lockstep::cli
