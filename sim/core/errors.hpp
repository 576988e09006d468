#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <utility>

#include "lockstep/errors.hpp"

namespace lockstep {

// A back end's StepError. It holds the state from just before the inner step that did.
struct StepFault : StepError {
  StepFault(const std::string& cause, std::int64_t goodStepCount, double timeBeyondThem,
            std::exception_ptr thrown = nullptr)
      : StepError(cause),
        thrownByForce(std::move(thrown)),
        goodSteps(goodStepCount),
        timeBeyond(timeBeyondThem) {}

  std::exception_ptr thrownByForce;  // if a ForceFunction made it fail
  std::int64_t goodSteps;            // since the back end was loaded
  double timeBeyond;                 // that the good inner steps of the failed step have covered
};

}  // namespace lockstep
