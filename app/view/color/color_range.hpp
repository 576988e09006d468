#pragma once

#include <vector>

#include "engine/config/view_settings.hpp"
#include "render/color_map.hpp"

namespace lockstep {

// Keeps the colour map on the bulk of the bodies' values. It drifts after them, so that a video's
// colours do not jump.
class ColorRange {
 public:
  // Takes the logarithms of a sample, `frames` after the last one. Infinity forgets the past. Those
  // of `notable` bodies are never left out as outliers.
  void follow(Quantity quantity, std::vector<float> logarithms, double frames,
              const std::vector<float>& notable = {});
  // Whether the last sample had a value above 0.
  [[nodiscard]] bool hasValues() const { return hasValues_; }
  // The look's own range wins.
  [[nodiscard]] render::ColorScale scale(Quantity quantity, const ViewSettings& viewSettings) const;

 private:
  // Logarithms too.
  double low_ = 0;
  double high_ = 0;
  bool hasValues_ = false;
};

}  // namespace lockstep
