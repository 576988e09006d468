#include "sim/scene/shapes/mass_properties.hpp"

#include <fmt/core.h>

#include <Eigen/Eigenvalues>
#include <Eigen/Geometry>
#include <algorithm>

#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

void addOuterProduct(Mat3<double>& sum, double weight, Vec3d v) {
  sum = {sum.x + weight * v.x * v, sum.y + weight * v.y * v, sum.z + weight * v.z * v};
}

void addPoint(VolumeMoments& sum, double volume, Vec3d position) {
  sum.volume += volume;
  sum.first += volume * position;
  addOuterProduct(sum.second, volume, position);
}

void addPart(VolumeMoments& sum, const ConvexPart& part) {
  const Vec3d middle = part.middle();
  if (part.faces.empty()) {
    const Vec3d half = part.vertices.back() - middle;
    const RoundedBox<double> own{{0, 0, length(half)}, part.radius};
    const Vec3d inertia = own.inertia();
    addPoint(sum, own.volume(), middle);
    for (int axis = 0; axis < 3; ++axis)
      addOuterProduct(sum.second, own.volume() * inertia.z / 2, unitVector<double>(axis));
    if (length(half) > 0)
      addOuterProduct(sum.second, own.volume() * (inertia.x - inertia.z), normalized(half));
    return;
  }
  // Over a tetrahedron, the integral of x xᵀ is V/20 (Σ v vᵀ + s sᵀ), where s is its corners' sum.
  for (const std::vector<int>& face : part.faces) {
    for (std::size_t i = 2; i < face.size(); ++i) {
      const Vec3d a = part.vertices[face[0]];
      const Vec3d b = part.vertices[face[i - 1]];
      const Vec3d c = part.vertices[face[i]];
      const double volume = dot(a - middle, cross(b - middle, c - middle)) / 6;
      sum.volume += volume;
      sum.first += (volume / 4) * (a + b + c + middle);
      for (const Vec3d& v : {a, b, c, middle, a + b + c + middle})
        addOuterProduct(sum.second, volume / 20, v);
    }
  }
}

struct Chord {
  double enter = HUGE_VAL;
  double leave = -HUGE_VAL;
};

// A part, prepared for parallel lines to be cast through it.
class LineTarget {
 public:
  explicit LineTarget(const ConvexPart& part) : part_(&part), middle_(part.middle()) {
    for (const Vec3d& v : part.vertices)
      reach_ = std::max(reach_, length(v - middle_) + part.radius);
    for (const std::vector<int>& face : part.faces) {
      const Vec3d normal = part.normalOf(face);
      planes_.push_back(extend(normal, dot(normal, part.vertices[face.front()])));
    }
  }

  [[nodiscard]] Vec3d middle() const { return middle_; }
  [[nodiscard]] double reach() const { return reach_; }
  [[nodiscard]] std::size_t cost() const { return planes_.size() + 4; }

  [[nodiscard]] Chord chordOf(Vec3d start, Vec3d direction) const {
    if (planes_.empty()) return chordOfRound(start, direction);
    Chord chord{-HUGE_VAL, HUGE_VAL};
    for (const Vec4<double>& plane : planes_) {
      const double rate = dot(plane.xyz(), direction);
      const double at = (plane.w - dot(plane.xyz(), start)) / rate;
      if (rate >= 0) chord.leave = std::min(chord.leave, at);
      if (rate < 0) chord.enter = std::max(chord.enter, at);
    }
    return chord;
  }

 private:
  // It is convex, so its chord spans those of its two balls and of the cylinder between them.
  [[nodiscard]] Chord chordOfRound(Vec3d start, Vec3d direction) const {
    Chord chord;
    const auto include = [&](Vec3d offset, Vec3d along, auto counts) {
      const double a = dot(along, along);
      const double b = dot(offset, along);
      const double root = b * b - a * (dot(offset, offset) - part_->radius * part_->radius);
      for (int sign = -1; sign <= 1 && root > 0; sign += 2) {
        const double at = (sign * std::sqrt(root) - b) / a;
        if (counts(at)) chord = {std::min(chord.enter, at), std::max(chord.leave, at)};
      }
    };
    for (const Vec3d& end : part_->vertices)
      include(start - end, direction, [](double) { return true; });
    const Vec3d half = part_->vertices.back() - middle_;
    if (length(half) > 0) {
      const Vec3d axis = normalized(half);
      include(cross(start - middle_, axis), cross(direction, axis), [&](double at) {
        return std::abs(dot(start + at * direction - middle_, axis)) <= length(half);
      });
    }
    return chord;
  }

  const ConvexPart* part_;
  Vec3d middle_;
  double reach_ = 0;
  std::vector<Vec4<double>> planes_;
};

// Removes what `own` shares with the earlier parts. Along each line that is exact, and across the
// lines it is the midpoint rule. They run askew, so that no face of a box makes the integrand jump.
void removeOverlap(VolumeMoments& sum, const LineTarget& own,
                   const std::vector<const LineTarget*>& earlier, int lines) {
  const Vec3d direction = normalized(Vec3d{0.5347, 0.6181, 0.5762});
  const Vec3d first = normalized(cross(direction, Vec3d{0.3, -0.8, 0.2}));
  const Vec3d second = cross(direction, first);
  const double pitch = 2 * own.reach() / lines;
  std::vector<Chord> shared;
  for (int cell = 0; cell < lines * lines; ++cell) {
    const int row = cell / lines;
    const Vec3d start = own.middle() + ((cell % lines + 0.5) * pitch - own.reach()) * first +
                        ((row + 0.5) * pitch - own.reach()) * second;
    const Chord whole = own.chordOf(start, direction);
    if (whole.enter >= whole.leave) continue;
    shared.clear();
    for (const LineTarget* other : earlier) {
      const Chord chord = other->chordOf(start, direction);
      if (chord.enter < chord.leave) shared.push_back(chord);
    }
    std::ranges::sort(shared, {}, &Chord::enter);
    double reached = whole.enter;
    for (const Chord& chord : shared) {
      const double from = std::max(reached, chord.enter);
      const double to = std::min(whole.leave, chord.leave);
      if (from >= to) continue;
      const double volume = -pitch * pitch * (to - from);
      addPoint(sum, volume, start + (from + to) / 2 * direction);
      addOuterProduct(sum.second, volume * (to - from) * (to - from) / 12, direction);
      reached = to;
    }
  }
}

}  // namespace

VolumeMoments momentsOf(const ConvexPart& part) {
  VolumeMoments sum;
  addPart(sum, part);
  return sum;
}

VolumeMoments momentsOf(const std::vector<ConvexPart>& parts) {
  // The smaller of two parts is the one that is sampled.
  std::vector<LineTarget> targets(parts.begin(), parts.end());
  std::ranges::stable_sort(targets, std::greater{}, &LineTarget::reach);
  std::vector<std::vector<const LineTarget*>> earlier(parts.size());
  double costOfLine = 1;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (length(targets[i].middle() - targets[j].middle()) >=
          targets[i].reach() + targets[j].reach())
        continue;
      earlier[i].push_back(&targets[j]);
      costOfLine += static_cast<double>(targets[i].cost() + targets[j].cost());
    }
  }
  constexpr double budget = 2e8;
  const auto lines = static_cast<int>(std::clamp(std::sqrt(budget / costOfLine), 16.0, 400.0));
  VolumeMoments sum;
  for (const ConvexPart& part : parts) addPart(sum, part);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (!earlier[i].empty()) removeOverlap(sum, targets[i], earlier[i], lines);
  }
  return sum;
}

AddedCompound addCompound(Compounds& compounds, std::vector<ConvexPart> parts) {
  if (parts.size() > Compound::mostParts) {
    throw InputError(
        fmt::format("it has {} parts, and the limit is {}", parts.size(), Compound::mostParts));
  }
  const auto transform = [&](Vec3d origin) {
    double reach = 0;
    for (const ConvexPart& part : parts) {
      for (const Vec3d& v : part.vertices)
        reach = std::max(reach, length(v - origin) + part.radius);
    }
    for (ConvexPart& part : parts) {
      for (Vec3d& v : part.vertices) v = (1 / reach) * (v - origin);
      part.radius /= reach;
    }
    return reach;
  };
  // The moments are taken near the parts and at their scale, so that they keep their digits.
  const Vec3d origin = parts.front().middle();
  const double unit = transform(origin);
  const VolumeMoments moments = momentsOf(parts);
  const Vec3d center = moments.centroid();
  Mat3<double> central = moments.second;
  addOuterProduct(central, -moments.volume, center);
  const double reach = transform(center);

  Eigen::Matrix3d matrix;
  matrix << central.x.x, central.x.y, central.x.z, central.y.x, central.y.y, central.y.z,
      central.z.x, central.z.y, central.z.z;
  const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver(matrix);
  Eigen::Matrix3d axes = solver.eigenvectors();
  if (axes.determinant() < 0) axes.col(0) *= -1;
  const Eigen::Quaterniond principal(axes);
  // A box has the second moment h²/3 along each axis.
  const Eigen::Vector3d half = (3 / moments.volume * solver.eigenvalues()).cwiseSqrt();

  double thinnest = HUGE_VAL;
  for (const ConvexPart& part : parts)
    thinnest = std::min(thinnest, -part.clearance(momentsOf(part).centroid()));
  const double outer = unit * reach;
  const Shape<double> shape{{unit * Vec3d{half.x(), half.y(), half.z()}, 0},
                            thinnest * outer,
                            outer,
                            moments.volume / (reach * reach * reach),
                            static_cast<int>(compounds.size())};
  if (!std::isnormal(shape.volume()) || !std::isnormal(shape.inner) || !(shape.halfExtents.x > 0))
    throw InputError(outOfRange);
  compounds.push_back(std::make_shared<const Compound>(
      Compound{std::move(parts), {principal.x(), principal.y(), principal.z(), principal.w()}}));
  return {shape, origin + unit * center};
}

}  // namespace lockstep
