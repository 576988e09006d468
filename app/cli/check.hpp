#pragma once

#include "app/cli/json.hpp"
#include "engine/config/layer.hpp"

namespace lockstep::cli {

// The `results` of `lockstep check --json`.
Json checkKernels(const std::vector<std::string>& paths, const Layer& options);

}  // namespace lockstep::cli
