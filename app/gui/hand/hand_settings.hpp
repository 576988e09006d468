#pragma once

#include "app/session/hand/placement.hpp"

namespace lockstep::gui {

// What a drag with the left button does, while the Edit page is open.
enum class Tool { look, grab, add, stir, throwBall };

inline constexpr std::array<Variant, 5> tools{{
    {"Look", "A drag turns the camera, and a click selects a body or a wall."},
    {"Grab", "Drag a body to move it. A solid flies on when you let go."},
    {"Add", "Click to place one, or drag to launch it along the path that is shown."},
    {"Stir", "Drag through a pile to stir it."},
    {"Throw", "Click where a ball should hit. X does that with any tool."},
}};

// The last two are for solids.
inline std::span<const Variant> toolsFor(const Workload& workload) {
  return std::span(tools).first(workload.rigid ? tools.size() : 3);
}

struct HandSettings {
  Tool tool = Tool::grab;
  Thing thing = Thing::sphere;
  std::optional<double> size;  // these two of what is added
  std::optional<double> mass;
  float reach = 0.08F;      // of stirring, as a share of the picture
  std::optional<int> wall;  // the one that is selected
  std::optional<int> material;

  // For a scene that has no use for what was chosen.
  void suit(const Workload& workload, const Settings& settings) {
    if (static_cast<std::size_t>(tool) >= toolsFor(workload).size()) tool = Tool::grab;
    if (const std::vector<Thing> offered = thingsFor(workload, settings);
        std::ranges::count(offered, thing) == 0)
      thing = offered.front();
  }
};

}  // namespace lockstep::gui
