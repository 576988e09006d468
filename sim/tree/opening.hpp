// The opening criterion (multipole acceptance criterion): whether a cell is far enough from a group
// for its expansion to be used.
//
// An expansion of order p has an error of about (ρ/R)^p times the cell's acceleration, where ρ is
// the sum of the two radii and R the distance. The criterion is relative: that error may be a fixed
// fraction of the group's *total* acceleration. So the many light cells nearby get wider opening
// angles than the few heavy ones that dominate the force.
#pragma once

#include "sim/tree/cells.hpp"

namespace lockstep::tree {

// Estimates a group's acceleration by a traversal with wide opening angles and monopoles alone. It
// does not use the last step's acceleration, so forces depend on the positions alone, and a run
// that is reversed or restored takes the same path.
template <class Real>
LOCKSTEP_HD Real estimateAcceleration(const Tree<Real>& tree, const Group<Real>& group) {
  const Real blur2 = group.radius * group.radius + group.mostSoftening2;
  Vec3<Real> acceleration{};
  Real sizes = 0;
  int stack[deepestLevel + 2];
  int top = 0;
  stack[top++] = 0;
  while (top > 0) {
    const Cell<Real> cell = tree.cells[stack[--top]];
    if (cell.center.w == 0) continue;
    const Vec3<Real> d = cell.center.xyz() - group.center;
    const Real r2 = dot(d, d) + blur2;
    if (cell.children != 0 && r2 < cell.radius * cell.radius) {
      stack[top++] = cell.children;
      stack[top++] = cell.children + 1;
      continue;
    }
    const Real inverse = inverseRoot(r2);
    const Real size = cell.center.w * inverse * inverse;
    acceleration = addScaled(acceleration, size * inverse, d);
    sizes += size;
  }
  // The second term keeps the tolerance above zero where the accelerations cancel.
  return length(acceleration) + Real(0.1) * sizes;
}

template <class Real>
LOCKSTEP_HD Group<Real> groupOf(const Tree<Real>& tree, int first, int end) {
  const Bounds<Real> bounds = boundsOf(tree, first, end);
  Group<Real> group{bounds.middle(),
                    radiusOf(tree, first, end, bounds.middle()),
                    bounds.low.w,
                    bounds.high.w,
                    0,
                    first,
                    end - first};
  group.acceleration = estimateAcceleration(tree, group);
  return group;
}

enum class OpeningDecision {
  expand,  // accept it, and add its field to the group's local expansion
  sum,     // sum its bodies directly
  open,
  point,  // treat it as a single point mass
  skip    // it has no mass, or is part of the group
};

// The range of ε² over the pairs between a group and a cell.
template <class Real>
struct Softenings2 {
  Real least;
  Real most;
};

template <class Real>
LOCKSTEP_HD Softenings2<Real> softenings2Between(const Tree<Real>& tree, const Group<Real>& group,
                                                 int index) {
  if (tree.softenings2 == nullptr) return {group.leastSoftening2, group.mostSoftening2};
  return {greater(group.leastSoftening2, tree.bounds[index].low.w),
          greater(group.mostSoftening2, tree.bounds[index].high.w)};
}

// The ε² for a cell's expansion. It is zero for the spline, which is Newtonian beyond its support.
template <class Real>
LOCKSTEP_HD Real farSoftening2(const Tree<Real>& tree, const Group<Real>& group, int index) {
  const auto [least, most] = softenings2Between(tree, group, index);
  return tree.problem.law == SofteningLaw::plummer ? (least + most) / 2 : 0;
}

// The constants were fitted for the least work at a given error, on cubes, clusters and galaxies.
template <class Real>
struct OpeningCriterion {
  Real widest2;    // the largest (ρ/R)², however light the cell
  Real tolerance;  // the largest error of a cell, over the total acceleration
  Real leafTolerance;

  // The tolerance falls with log N, because each level of the tree adds errors of its own. Among
  // millions of bodies the leaves add little of the whole error, and they are the dearest to
  // refuse.
  OpeningCriterion(double theta, int bodies)
      : widest2(static_cast<Real>(std::pow(std::min(1.5 * theta, 0.9), 2))),
        tolerance(static_cast<Real>(0.01 * std::pow(theta, order) / std::log(bodies + 1e5))),
        leafTolerance(tolerance *
                      static_cast<Real>(std::clamp(std::cbrt(bodies / 1e6), 1.0, 2.5))) {}

  [[nodiscard]] LOCKSTEP_HD OpeningDecision judge(const Tree<Real>& tree, const Group<Real>& group,
                                                  const Cell<Real>& cell, int index) const {
    const Softenings2<Real> softenings = softenings2Between(tree, group, index);
    const OpeningDecision first = firstVerdict(tree.problem.law, group, cell, softenings);
    if (first != OpeningDecision::point || admitsPoint(tree, group, cell, softenings)) return first;
    return cell.children == 0 ? OpeningDecision::sum : OpeningDecision::open;
  }

  // Branch-free, so that a CPU can test a vector of cells. `point` is provisional, and needs a
  // second test. Without that verdict, a wide group of outlying bodies would sum a whole cluster
  // directly.
  [[nodiscard]] LOCKSTEP_INLINED LOCKSTEP_HD OpeningDecision
  firstVerdict(SofteningLaw law, const Group<Real>& group, const Cell<Real>& cell,
               Softenings2<Real> softenings) const {
    const bool overlap = lesser(group.first + group.count, cell.first + cell.count) >
                         greater(group.first, cell.first);
    OpeningDecision verdict = cell.children == 0 ? OpeningDecision::sum : OpeningDecision::open;
    verdict = cell.radius < Real(0.3) * group.radius ? OpeningDecision::point : verdict;
    verdict = admitsExpansion(law, group, cell, softenings) ? OpeningDecision::expand : verdict;
    const OpeningDecision ofOwn =
        cell.count <= group.count ? OpeningDecision::skip : OpeningDecision::open;
    verdict = overlap ? ofOwn : verdict;
    return cell.center.w == 0 ? OpeningDecision::skip : verdict;
  }

  // The second test of a `point` verdict, for the CPU, which finds the nearest target with SIMD.
  [[nodiscard]] bool admitsPointAt(Real nearest2, const Tree<Real>& tree, const Group<Real>& group,
                                   int index) const {
    const Cell<Real>& cell = tree.cells[index];
    const Sight sight(tree.problem.law, softenings2Between(tree, group, index), nearest2,
                      cell.radius);
    return admits(group, sight, 2 * sight.angle2, cell.center.w, tolerance);
  }

 private:
  LOCKSTEP_INLINED LOCKSTEP_HD bool admitsExpansion(SofteningLaw law, const Group<Real>& group,
                                                    const Cell<Real>& cell,
                                                    Softenings2<Real> softenings) const {
    const Vec3<Real> d = cell.center.xyz() - group.center;
    const Sight sight(law, softenings, dot(d, d), cell.radius + group.radius);
    // The cell's radius counts for less: the errors of its bodies partly cancel, but a target's
    // error is not averaged.
    const Real radii = Real(0.7) * cell.radius + group.radius;
    const Real angle2 = radii * radii * sight.inverse2;
    // The targets' error adds up coherently over neighbouring cells, so a small cell's mass is
    // scaled up to the group's volume.
    const Real smaller = greater(Real{1}, Real(0.75) * group.radius * reciprocal(cell.radius));
    return admits(group, sight, angle2 * angle2, smaller * smaller * smaller * cell.center.w,
                  cell.children == 0 ? leafTolerance : tolerance);
  }

  LOCKSTEP_HD bool admitsPoint(const Tree<Real>& tree, const Group<Real>& group,
                               const Cell<Real>& cell, Softenings2<Real> softenings) const {
    Real nearest2 = std::numeric_limits<Real>::max();
    for (int place = group.first; place < group.first + group.count; ++place) {
      const Vec3<Real> d = tree.bodies[place].xyz() - cell.center.xyz();
      nearest2 = lesser(nearest2, dot(d, d));
    }
    const Sight sight(tree.problem.law, softenings, nearest2, cell.radius);
    return admits(group, sight, 2 * sight.angle2, cell.center.w, tolerance);
  }

  // A cell's inverse distance and opening angle, both squared, allowing for the softening.
  struct Sight {
    Real inverse2;
    Real angle2;              // above 1 if a pair may be within the spline's reach
    Real softeningError = 0;  // from using one ε for all pairs

    LOCKSTEP_HD Sight(SofteningLaw law, Softenings2<Real> softenings, Real r2, Real radii) {
      const bool plummer = law == SofteningLaw::plummer;
      inverse2 = reciprocal(plummer ? r2 + softenings.least : r2);
      angle2 = radii * radii * inverse2;
      if (plummer) {
        softeningError = 10 * (softenings.most - softenings.least) * inverse2;
      } else {
        const Real reach2 = splineSupport2(softenings.most);
        const Real clear = radii + reach2 * inverseRoot(reach2);
        angle2 = clear * clear < r2 ? angle2 : 2;
      }
    }
  };

  // Rejects the cell if any value is NaN.
  LOCKSTEP_HD bool admits(const Group<Real>& group, const Sight& sight, Real seriesError, Real mass,
                          Real allowed) const {
    const Real error =
        (seriesError + sight.softeningError) * lesser(group.acceleration, mass * sight.inverse2);
    return static_cast<int>(sight.angle2 < widest2) &
           static_cast<int>(error < allowed * group.acceleration);
  }
};

}  // namespace lockstep::tree
