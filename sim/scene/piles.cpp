// Packs spheres by dropping them one at a time and letting each roll into a hollow. That gives a
// random packing with no overlap, in which every sphere already rests on something.
#include <algorithm>

#include "sim/scene/generators.hpp"
#include "sim/scene/random.hpp"

namespace lockstep {
namespace {

constexpr double smallestRadius = 0.04;
constexpr double largestRadius = 0.06;
constexpr double density = 2500;  // glass
// Of a mean sphere, in a packing of solid fraction 0.58.
constexpr double volumePerSphere = 9.4e-4;

// The top of the pile, as a map of columns that remember their last few spheres.
class Surface {
 public:
  explicit Surface(double width)
      : halfWidth_(width / 2),
        side_(static_cast<int>(width / columnWidth) + 3),
        columns_(static_cast<std::size_t>(side_) * side_) {}

  // Where a sphere dropped at (x, y) first touches.
  [[nodiscard]] Vec3d landing(double x, double y, double radius) const {
    const double limit = halfWidth_ - radius;
    Vec3d at{std::clamp(x, -limit, limit), std::clamp(y, -limit, limit), radius};
    for (int around = 0; around < 9; ++around) {
      for (const Vec4<double>& other :
           columns_[columnAt(at) + (around / 3 - 1) * side_ + around % 3 - 1]) {
        const double reach = radius + other.w;
        const double dx = at.x - other.x;
        const double dy = at.y - other.y;
        const double rise2 = reach * reach - dx * dx - dy * dy;
        if (rise2 > 0 && other.z + reach > at.z) at.z = std::max(at.z, other.z + std::sqrt(rise2));
      }
    }
    return at;
  }

  Vec3d drop(double radius, Random& random) {
    // The lowest of a few places keeps the surface level.
    Vec3d best{0, 0, HUGE_VAL};
    for (int attempt = 0; attempt < 6; ++attempt) {
      const double x = random.uniform(-halfWidth_, halfWidth_);
      const Vec3d at = landing(x, random.uniform(-halfWidth_, halfWidth_), radius);
      if (at.z < best.z) best = at;
    }
    // Then it rolls: a random descent whose stride shrinks as it fails.
    for (double stride = radius; stride > 2e-4 * radius;) {
      const double angle = random.angle();
      const Vec3d at =
          landing(best.x + stride * std::cos(angle), best.y + stride * std::sin(angle), radius);
      stride *= at.z < best.z ? 1.4 : 0.9;
      if (at.z < best.z) best = at;
    }
    std::vector<Vec4<double>>& column = columns_[columnAt(best)];
    if (column.size() == remembered) column.erase(column.begin());
    column.push_back(extend(best, radius));
    return best;
  }

 private:
  static constexpr double columnWidth = 2 * largestRadius;
  static constexpr std::size_t remembered = 6;

  [[nodiscard]] int columnAt(Vec3d at) const {
    const auto index = [&](double v) {
      return 1 + static_cast<int>((v + halfWidth_) / columnWidth);
    };
    return index(at.y) * side_ + index(at.x);
  }

  double halfWidth_;
  int side_;
  std::vector<std::vector<Vec4<double>>> columns_;
};

World packColumn(int bodies, std::uint64_t seed, double width) {
  Random random(seed);
  Surface surface(width);
  World world;
  world.field = {0, 0, -9.81};
  while (world.count() < bodies) {
    const double radius = random.uniform(smallestRadius, largestRadius);
    const double mass = density * 4 / 3 * std::numbers::pi * std::pow(radius, 3);
    world.add({.mass = mass, .position = surface.drop(radius, random)},
              {.radius = radius,
               .orientation = normalized(extend(random.normalVector(), random.normal()))});
  }
  return world;
}

void addBin(World& world, double width) {
  world.planes.push_back({{0, 0, 0}, {0, 0, 1}});
  for (const Vec3d inward : {Vec3d{1, 0, 0}, Vec3d{-1, 0, 0}, Vec3d{0, 1, 0}, Vec3d{0, -1, 0}}) {
    world.planes.push_back({(-width / 2) * inward, inward});
  }
}

// For a column `aspect` times as tall as it is wide, but at most about 40 spheres deep.
double columnWidthFor(int bodies, double aspect) {
  constexpr double deepest = 3.6;
  const double volume = bodies * volumePerSphere;
  return std::max({std::cbrt(volume / aspect), std::sqrt(volume / deepest), 4 * largestRadius});
}

}  // namespace

World makePile(int bodies, std::uint64_t seed) {
  const double width = columnWidthFor(bodies, 0.6);
  World world = packColumn(bodies, seed, width);
  addBin(world, width);
  return world;
}

World makeAvalanche(int bodies, std::uint64_t seed) {
  const double width = columnWidthFor(bodies, 2.5);
  World world = packColumn(bodies, seed, width);
  addBin(world, 3.2 * width);
  return world;
}

}  // namespace lockstep
