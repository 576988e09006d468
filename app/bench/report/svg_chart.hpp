#pragma once

#include "app/bench/result.hpp"

namespace lockstep::bench {

// A picture for each precision, and for each size if the x axis is not the size. None if no row has
// the chart's metrics. Each stands in a page, or alone as a file.
std::vector<std::string> toSvgs(const Chart& chart, const std::vector<Result>& results);

std::string escapedForHtml(std::string_view text);

}  // namespace lockstep::bench
