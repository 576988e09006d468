// Loaded before GLFW by display.sh. It reports each picture and each wait on standard output, and
// it takes a window one pixel wide for a minimised one, since X11 has no windows of 0 × 0.
#include <dlfcn.h>

#include <cstdio>

struct GLFWwindow;

namespace {

void report(const char* event) {
  std::puts(event);
  std::fflush(stdout);
}

template <class... Arguments>
void callGlfw(const char* name, Arguments... arguments) {
  reinterpret_cast<void (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

}  // namespace

extern "C" {

void glfwSwapBuffers(GLFWwindow* window) {
  report("swap");
  callGlfw("glfwSwapBuffers", window);
}

void glfwSwapInterval(int interval) {
  report(interval == 0 ? "swaps do not wait" : "swaps wait");
  callGlfw("glfwSwapInterval", interval);
}

void glfwWaitEventsTimeout(double seconds) {
  report("wait");
  callGlfw("glfwWaitEventsTimeout", seconds);
}

void glfwGetFramebufferSize(GLFWwindow* window, int* width, int* height) {
  callGlfw("glfwGetFramebufferSize", window, width, height);
  if (*width != 1) return;
  *width = *height = 0;
  report("minimized");
}
}
