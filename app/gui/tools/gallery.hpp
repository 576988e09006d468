#pragma once

#include <map>

#include "app/gui/panels/panel_context.hpp"
#include "render/gl/gl.hpp"

namespace lockstep::gui {

// A sheet with a picture and a line for each built-in scene and each lesson.
class Gallery {
 public:
  // Returns whether it has closed.
  bool draw(const PanelContext& context);

 private:
  bool tile(const Variant& topic, const std::string& picture, float width, bool isLight);
  const render::Texture& thumbnail(const std::string& name);

  std::map<std::string, render::Texture> thumbnails_;
};

}  // namespace lockstep::gui
