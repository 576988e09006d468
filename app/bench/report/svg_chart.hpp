#pragma once

#include "app/bench/result.hpp"

namespace lockstep::bench {

// Returns inline SVG with a panel for each precision, and for each size if the x axis is not the
// size. Empty if no row has the chart's metrics.
std::string toSvg(const Chart& chart, const std::vector<Result>& results);

std::string escapedForHtml(std::string_view text);

}  // namespace lockstep::bench
