#pragma once

#include "render/overlay/overlay_2d.hpp"

namespace lockstep {

// A line of large text near the bottom of a picture. One fades out before the next fades in.
class Title {
 public:
  void fade(double seconds, const std::string& wanted);
  void arrive(const std::string& wanted);
  [[nodiscard]] bool hasArrived(const std::string& wanted) const {
    return shown_ == wanted && (opacity_ == 1 || wanted.empty());
  }
  // For a picture that is dark or `isLight`.
  void draw(const render::Framebuffer& framebuffer, bool isLight);

 private:
  std::string shown_;
  float opacity_ = 0;
  std::optional<render::Overlay2D> overlay2d_;
};

}  // namespace lockstep
