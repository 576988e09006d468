#pragma once

#include <vector>

#include "engine/config/view_settings.hpp"
#include "render/color_map.hpp"

namespace lockstep {

// Fits the colour map's range to the bulk of the bodies' values. The range adapts gradually, so
// that a video's colours do not jump.
class ColorRange {
 public:
  // Updates the range from the log10 values of a sample, taken `frames` after the last one.
  // Infinite `frames` resets the range. The `notable` values are never discarded as outliers.
  void follow(Quantity quantity, std::vector<float> logarithms, double frames,
              const std::vector<float>& notable = {});
  // Whether the last sample had a value above 0.
  [[nodiscard]] bool hasValues() const { return hasValues_; }
  // A range given in the view settings overrides the automatic one.
  [[nodiscard]] render::ColorScale scale(Quantity quantity, const ViewSettings& viewSettings) const;

 private:
  // The ends of the range, as log10.
  double low_ = 0;
  double high_ = 0;
  bool hasValues_ = false;
};

}  // namespace lockstep
