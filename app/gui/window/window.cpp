#include "app/gui/window/window.hpp"

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <fmt/core.h>
#include <imgui.h>

#include <algorithm>
#include <cstdlib>
#include <stdexcept>
#include <thread>

#include "render/gl/gl.hpp"
#include "render/gl/software_renderer.hpp"
#include "sim/core/timing.hpp"

namespace lockstep::gui {
namespace {

constexpr const char* shaderVersion = "#version 330 core";
constexpr glm::vec2 nowhere{-FLT_MAX};

[[noreturn]] void failToOpen(std::string_view what) {
  const char* cause = nullptr;
  glfwGetError(&cause);
  throw std::runtime_error(
      fmt::format("{} ({}). `lockstep run` simulates, and makes pictures, without one", what,
                  cause != nullptr ? cause : "no reason given"));
}

GLFWwindow* createWindow(glm::ivec2 size, Window::Opening opening) {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  glfwWindowHint(GLFW_VISIBLE, opening != Window::Opening::hidden ? GLFW_TRUE : GLFW_FALSE);
  glfwWindowHint(GLFW_MAXIMIZED, opening == Window::Opening::maximized ? GLFW_TRUE : GLFW_FALSE);
  // The desktop uses this name to find lockstep.desktop, which names the icon.
  constexpr const char* application = "lockstep";
  glfwWindowHintString(GLFW_X11_CLASS_NAME, application);
  glfwWindowHintString(GLFW_X11_INSTANCE_NAME, application);
#ifdef GLFW_WAYLAND_APP_ID  // since GLFW 3.4
  glfwWindowHintString(GLFW_WAYLAND_APP_ID, application);
#endif
  return glfwCreateWindow(size.x, size.y, "Lockstep", nullptr, nullptr);
}

// GLFW's key codes are positions on a US keyboard, but shortcuts should follow the user's layout.
int meaningOf(int key, int scancode) {
  const char* const label = key == GLFW_KEY_UNKNOWN ? nullptr : glfwGetKeyName(key, scancode);
  const bool isLetter = label != nullptr && label[0] >= 'a' && label[0] <= 'z';
  return isLetter ? GLFW_KEY_A + (label[0] - 'a') : key;
}

bool isUnderWayland() {
  const char* const display = std::getenv("WAYLAND_DISPLAY");
  return display != nullptr && display[0] != '\0';
}

}  // namespace

Window::Library::Library() {
#ifdef GLFW_PLATFORM  // since GLFW 3.4, which would try a Wayland display that nobody has named
  if (!isUnderWayland()) glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
  if (glfwInit() == GLFW_FALSE) failToOpen("there is no display to open a window on");
}

Window::Library::~Library() { glfwTerminate(); }

Window::Window(glm::ivec2 size, Opening opening)
    : library_(std::in_place), handle_(createWindow(size, opening)), pointer_(nowhere) {
  const bool fallsBack = handle_ == nullptr;
  if (fallsBack) {
    // The driver is chosen when the display is opened, so GLFW has to be restarted.
    library_.reset();
    render::chooseSoftwareRenderer();
    library_.emplace();
    handle_ = createWindow(size, opening);
  }
  if (handle_ == nullptr) {
    failToOpen(
        "this display cannot open a window with OpenGL 4.5, not even by Mesa's software renderer");
  }
  glfwMakeContextCurrent(handle_);
  if (isUnderWayland()) pacer_.emplace();
  glfwSwapInterval(pacer_ ? 0 : 1);
  render::loadOpenGl();
  if (fallsBack) note_ = render::softwareRendererNote();
  measure();

  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  // A blinking cursor would keep an idle window redrawing.
  ImGui::GetIO().ConfigInputTextCursorBlink = false;
  ImGui_ImplGlfw_InitForOpenGL(handle_, false);
  ImGui_ImplOpenGL3_Init(shaderVersion);
  listen();
}

Window& Window::stirred(GLFWwindow* handle) {
  Window& window = *static_cast<Window*>(glfwGetWindowUserPointer(handle));
  window.stirred_ = true;
  return window;
}

void Window::listen() {
  using Handle = GLFWwindow*;
  glfwSetWindowUserPointer(handle_, this);
  glfwSetKeyCallback(handle_, [](Handle handle, int key, int scancode, int action, int modifiers) {
    stirred(handle).input_.push(
        KeyEvent{key, scancode, action, modifiers, meaningOf(key, scancode)});
  });
  glfwSetCharCallback(handle_, [](Handle handle, unsigned codePoint) {
    stirred(handle).input_.push(CharacterEvent{codePoint});
  });
  glfwSetMouseButtonCallback(handle_, [](Handle handle, int button, int action, int modifiers) {
    if (button > GLFW_MOUSE_BUTTON_MIDDLE) return;
    stirred(handle).input_.push(
        ButtonEvent{button, action == GLFW_PRESS, glfwGetTime(), modifiers});
  });
  glfwSetCursorPosCallback(handle_, [](Handle handle, double x, double y) {
    stirred(handle).input_.push(MotionEvent{{x, y}});
  });
  glfwSetCursorEnterCallback(handle_, [](Handle handle, int entered) {
    ImGui_ImplGlfw_CursorEnterCallback(handle, entered);
    if (entered == GLFW_FALSE) stirred(handle).input_.push(MotionEvent{nowhere});
  });
  glfwSetScrollCallback(handle_, [](Handle handle, double, double notches) {
    stirred(handle).input_.push(WheelEvent{static_cast<float>(notches)});
  });
  glfwSetDropCallback(handle_, [](Handle handle, int count, const char** paths) {
    stirred(handle).droppedFiles_.assign(paths, paths + count);
  });
  glfwSetWindowRefreshCallback(handle_, [](Handle handle) { stirred(handle); });
  glfwSetWindowContentScaleCallback(handle_, [](Handle handle, float, float) { stirred(handle); });
  glfwSetWindowIconifyCallback(handle_, [](Handle handle, int) { stirred(handle).measure(); });
  glfwSetFramebufferSizeCallback(handle_,
                                 [](Handle handle, int, int) { stirred(handle).measure(); });
}

void Window::measure() {
  glm::ivec2 pixels{};
  int width = 0;
  glfwGetFramebufferSize(handle_, &pixels.x, &pixels.y);
  glfwGetWindowSize(handle_, &width, nullptr);
  minimized_ = pixels.x == 0 || pixels.y == 0 || width == 0 ||
               glfwGetWindowAttrib(handle_, GLFW_ICONIFIED) == GLFW_TRUE;
  if (minimized_) return;
  pixelSize_ = pixels;
  pixelsPerUnit_ = static_cast<float>(pixels.x) / static_cast<float>(width);
}

Window::~Window() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

bool Window::pollEvents(double seconds) {
  if (seconds > 0) {
    glfwWaitEventsTimeout(seconds);
  } else {
    glfwPollEvents();
  }
  return std::exchange(stirred_, false);
}

bool Window::shouldClose() const { return glfwWindowShouldClose(handle_) == GLFW_TRUE; }
void Window::requestClose() { glfwSetWindowShouldClose(handle_, GLFW_TRUE); }
bool Window::maximized() const { return glfwGetWindowAttrib(handle_, GLFW_MAXIMIZED) == GLFW_TRUE; }

bool Window::isFullScreen() const { return glfwGetWindowMonitor(handle_) != nullptr; }

void Window::toggleFullScreen() {
  if (isFullScreen())
    return glfwSetWindowMonitor(handle_, nullptr, corner_.x, corner_.y, size_.x, size_.y,
                                GLFW_DONT_CARE);
  glfwGetWindowPos(handle_, &corner_.x, &corner_.y);
  glfwGetWindowSize(handle_, &size_.x, &size_.y);
  // The one that the window is on, which may be a projector.
  GLFWmonitor* chosen = glfwGetPrimaryMonitor();
  int count = 0;
  GLFWmonitor** const monitors = glfwGetMonitors(&count);
  for (GLFWmonitor* const monitor : std::span(monitors, count)) {
    glm::ivec2 corner{};
    glfwGetMonitorPos(monitor, &corner.x, &corner.y);
    const GLFWvidmode* const mode = glfwGetVideoMode(monitor);
    const glm::ivec2 middle = corner_ + size_ / 2 - corner;
    if (mode != nullptr && glm::clamp(middle, {0, 0}, {mode->width, mode->height}) == middle)
      chosen = monitor;
  }
  const GLFWvidmode* const mode = chosen != nullptr ? glfwGetVideoMode(chosen) : nullptr;
  if (mode == nullptr) throw std::runtime_error("this display has no screen to fill");
  glfwSetWindowAttrib(handle_, GLFW_AUTO_ICONIFY, GLFW_FALSE);
  glfwSetWindowMonitor(handle_, chosen, 0, 0, mode->width, mode->height, mode->refreshRate);
}

float Window::contentScale() const {
  float scale = 1;
  glfwGetWindowContentScale(handle_, &scale, nullptr);
  return scale;
}

glm::ivec2 Window::unscaledSize() const {
  return glm::round(glm::vec2(pixelSize_) / contentScale());
}

// Restarts ImGui's OpenGL back end. In version 1.86, recreating only its device objects is not
// enough, because it keeps their old sizes.
void Window::reloadFonts() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplOpenGL3_Init(shaderVersion);
}

void Window::beginPanels(const FrameInput& input) {
  for (const KeyEvent& key : input.keys)
    ImGui_ImplGlfw_KeyCallback(handle_, key.key, key.scancode, key.action, key.modifiers);
  for (const unsigned character : input.characters) ImGui_ImplGlfw_CharCallback(handle_, character);
  if (input.wheel != 0) ImGui_ImplGlfw_ScrollCallback(handle_, 0, input.wheel);
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();

  // ImGui's back end has just sampled the live mouse, which may be ahead of the event queue.
  // Replace that with the queued state.
  pointer_ = input.pointer.value_or(pointer_);
  if (input.button) buttons_.at(input.button->button) = input.button->down;
  ImGuiIO& io = ImGui::GetIO();
#if IMGUI_VERSION_NUM >= 18900
  // It has a queue of its own, which would lag behind this one, and samples the modifiers too.
  io.ConfigInputTrickleEventQueue = false;
  io.AddMousePosEvent(pointer_.x, pointer_.y);
  if (input.button) io.AddMouseButtonEvent(input.button->button, input.button->down);
  for (const KeyEvent& key : input.keys) {
    if (key.action == GLFW_RELEASE) keysDown_.erase(key.key);
    if (key.action == GLFW_PRESS) keysDown_.insert(key.key);
  }
  for (const auto& [modifier, left, right] :
       {std::tuple(ImGuiMod_Ctrl, GLFW_KEY_LEFT_CONTROL, GLFW_KEY_RIGHT_CONTROL),
        std::tuple(ImGuiMod_Shift, GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT),
        std::tuple(ImGuiMod_Alt, GLFW_KEY_LEFT_ALT, GLFW_KEY_RIGHT_ALT)})
    io.AddKeyEvent(modifier, keysDown_.contains(left) || keysDown_.contains(right));
#else
  io.MousePos = {pointer_.x, pointer_.y};
  std::ranges::copy(buttons_, io.MouseDown);
#endif
  const glm::vec2 size = glm::vec2(pixelSize_) / pixelsPerUnit_;
  io.DisplaySize = {size.x, size.y};
  ImGui::NewFrame();
}

void Window::beginPicture(glm::vec2 size) {
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGuiIO& io = ImGui::GetIO();
  io.MousePos = {nowhere.x, nowhere.y};
  io.DisplaySize = {size.x, size.y};
  ImGui::NewFrame();
}

void Window::setVsync(bool on) {
  if (std::exchange(vsync_, on) != on && !pacer_) glfwSwapInterval(on ? 1 : 0);
}

double Window::refreshMs() {
  GLFWmonitor* const monitor = glfwGetPrimaryMonitor();
  const GLFWvidmode* const mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr;
  return mode != nullptr && mode->refreshRate > 0 ? 1e3 / mode->refreshRate : 0;
}

void Window::present() {
  glfwSwapBuffers(handle_);
  if (!pacer_ || !vsync_) return;
  const double periodMs = refreshMs() > 0 ? refreshMs() : 1e3 / 60;
  std::this_thread::sleep_for(
      std::chrono::duration<double, std::milli>(pacer_->waitMs(hostClockMs(), periodMs)));
}

void Window::setTitle(const std::string& title) {
  if (std::exchange(title_, title) != title) glfwSetWindowTitle(handle_, title.c_str());
}

void Window::setClipboard(const std::string& text) {
  glfwSetClipboardString(handle_, text.c_str());
}
void Window::hide() { glfwHideWindow(handle_); }

}  // namespace lockstep::gui
