#pragma once

#include "sim/core/reports.hpp"

namespace lockstep {

// The best of a few short trials each.
RooflineLimits measureCpuRoofline(int threads);

}  // namespace lockstep
