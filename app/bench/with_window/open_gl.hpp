#pragma once

#include "app/bench/runner.hpp"
#include "render/gl/offscreen_context.hpp"

namespace lockstep::bench {

// Returns null, and adds a skipped row, if no OpenGL context can be created.
std::unique_ptr<render::OffscreenContext> useOpenGl(Runner& runner);

}  // namespace lockstep::bench
