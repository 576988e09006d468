#include "app/gui/window.hpp"

#include <GL/glew.h>

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <fmt/core.h>
#include <imgui.h>

#include <stdexcept>
#include <utility>

#include "app/gui/theme.hpp"
#include "render/gl.hpp"

namespace lockstep::gui {
namespace {

[[noreturn]] void failToOpen(std::string_view what) {
  const char* cause = nullptr;
  glfwGetError(&cause);
  throw std::runtime_error(
      fmt::format("{} ({}). `lockstep run` simulates, and makes pictures, without one", what,
                  cause != nullptr ? cause : "no reason given"));
}

GLFWwindow* createWindow(glm::ivec2 size, bool visible) {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  glfwWindowHint(GLFW_VISIBLE, visible ? GLFW_TRUE : GLFW_FALSE);
  GLFWwindow* const handle = glfwCreateWindow(size.x, size.y, "Lockstep", nullptr, nullptr);
  if (handle == nullptr) failToOpen("this display cannot open a window with OpenGL 4.5");
  return handle;
}

}  // namespace

Window::Library::Library() {
  if (glfwInit() == GLFW_FALSE) failToOpen("there is no display to open a window on");
}

Window::Library::~Library() { glfwTerminate(); }

Window::Window(glm::ivec2 size, bool visible) : handle_(createWindow(size, visible)) {
  glfwMakeContextCurrent(handle_);
  glfwSwapInterval(1);
  render::loadOpenGl();
  attachPanels();

  glfwSetWindowUserPointer(handle_, this);
  glfwSetKeyCallback(handle_, [](GLFWwindow* handle, int key, int scancode, int action,
                                 int modifiers) {
    // The panels hear keys only while a field is being typed in, or Tab would move their focus.
    Window& window = *static_cast<Window*>(glfwGetWindowUserPointer(handle));
    if (action == GLFW_RELEASE) return window.releases_.push_back({key, scancode, modifiers});
    if (ImGui::GetIO().WantTextInput)
      return ImGui_ImplGlfw_KeyCallback(handle, key, scancode, action, modifiers);
    if ((modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_ALT | GLFW_MOD_SUPER)) != 0) return;
    // GLFW's codes are places on a US keyboard, but a letter should mean what is printed on its
    // key.
    const char* const label = key == GLFW_KEY_UNKNOWN ? nullptr : glfwGetKeyName(key, scancode);
    if (label != nullptr && label[0] >= 'a' && label[0] <= 'z') key = GLFW_KEY_A + (label[0] - 'a');
    window.events_.keys.push_back({key, (modifiers & GLFW_MOD_SHIFT) != 0, action == GLFW_REPEAT});
  });
  glfwSetDropCallback(handle_, [](GLFWwindow* handle, int count, const char** paths) {
    auto& dropped = static_cast<Window*>(glfwGetWindowUserPointer(handle))->events_.droppedFiles;
    dropped.insert(dropped.end(), paths, paths + count);
  });
}

void Window::attachPanels() {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  float contentScale = 1;
  int width = 0;
  glfwGetWindowContentScale(handle_, &contentScale, nullptr);
  glfwGetWindowSize(handle_, &width, nullptr);
  applyTheme(contentScale, static_cast<float>(pixelSize().x) / static_cast<float>(width));
  ImGui_ImplGlfw_InitForOpenGL(handle_, true);
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

Window::~Window() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

Events Window::pollEvents(double seconds) {
  if (seconds > 0) {
    glfwWaitEventsTimeout(seconds);
  } else {
    glfwPollEvents();
  }
  return std::exchange(events_, {});
}

bool Window::shouldClose() const { return glfwWindowShouldClose(handle_) == GLFW_TRUE; }

glm::ivec2 Window::pixelSize() const {
  glm::ivec2 size{};
  glfwGetFramebufferSize(handle_, &size.x, &size.y);
  return size;
}

void Window::beginPanels() {
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
  for (const KeyRelease& each : std::exchange(releases_, {}))
    ImGui_ImplGlfw_KeyCallback(handle_, each.key, each.scancode, GLFW_RELEASE, each.modifiers);
}

void Window::drawPanels() { ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData()); }

void Window::setVsync(bool on) {
  if (std::exchange(vsync_, on) != on) glfwSwapInterval(on ? 1 : 0);
}

double Window::refreshMs() {
  GLFWmonitor* const monitor = glfwGetPrimaryMonitor();
  const GLFWvidmode* const mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr;
  return mode != nullptr && mode->refreshRate > 0 ? 1e3 / mode->refreshRate : 0;
}

void Window::present() { glfwSwapBuffers(handle_); }
void Window::setTitle(const std::string& title) {
  if (std::exchange(title_, title) != title) glfwSetWindowTitle(handle_, title.c_str());
}

void Window::hide() { glfwHideWindow(handle_); }

}  // namespace lockstep::gui
