// A wide floor is divided into patches, of four colours in turn. Patches of one
// colour lie too far apart to meet, so threads fill them side by side, a fraction of a layer at a
// time.
#include "sim/scene/solids/deposition.hpp"

#include <algorithm>
#include <array>
#include <complex>

#include "sim/core/cancellation.hpp"
#include "sim/scene/random.hpp"

namespace lockstep {
namespace {

// In diameters of the largest sphere. Two patches' spheres, and those that they feel, stay apart.
constexpr int narrowestPatch = 20;
constexpr int furthestRoll = 6;

// The top of the pile, as a 2D grid of columns that each keep their last few spheres.
class PileTop {
 public:
  static constexpr int cached = 6;

  PileTop(double width, double largestRadius)
      : largestRadius_(largestRadius),
        halfWidth_(width / 2),
        side_(static_cast<int>(halfWidth_ / largestRadius) + 1),
        columns_(static_cast<std::size_t>(side_) * side_) {}

  void add(const Ball& ball) {
    Column& column = columns_[indexOf(ball.y) * side_ + indexOf(ball.x)];
    column.balls.at(column.added++ % cached) = ball;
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

 private:
  struct Column {
    std::array<Ball, cached> balls;
    int added = 0;
  };

  [[nodiscard]] int indexOf(double coordinate) const {
    const double index = (coordinate + halfWidth_) / (2 * largestRadius_);
    return std::clamp(static_cast<int>(index), 0, side_ - 1);
  }

  double largestRadius_;
  double halfWidth_;
  int side_;
  std::vector<Column> columns_;
};

// A square of the floor, on which spheres are dropped. They may roll a little way out of it.
class alignas(64) Patch {
 public:
  Patch(PileTop& top, Vec3d corner, double width, double roll, std::uint64_t seed)
      : top_(top), corner_(corner), width_(width), roll_(roll), random_(seed) {}

  Ball drop(double smallestRadius, double largestRadius) {
    const double radius = random_.uniform(smallestRadius, largestRadius);
    // The lowest of a few places keeps the surface level.
    Vec3d best{0, 0, HUGE_VAL};
    for (int attempt = 0; attempt < 6; ++attempt) {
      const double x = random_.uniform(corner_.x, corner_.x + width_);
      Vec3d at = inside({x, random_.uniform(corner_.y, corner_.y + width_), 0}, radius);
      top_.forEachNear(at, radius, [&](const Ball& other) { liftOnto(other, at, radius); });
      if (at.z < best.z) best = at;
    }
    const Ball ball = extend(rolled(best, radius, random_.angle()), radius);
    top_.add(ball);
    return ball;
  }

 private:
  [[nodiscard]] Vec3d inside(Vec3d at, double radius) const {
    return top_.inside({std::clamp(at.x, corner_.x - roll_, corner_.x + width_ + roll_),
                        std::clamp(at.y, corner_.y - roll_, corner_.y + width_ + roll_), at.z},
                       radius);
  }

  static void liftOnto(const Ball& other, Vec3d& at, double radius) {
    const double reach = radius + other.w;
    const double dx = at.x - other.x;
    const double dy = at.y - other.y;
    const double rise2 = reach * reach - dx * dx - dy * dy;
    // For a miss the second term is negative. A branch would be mispredicted all the time.
    at.z = std::max(at.z, std::min(other.z + std::sqrt(std::abs(rise2)), 1e300 * rise2));
  }

  // Rolls a sphere downhill by a pattern search, whose stride shrinks when a direction fails.
  // Nearly all moves are short, so it keeps a neighbour list of the few spheres that are close.
  Vec3d rolled(Vec3d at, double radius, double firstAngle) {
    const std::complex<double> goldenTurn = std::polar(1.0, 2.399963);
    std::complex<double> direction = std::polar(1.0, firstAngle);
    Vec3d center{};
    double range = 0;
    int closeCount = 0;
    for (double stride = radius / 2; stride > 2e-4 * radius; direction *= goldenTurn) {
      const double slack = range - 1.5 * stride;
      if (slack < 0 || dot(at - center, at - center) > slack * slack || range > 100 * stride) {
        center = at;
        range = std::min(1.5 * stride + radius / 4, 10 * stride);
        closeCount = 0;
        top_.forEachNear(at, radius + range, [&](const Ball& other) {
          const double reach = radius + range + other.w;
          close_[closeCount] = other;
          closeCount += dot(at - other.xyz(), at - other.xyz()) < reach * reach ? 1 : 0;
        });
      }
      Vec3d next = inside(at + stride * Vec3d{direction.real(), direction.imag(), -1}, radius);
      for (int i = 0; i < closeCount; ++i) liftOnto(close_[i], next, radius);
      stride = next.z < at.z ? std::min(1.4 * stride, radius / 2) : 0.9 * stride;
      if (next.z < at.z) at = next;
    }
    return at;
  }

  PileTop& top_;
  Vec3d corner_;
  double width_;
  double roll_;
  Random random_;
  // A search reaches at most three of the largest radii each way, and so into under five columns.
  std::array<Ball, 5 * 5 * PileTop::cached> close_{};
};

}  // namespace

std::vector<Ball> deposit(const Deposit& wanted, std::uint64_t seed, ProgressCallback tell) {
  const double diameter = 2 * wanted.largestRadius;
  const auto fitting = static_cast<int>(wanted.width / diameter / narrowestPatch);
  const int side = fitting > 2 ? fitting : 1;
  const int patchCount = side * side;
  const double patchWidth = wanted.width / side;
  PileTop top(wanted.width, wanted.largestRadius);
  Random seeds(~seed);
  std::vector<Patch> patches;
  patches.reserve(patchCount);
  for (int i = 0; i < patchCount; ++i) {
    const auto edge = [&](int index) { return index * patchWidth - wanted.width / 2; };
    patches.emplace_back(top, Vec3d{edge(i % side), edge(i / side), 0}, patchWidth,
                         furthestRoll * diameter, i == 0 ? seed : seeds.bits());
  }

  // Patch i makes every patchCount-th ball.
  std::vector<Ball> balls(wanted.count);
  constexpr int batch = 64;
  const Cancellation cancellation;
  ProgressReport progress(tell, "the pile's packing");
  for (std::int64_t first = 0; first < wanted.count; first += std::int64_t{batch} * patchCount) {
    cancellation.throwIfWanted();
    progress.reach(static_cast<double>(first) / wanted.count);
    const auto end = std::min<std::int64_t>(first + std::int64_t{batch} * patchCount, wanted.count);
    for (int color = 0; color < 4; ++color) {
#pragma omp parallel for schedule(dynamic) if (side > 1)
      for (int i = 0; i < patchCount; ++i) {
        if (i % side % 2 + i / side % 2 * 2 != color) continue;
        for (std::int64_t ball = first + i; ball < end; ball += patchCount)
          balls[ball] = patches[i].drop(wanted.smallestRadius, wanted.largestRadius);
      }
    }
  }
  return balls;
}

}  // namespace lockstep
