#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <string_view>
#include <utility>

#include "lockstep/errors.hpp"

namespace lockstep {

inline constexpr const char* outOfRange =
    "these numbers are too large or too small to compute with; use other units";

// Puts `subject` before the cause of an InputError.
template <class Action>
auto concerning(std::string_view subject, Action action) {
  try {
    return action();
  } catch (const InputError& error) {
    throw InputError(std::string(subject).append(": ").append(error.what()));
  }
}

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
