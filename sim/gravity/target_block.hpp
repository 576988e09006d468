// The CPU's general direct sum, for any list of sources and any softening: targets fill the SIMD
// lanes, and each source is broadcast to them.
#pragma once

#include <array>
#include <vector>

#include "sim/device/force_problem.hpp"

namespace lockstep {

template <class Real>
struct SourceSpan {
  const Vec4<Real>* bodies;
  const Real* softenings2;  // null if no source's ε² is larger than the targets'
  int count;

  [[nodiscard]] SourceSpan part(int first, int end) const {
    return {bodies + first, softenings2 != nullptr ? softenings2 + first : nullptr, end - first};
  }
};

// A contiguous copy of the bodies that have mass.
template <class Real>
class PackedSources {
 public:
  explicit PackedSources(const ForceProblem<Real>& problem) : bodies_(problem.sourceCount()) {
    for (int source = 0; source < problem.sourceCount(); ++source) {
      const int body = problem.bodyOfSource(source);
      bodies_[source] = problem.bodies[body];
      if (problem.softenings2 != nullptr) softenings2_.push_back(problem.softenings2[body]);
    }
  }

  [[nodiscard]] SourceSpan<Real> span() const {
    return {bodies_.data(), softenings2_.empty() ? nullptr : softenings2_.data(),
            static_cast<int>(bodies_.size())};
  }

 private:
  std::vector<Vec4<Real>> bodies_;
  std::vector<Real> softenings2_;
};

template <class Real>
struct TargetBlock {
  static constexpr int capacity = 64;
  using Column = std::array<Real, capacity>;

  alignas(64) Column x, y, z, softening2;
  Column accelerationX{}, accelerationY{}, accelerationZ{}, potential{};  // sums, without G
  int count;

  // The last target fills the spare lanes.
  TargetBlock(SourceSpan<Real> targets, Real commonSoftening2) : count(targets.count) {
    for (int lane = 0; lane < capacity; ++lane) {
      const int target = std::min(lane, count - 1);
      x[lane] = targets.bodies[target].x;
      y[lane] = targets.bodies[target].y;
      z[lane] = targets.bodies[target].z;
      softening2[lane] =
          targets.softenings2 != nullptr ? targets.softenings2[target] : commonSoftening2;
    }
  }

  [[nodiscard]] Vec3<Real> acceleration(int lane) const {
    return {accelerationX[lane], accelerationY[lane], accelerationZ[lane]};
  }

  // Adds the targets' potentials on each other. addPotentials would include each body's
  // self-energy.
  void addOwnPotentials(const Vec4<Real>* targets, SofteningLaw law, Real share) {
    withLaw(law, [&](auto constant) {
      for (int i = 0; i < count; ++i) {
        for (int j = 0; j < i; ++j) {
          const Real pair =
              share * pairPotential<constant()>(targets[j].xyz() - targets[i].xyz(),
                                                std::max(softening2[i], softening2[j]));
          potential[i] += targets[j].w * pair;
          potential[j] += targets[i].w * pair;
        }
      }
    });
  }
};

template <class Real>
void addAccelerations(TargetBlock<Real>& targets, SourceSpan<Real> sources, SofteningLaw law);
template <class Real>
void addPotentials(TargetBlock<Real>& targets, SourceSpan<Real> sources, SofteningLaw law);

}  // namespace lockstep
