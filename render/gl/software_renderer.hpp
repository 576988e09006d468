// The fallback to Mesa's llvmpipe, for when the GPU's driver lacks OpenGL 4.5, as under WSL2.
#pragma once

#include <string>

namespace lockstep::render {

// Affects only the displays that are opened afterwards.
void chooseSoftwareRenderer();
// A notice for the user. The software renderer's context must be current.
std::string softwareRendererNote();

}  // namespace lockstep::render
