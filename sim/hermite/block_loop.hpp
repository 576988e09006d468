// The loop over the blocks of a step, which each back end supplies.
#pragma once

#include <memory>

#include "sim/hermite/star_system.hpp"

namespace lockstep {
class HostExecutor;
}

namespace lockstep::hermite {

class BlockLoop {
 public:
  virtual ~BlockLoop() = default;

  // Takes blocks until the step is done or has failed, or for a fraction of a second. Returns
  // whether it has not failed.
  virtual bool run(const StarSystem& system, Schedule& schedule) = 0;
};

std::unique_ptr<BlockLoop> makeBlockLoop(HostExecutor& executor, int stars, int sources);

}  // namespace lockstep::hermite
