#include "app/view/color/color_range.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/view/render_choices.hpp"

namespace lockstep {

void ColorRange::follow(Quantity quantity, std::vector<float> logarithms, double frames,
                        const std::vector<float>& notable) {
  constexpr double lagFrames = 15;
  std::erase_if(logarithms, [](float each) { return !std::isfinite(each); });
  const bool hadValues = std::exchange(hasValues_, !logarithms.empty());
  if (!hasValues_) return;
  std::ranges::sort(logarithms);
  // Keep outlying masses, which are distinct kinds of body. Other outliers are only brief
  // encounters.
  const std::size_t outliers = quantity == Quantity::mass ? 0 : logarithms.size() / 60;
  double low = logarithms[outliers];
  double high = logarithms[logarithms.size() - 1 - outliers];
  for (const double each : notable) {
    if (!std::isfinite(each)) continue;
    low = std::min(low, each);
    high = std::max(high, each);
  }
  // Jump to the new range if it is far off, or if there was none, as in a start from rest.
  const bool farOff = !hadValues || std::abs(high - high_) > 1;
  const double share = farOff ? 1 : -std::expm1(-frames / lagFrames);
  low_ = std::lerp(low_, low, share);
  high_ = std::lerp(high_, high, share);
}

render::ColorScale ColorRange::scale(Quantity quantity, const ViewSettings& viewSettings) const {
  const bool logarithmic = quantity != Quantity::speed;
  if (viewSettings.colorRange)
    return {toRender(viewSettings.colorMap), viewSettings.colorRange->low,
            viewSettings.colorRange->high, logarithmic && viewSettings.colorRange->low > 0};
  if (!logarithmic) return {toRender(viewSettings.colorMap), 0, std::pow(10, high_), false};
  // Enforce a minimum range, so that equal values get the middle colour instead of showing their
  // rounding errors.
  constexpr double leastDecades = 0.3;
  const double padding = std::max(0.0, leastDecades - (high_ - low_)) / 2;
  return {toRender(viewSettings.colorMap), std::pow(10, low_ - padding),
          std::pow(10, high_ + padding), true};
}

}  // namespace lockstep
