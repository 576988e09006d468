#include "app/bench/suites.hpp"

namespace lockstep::bench {
namespace {

void skipForWantOfOpenGl(Runner& runner, std::string_view suite, std::string_view experiment) {
  runner.begin({suite, experiment, "This measures OpenGL."});
  runner.results().push_back(
      {.backend = "opengl", .skipped = "this build has no OpenGL (LOCKSTEP_WINDOW was OFF)"});
}

}  // namespace

void runTransfer(Runner& runner) { skipForWantOfOpenGl(runner, "transfer", "positions"); }
void runRender(Runner& runner) { skipForWantOfOpenGl(runner, "render", "pictures"); }

}  // namespace lockstep::bench
