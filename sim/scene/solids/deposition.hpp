// Packs spheres by sequential deposition: each is dropped and rolls into a hollow. That gives a
// random packing with no overlap, in which every sphere already rests on something.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/core/progress_report.hpp"
#include "sim/device/vector.hpp"

namespace lockstep {

using Ball = Vec4<double>;  // a centre and a radius

struct Deposit {
  int count;
  double smallestRadius;
  double largestRadius;
  double width;  // of the square floor, which is centred on the origin
};

// The result does not depend on the number of threads. Throws Cancelled if that is wanted.
std::vector<Ball> deposit(const Deposit& wanted, std::uint64_t seed, ProgressCallback tell);

}  // namespace lockstep
