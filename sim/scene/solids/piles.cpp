// Packs spheres by sequential deposition: each is dropped and rolls into a hollow. That gives a
// random packing with no overlap, in which every sphere already rests on something.
#include "sim/scene/solids/piles.hpp"

#include <algorithm>
#include <array>
#include <complex>
#include <tuple>

#include "sim/scene/random.hpp"

namespace lockstep {
namespace {

using Ball = Vec4<double>;  // a centre and a radius

// The top of the pile, as a 2D grid of columns that each keep their last few spheres.
class PileTop {
 public:
  PileTop(double width, double largestRadius)
      : largestRadius_(largestRadius),
        halfWidth_(width / 2),
        side_(static_cast<int>(halfWidth_ / largestRadius) + 1),
        columns_(static_cast<std::size_t>(side_) * side_) {}

  Vec3d drop(double radius, Random& random) {
    // The lowest of a few places keeps the surface level.
    Vec3d best{0, 0, HUGE_VAL};
    for (int attempt = 0; attempt < 6; ++attempt) {
      const double x = random.uniform(-halfWidth_, halfWidth_);
      Vec3d at = inside({x, random.uniform(-halfWidth_, halfWidth_), 0}, radius);
      forEachNear(at, radius, [&](const Ball& other) { liftOnto(other, at, radius); });
      if (at.z < best.z) best = at;
    }
    best = rolled(best, radius, random.angle());
    Column& column = columns_[indexOf(best.y) * side_ + indexOf(best.x)];
    column.balls.at(column.added++ % cached) = extend(best, radius);
    return best;
  }

 private:
  static constexpr int cached = 6;
  struct Column {
    std::array<Ball, cached> balls;
    int added = 0;
  };

  [[nodiscard]] int indexOf(double coordinate) const {
    const double index = (coordinate + halfWidth_) / (2 * largestRadius_);
    return std::clamp(static_cast<int>(index), 0, side_ - 1);
  }

  [[nodiscard]] Vec3d inside(Vec3d at, double radius) const {
    const double limit = halfWidth_ - radius;
    return {std::clamp(at.x, -limit, limit), std::clamp(at.y, -limit, limit),
            std::max(at.z, radius)};
  }

  // Visits every stored sphere within `range` of the vertical through `at`, and some others.
  template <class Visit>
  void forEachNear(Vec3d at, double range, Visit visit) const {
    range += largestRadius_;
    for (int y = indexOf(at.y - range), lastY = indexOf(at.y + range); y <= lastY; ++y) {
      for (int x = indexOf(at.x - range), lastX = indexOf(at.x + range); x <= lastX; ++x) {
        const Column& column = columns_[y * side_ + x];
        for (int i = 0; i < std::min(column.added, cached); ++i) visit(column.balls[i]);
      }
    }
  }

  static void liftOnto(const Ball& other, Vec3d& at, double radius) {
    const double reach = radius + other.w;
    const double dx = at.x - other.x;
    const double dy = at.y - other.y;
    const double rise2 = reach * reach - dx * dx - dy * dy;
    at.z = std::max(at.z, rise2 > 0 ? other.z + std::sqrt(std::abs(rise2)) : 0);
  }

  // Rolls a sphere downhill by a pattern search, whose stride shrinks when a direction fails.
  // Nearly all moves are short, so it keeps a neighbour list of the few spheres that are close.
  Vec3d rolled(Vec3d at, double radius, double firstAngle) {
    const std::complex<double> goldenTurn = std::polar(1.0, 2.399963);
    std::complex<double> direction = std::polar(1.0, firstAngle);
    Vec3d center{};
    double range = 0;
    for (double stride = radius / 2; stride > 2e-4 * radius; direction *= goldenTurn) {
      const double slack = range - 1.5 * stride;
      if (slack < 0 || dot(at - center, at - center) > slack * slack || range > 100 * stride) {
        center = at;
        range = std::min(1.5 * stride + radius / 4, 10 * stride);
        close_.clear();
        forEachNear(at, radius + range, [&](const Ball& other) {
          const double reach = radius + range + other.w;
          if (dot(at - other.xyz(), at - other.xyz()) < reach * reach) close_.push_back(other);
        });
      }
      Vec3d next = inside(at + stride * Vec3d{direction.real(), direction.imag(), -1}, radius);
      for (const Ball& other : close_) liftOnto(other, next, radius);
      stride = next.z < at.z ? std::min(1.4 * stride, radius / 2) : 0.9 * stride;
      if (next.z < at.z) at = next;
    }
    return at;
  }

  double largestRadius_;
  double halfWidth_;
  int side_;
  std::vector<Column> columns_;
  std::vector<Ball> close_;
};

double widthOf(const PileRecipe& recipe) {
  constexpr double solidFraction = 0.58;
  const double low = recipe.smallestRadius;
  const double high = recipe.largestRadius;
  const double meanVolume = std::numbers::pi / 3 * (low + high) * (low * low + high * high);
  const double volume = recipe.count * meanVolume / solidFraction;
  return std::max({std::cbrt(volume / recipe.aspect),
                   std::sqrt(volume / (recipe.deepest * (low + high))), 4 * high});
}

}  // namespace

void addPile(World& world, const PileRecipe& recipe, std::uint64_t seed) {
  const double width = widthOf(recipe);
  Random random(seed);
  PileTop top(width, recipe.largestRadius);
  std::vector<Ball> balls(recipe.count);
  for (Ball& ball : balls) {
    const double radius = random.uniform(recipe.smallestRadius, recipe.largestRadius);
    ball = extend(top.drop(radius, random), radius);
  }
  // Sorted spatially, so that neighbours are close in memory during the simulation.
  const auto placeOf = [cell = 2 * recipe.largestRadius](const Ball& ball) {
    const auto along = [&](double coordinate) { return static_cast<int>(coordinate / cell + 1e6); };
    return std::tuple(along(ball.z) / 8, along(ball.y) / 8, along(ball.x));
  };
  std::stable_sort(balls.begin(), balls.end(),
                   [&](const Ball& a, const Ball& b) { return placeOf(a) < placeOf(b); });
  for (const Ball& ball : balls) {
    const auto shape = Shape<double>::sphere(ball.w);
    // Drawn one by one, since compilers evaluate a call's arguments in different orders.
    const double scalarPart = random.normal();
    world.add({.mass = recipe.density * shape.volume(), .position = ball.xyz()},
              {.shape = shape,
               .orientation = normalized(extend(random.normalVector(), scalarPart)),
               .material = recipe.material});
  }

  world.walls.push_back({.material = recipe.wallMaterial, .name = "floor"});
  for (const auto& [inward, name] : {std::pair{Vec3d{1, 0, 0}, "left"},
                                     {Vec3d{-1, 0, 0}, "right"},
                                     {Vec3d{0, 1, 0}, "front"},
                                     {Vec3d{0, -1, 0}, "back"}}) {
    world.walls.push_back({.point = (-recipe.binWidth * width / 2) * inward,
                           .axis = inward,
                           .material = recipe.wallMaterial,
                           .name = name});
  }
}

}  // namespace lockstep
