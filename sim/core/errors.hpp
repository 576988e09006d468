#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace lockstep {

// The request was wrong or cannot be met here: a bad file, option or variant. Nothing has changed.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A step failed. The back end holds the state from just before the inner step that did.
struct StepError : std::runtime_error {
  StepError(const std::string& cause, std::int64_t goodStepCount, double timeBeyondThem)
      : std::runtime_error(cause), goodSteps(goodStepCount), timeBeyond(timeBeyondThem) {}

  std::int64_t goodSteps;  // since the back end was loaded
  double timeBeyond;       // that the good inner steps of the failed step have covered
};

}  // namespace lockstep
