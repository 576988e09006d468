#pragma once

#include "app/view/solids/solid_colors.hpp"
#include "render/scenery.hpp"

namespace lockstep {

// Makes the scenery of a world of solids, and keeps what has to look the same as it changes.
class SolidAppearance {
 public:
  SolidAppearance(const World& world, const DisplayMapping& mapping);

  [[nodiscard]] render::Scenery sceneryOf(const World& world, const DisplayMapping& mapping) const;
  // Updates the parts that render::Renderer::setSolids takes.
  void refit(render::Scenery& scenery, const World& world, double time,
             const DisplayMapping& mapping) const;

  // How many joints, inlets and outlets have ended by `time`. When it changes, a refit is due.
  static std::ptrdiff_t endedBy(double time, const World& world);

 private:
  SolidColors colors_;
  render::Outline period_;
};

}  // namespace lockstep
