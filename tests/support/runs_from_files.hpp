#pragma once

#include "tests/support/fixtures.hpp"

namespace lockstep::test {

// Opens inputs as the command line does, on the CPU.
class RunsFromFiles : public InScratchFolder {
 protected:
  RunSpec load(const std::string& input, const std::string& options = "") {
    return loadScene(input, parse("backend=cpu threads=1 " + options), platforms_);
  }
  // To the end that the options give.
  Snapshot run(const std::string& input, const std::string& options) {
    Engine simulation(platforms_, load(input, options));
    advanced(simulation, INT32_MAX);
    return simulation.snapshot();
  }
  std::string refusalToRun(const std::string& input, const std::string& options = "") {
    return failureOf([&] { run(input, options + " steps=1"); });
  }

  Platforms platforms_;
};

}  // namespace lockstep::test
