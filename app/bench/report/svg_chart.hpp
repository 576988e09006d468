#pragma once

#include "app/bench/result.hpp"

namespace lockstep::bench {

// Inline SVG: a panel for each precision, and for each size if the lines run over something else.
// Empty if no row has the figures.
std::string toSvg(const Chart& chart, const std::vector<Result>& results);

std::string escapedForHtml(std::string_view text);

}  // namespace lockstep::bench
