#include "app/bench/with_window/open_gl.hpp"

#include <algorithm>

#include "render/gl/gl.hpp"

namespace lockstep::bench {

std::unique_ptr<render::OffscreenContext> useOpenGl(Runner& runner) {
  try {
    auto context = std::make_unique<render::OffscreenContext>(runner.options().device);
    const std::pair<std::string, std::string> driver{"opengl", render::describeOpenGl()};
    auto& hardware = runner.report().hardware;
    if (std::ranges::count(hardware, driver) == 0) hardware.push_back(driver);
    return context;
  } catch (const std::runtime_error& reason) {
    runner.results().push_back({.backend = "opengl", .skipped = reason.what()});
    return nullptr;
  }
}

}  // namespace lockstep::bench
