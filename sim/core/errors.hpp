#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace lockstep {

// The request was wrong or cannot be met here: a bad file, option or variant. Nothing has changed.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A step failed. The back end holds the state from just before that step.
struct StepError : std::runtime_error {
  StepError(const std::string& cause, std::int64_t goodStepCount)
      : std::runtime_error(cause), goodSteps(goodStepCount) {}

  std::int64_t goodSteps;  // since the back end was loaded
};

}  // namespace lockstep
