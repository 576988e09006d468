// Where the mass is densest. Unlike the centre of mass, it does not follow escapers.
#pragma once

#include <span>
#include <vector>

#include "sim/device/vector.hpp"

namespace lockstep {

// Some thousands of bodies that stand for all, drawn by mass.
struct MassSample {
  std::vector<int> bodies;
  std::vector<double> shares;  // of the whole mass
};

MassSample sampleByMass(std::span<const double> masses);

// `places` are those of the sample's bodies.
Vec3d densityCenter(std::span<const Vec3d> places, std::span<const double> shares);

}  // namespace lockstep
