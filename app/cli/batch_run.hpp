#pragma once

#include "app/session/outputs/results.hpp"

namespace lockstep::cli {

// Runs a scene to its end with no window. OpenGL is touched only if pictures were asked for. After
// a failed step or Ctrl-C it still writes its outputs, from the last good state, and then throws.
Summary runBatch(const std::string& input, const Layer& user);

}  // namespace lockstep::cli
