#pragma once

#include <functional>
#include <vector>

namespace lockstep {

// One operation, set up and ready to be timed. The functions own what they work on.
template <class T>
struct Trial {
  std::function<double()> timeMs;  // of one call, though it may average several
  // Of one more call, from the original input and into an output that was spoiled beforehand.
  std::function<std::vector<T>()> result;
};

}  // namespace lockstep
