// Mesa's llvmpipe has OpenGL 4.5 wherever the GPU's driver has not, as under WSL2.
#pragma once

#include <string>

namespace lockstep::render {

// For displays that are opened from now on.
void chooseSoftwareRenderer();
// For the user, with the context current that was made after that.
std::string softwareRendererNote();

}  // namespace lockstep::render
