#pragma once

#include "app/gui/panels/panel_context.hpp"

namespace lockstep::gui {

struct RooflinePoint {
  std::string kernel;
  double intensity;
  double flopsPerSecond;
  bool running;
};

// One for each kernel that has run or been compared on this back end, in this precision, on this
// many bodies. The running one is last.
std::vector<RooflinePoint> rooflinePoints(const PanelContext& context);

void drawRoofline(const std::vector<RooflinePoint>& points, double peak, double bandwidth);

std::string flopsText(double perSecond);

}  // namespace lockstep::gui
