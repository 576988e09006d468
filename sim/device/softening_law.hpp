#pragma once

namespace lockstep {

// pair_law.hpp gives their formulas.
enum class SofteningLaw { plummer, spline };

// The spline is Newtonian beyond this many softening lengths.
inline constexpr double splineSupport = 2.8;

}  // namespace lockstep
