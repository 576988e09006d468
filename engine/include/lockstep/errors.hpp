// What Lockstep throws, beside std::runtime_error for a failure of the machine, such as a full
// disk.
#pragma once

#include <stdexcept>

// Marks what the shared library exports.
#define LOCKSTEP_API __attribute__((visibility("default")))

namespace lockstep {

// The request was wrong or cannot be met here: a bad file, option or variant. Nothing has changed.
struct LOCKSTEP_API InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A step failed. The simulation holds the last good state, and can go on once the cause is mended.
struct LOCKSTEP_API StepError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace lockstep
