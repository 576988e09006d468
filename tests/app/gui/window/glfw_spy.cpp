// Loaded before GLFW, for what xdotool cannot do. It reports each picture and each wait on standard
// output. It takes a window one pixel wide for a minimised one, since X11 has no windows of 0 × 0.
// And it drops on the window the file that a link named `drop` points to.
#include <dlfcn.h>

#include <cstdio>
#include <filesystem>
#include <utility>

struct GLFWwindow;

namespace {

using DropCallback = void (*)(GLFWwindow*, int, const char**);
DropCallback onDrop = nullptr;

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
  if (!std::filesystem::is_symlink("drop")) return;
  const std::string file = std::filesystem::canonical("drop");
  std::filesystem::remove("drop");
  const char* path = file.c_str();
  onDrop(window, 1, &path);
}

DropCallback glfwSetDropCallback(GLFWwindow* /*window*/, DropCallback callback) {
  return std::exchange(onDrop, callback);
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
