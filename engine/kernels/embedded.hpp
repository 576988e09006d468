#pragma once

#include <string_view>

namespace lockstep::kernels {

// The trial program and the starter kernels, compiled in by cmake/embed.cmake.
std::string_view embeddedFile(std::string_view name);

}  // namespace lockstep::kernels
