#pragma once

#include "app/bench/runner.hpp"
#include "render/gl/offscreen_context.hpp"

namespace lockstep::bench {

// Null if there is none, which is then noted as a skip.
std::unique_ptr<render::OffscreenContext> useOpenGl(Runner& runner);

}  // namespace lockstep::bench
