#pragma once

#include <glm/glm.hpp>

#include <string>
#include <vector>

struct GLFWwindow;

namespace lockstep::gui {

struct KeyPress {
  int key;  // GLFW's code
  bool shift;
  bool repeated;
};

struct Events {
  std::vector<KeyPress> keys;
  std::vector<std::string> droppedFiles;
};

// A GLFW window whose OpenGL context is current, with Dear ImGui attached.
class Window {
 public:
  Window(glm::ivec2 size, bool visible);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  // Waits up to `seconds` for something to happen.
  Events pollEvents(double seconds);
  [[nodiscard]] bool shouldClose() const;
  [[nodiscard]] glm::ivec2 pixelSize() const;

  void beginPanels();
  static void drawPanels();
  void setVsync(bool on);
  // The period of the primary display, or 0 if it does not say.
  [[nodiscard]] static double refreshMs();
  void present();
  void setTitle(const std::string& title);
  void hide();

 private:
  // GLFW itself, which must outlive the window.
  struct Library {
    Library();
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
    ~Library();
  };

  struct KeyRelease {
    int key;
    int scancode;
    int modifiers;
  };

  void attachPanels();

  Library library_;
  GLFWwindow* handle_;  // the library destroys it
  Events events_;
  bool vsync_ = true;
  std::string title_;
  // Held back a frame: the panels only sample the keys, and would miss a tap shorter than one.
  std::vector<KeyRelease> releases_;
};

}  // namespace lockstep::gui
