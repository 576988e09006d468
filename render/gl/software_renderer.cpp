#include "render/gl/software_renderer.hpp"

#include <cstdlib>

#include "render/gl/gl.hpp"

namespace lockstep::render {

void chooseSoftwareRenderer() {
  setenv("__GLX_VENDOR_LIBRARY_NAME", "mesa", 1);
  setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
  setenv("GALLIUM_DRIVER", "llvmpipe", 1);
  // These were meant for the other driver.
  for (const char* name :
       {"MESA_LOADER_DRIVER_OVERRIDE", "MESA_GL_VERSION_OVERRIDE", "MESA_GLSL_VERSION_OVERRIDE"})
    unsetenv(name);
}

std::string softwareRendererNote() {
  return "the graphics driver has no OpenGL 4.5, so Mesa's software renderer draws, which is "
         "slower: " +
         describeOpenGl();
}

}  // namespace lockstep::render
