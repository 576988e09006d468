#include "sim/step/single_precision.hpp"

#include <array>

#include "sim/core/softening.hpp"
#include "sim/step/frame_change.hpp"

namespace lockstep {

// Each body falls into a cube that is a few thousand roundings wide, where it is. A cube that is
// wider than the softening and holds a crowd is structure that rounding would stir.
bool floatsResolve(const World& world, const Settings& settings) {
  constexpr int bitsToCube = 11;
  constexpr double softeningsInCube = 8;
  constexpr std::size_t crowd = 8;
  const RestFrame frame = restFrameOf(world);
  const double horizon = 1000 * std::abs(settings.dt);

  std::vector<std::array<double, 4>> cubes;
  for (const Body& body : world.bodies) {
    const Vec3d place = body.position - frame.origin();
    const double reach = length(place) + horizon * length(body.velocity - frame.velocity);
    if (!std::isnormal(reach)) continue;
    const double side = std::ldexp(1.0, std::ilogb(reach) - bitsToCube + 1);
    if (side <= softeningsInCube * softeningOf(body, settings)) continue;
    cubes.push_back(
        {side, std::floor(place.x / side), std::floor(place.y / side), std::floor(place.z / side)});
  }
  std::ranges::sort(cubes);
  for (std::size_t last = crowd - 1; last < cubes.size(); ++last) {
    if (cubes[last] == cubes[last + 1 - crowd]) return false;
  }
  return true;
}

}  // namespace lockstep
