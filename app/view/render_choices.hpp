// Converts the engine's enums to the renderer's, since the renderer does not depend on the engine.
#pragma once

#include <array>

#include "engine/config/view_settings.hpp"
#include "render/color_map.hpp"
#include "render/solids/contact_marks.hpp"

namespace lockstep {

inline render::ColorMap toRender(ColorMap map) {
  using enum render::ColorMap;
  return std::array{heat, sea, grey}.at(static_cast<std::size_t>(map));
}

inline render::Overlay toRender(Overlay overlay) {
  using enum render::Overlay;
  return std::array{bodies, forces, contacts}.at(static_cast<std::size_t>(overlay));
}

}  // namespace lockstep
