#pragma once

#include <array>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "app/gui/window/frame_pacer.hpp"
#include "app/gui/window/input_queue.hpp"

struct GLFWwindow;

namespace lockstep::gui {

// A GLFW window whose OpenGL context is current, with Dear ImGui attached.
class Window {
 public:
  enum class Opening { hidden, plain, maximized };

  // The size is for a content scale of 1.
  Window(glm::ivec2 size, Opening opening);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  // A notice for the user if the window fell back to software rendering, or empty.
  [[nodiscard]] const std::string& note() const { return note_; }

  // Waits up to `seconds` for an event. Returns whether any event requires a redraw.
  bool pollEvents(double seconds);
  InputQueue& input() { return input_; }
  std::vector<std::string> takeDroppedFiles() { return std::exchange(droppedFiles_, {}); }
  [[nodiscard]] bool shouldClose() const;
  void requestClose();

  // A minimised window keeps its last sizes, so that a recording can continue.
  [[nodiscard]] bool minimized() const { return minimized_; }
  [[nodiscard]] bool maximized() const;
  [[nodiscard]] bool isFullScreen() const;
  void toggleFullScreen();
  [[nodiscard]] glm::ivec2 pixelSize() const { return pixelSize_; }
  // Above 1 if the window system scales the window's coordinates itself.
  [[nodiscard]] float pixelsPerUnit() const { return pixelsPerUnit_; }
  [[nodiscard]] float contentScale() const;
  // The size at a content scale of 1, as the constructor takes it.
  [[nodiscard]] glm::ivec2 unscaledSize() const;

  static void reloadFonts();
  void beginPanels(const FrameInput& input);
  // Begins a Dear ImGui frame of another size, with no input, that is not for the window.
  static void beginPicture(glm::vec2 size);
  void setVsync(bool on);
  // The refresh period of the primary display, or 0 if it is unknown.
  [[nodiscard]] static double refreshMs();
  void present();
  void setTitle(const std::string& title);
  void setClipboard(const std::string& text);
  void hide();

 private:
  // GLFW itself, which must outlive the window.
  struct Library {
    Library();
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
    ~Library();
  };

  static Window& stirred(GLFWwindow* handle);
  void listen();
  void measure();

  std::optional<Library> library_;
  GLFWwindow* handle_;  // destroyed by glfwTerminate
  InputQueue input_;
  std::vector<std::string> droppedFiles_;
  bool stirred_ = false;

  glm::vec2 pointer_;
  std::array<bool, 3> buttons_{};
  std::set<int> keysDown_;
  glm::ivec2 pixelSize_{1};
  glm::ivec2 corner_{0};  // these two from before it filled the screen
  glm::ivec2 size_{1};
  float pixelsPerUnit_ = 1;
  bool minimized_ = false;
  bool vsync_ = true;
  std::optional<FramePacer> pacer_;  // set if frames are paced by the clock instead of vsync
  std::string note_;
  std::string title_;
};

}  // namespace lockstep::gui
