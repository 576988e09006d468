// Cartesian multipole and local (Taylor) expansions of gravity between two groups of bodies, as in
// the fast multipole method. Sources lie at c + e and targets at z + u. With d = z − c, g(d) =
// (|d|² + ε²)^(-1/2), and multi-indices α and β,
//
//   Σ m g(d + u − e) = Σ_α L_α u^α/α!
//   L_α = Σ_β (−1)^|β| M_β ∂^(α+β) g(d)
//   M_β = Σ m e^β/β!
//
// up to |α| + |β| = 4. The dipole is zero, since c is the centre of mass, and |β| = 4 would add to
// the potential alone. The terms are not made traceless, because Plummer's g is not harmonic.
//
// Moments are stored divided by mass × radius^|β|, and local terms multiplied by the targets'
// radius^(|α|−1). Every power is then of a ratio below 1, so a float neither overflows nor
// underflows at any scale.
#pragma once

#include <utility>

#include "sim/device/inverse_root.hpp"
#include "sim/device/vector.hpp"

namespace lockstep::tree {

inline constexpr int order = 4;

// Terms are numbered by rising degree: 1, x, y, z, xx, xy, xz, yy, ...
constexpr int termsBelow(int degree) { return degree * (degree + 1) * (degree + 2) / 6; }

struct Powers {
  int x, y, z;

  static constexpr Powers of(int term) {
    int degree = 0;
    while (termsBelow(degree + 1) <= term) ++degree;
    int rest = term - termsBelow(degree);
    int yz = 0;
    while (rest > yz) rest -= ++yz;
    return {degree - yz, yz - rest, rest};
  }
  static constexpr Powers along(int axis, int power) {
    return {axis == 0 ? power : 0, axis == 1 ? power : 0, axis == 2 ? power : 0};
  }

  [[nodiscard]] constexpr int degree() const { return x + y + z; }
  [[nodiscard]] constexpr int term() const {
    return termsBelow(degree()) + (y + z) * (y + z + 1) / 2 + z;
  }
  // The first axis whose power is not zero, and that power.
  [[nodiscard]] constexpr int axis() const { return x > 0 ? 0 : y > 0 ? 1 : 2; }
  [[nodiscard]] constexpr int power() const { return x > 0 ? x : y > 0 ? y : z; }

  constexpr Powers operator+(Powers b) const { return {x + b.x, y + b.y, z + b.z}; }
  constexpr Powers operator-(Powers b) const { return {x - b.x, y - b.y, z - b.z}; }
};

// Forces inlining, because the compiler vectorises a loop only if no call is left in it.
#ifdef __CUDACC__
#define LOCKSTEP_INLINED
#else
#define LOCKSTEP_INLINED __attribute__((always_inline))
#endif

template <int first, class Task, int... i>
LOCKSTEP_INLINED LOCKSTEP_HD void callEach(Task task, std::integer_sequence<int, i...> /*steps*/) {
  (task.template operator()<first + i>(), ...);
}

// A loop unrolled at compile time: calls task.operator()<i>() for each i from `first` up to `end`.
// Every array index is then a constant, so the arrays can live in registers.
template <int first, int end, class Task>
LOCKSTEP_INLINED LOCKSTEP_HD void unrolled(Task task) {
  if constexpr (first < end) callEach<first>(task, std::make_integer_sequence<int, end - first>());
}

inline constexpr int firstMoment = termsBelow(2);
inline constexpr int endOfMoments = termsBelow(order);
inline constexpr int localTerms = termsBelow(order + 1);

// The quadrupole and the octupole.
template <class Real>
struct alignas(16) Moments {
  Real terms[endOfMoments - firstMoment];
};

template <class Real>
struct LocalExpansion {
  Real terms[localTerms];
};

// v^α / α! for the first `count` terms.
template <int count, class Real>
struct Monomials {
  Real terms[count];

  LOCKSTEP_INLINED LOCKSTEP_HD explicit Monomials(Vec3<Real> v) {
    const Real along[3]{v.x, v.y, v.z};
    terms[0] = 1;
    unrolled<1, count>([&]<int i>() LOCKSTEP_INLINED {
      constexpr int axis = Powers::of(i).axis();
      constexpr int lower = (Powers::of(i) - Powers::along(axis, 1)).term();
      constexpr Real share = Real{1} / Powers::of(i).power();
      terms[i] = terms[lower] * (share * along[axis]);
    });
  }
};

// P2M: adds a body that has the fraction `weight` of the cell's mass, at `offset` radii from its
// centre.
template <class Real>
LOCKSTEP_HD void addBody(Moments<Real>& moments, Real weight, Vec3<Real> offset) {
  const Monomials<endOfMoments, Real> powers(offset);
  unrolled<firstMoment, endOfMoments>([&]<int i>() LOCKSTEP_INLINED {
    Real& term = moments.terms[i - firstMoment];
    term = multiplyAdd(weight, powers.terms[i], term);
  });
}

// M2M: the same for a child cell, whose radius is `size` times the cell's.
template <class Real>
LOCKSTEP_HD void addChild(Moments<Real>& moments, Real weight, Vec3<Real> offset, Real size,
                          const Moments<Real>& child) {
  addBody(moments, weight, offset);
  const Monomials<firstMoment, Real> powers(offset);
  unrolled<firstMoment, endOfMoments>([&]<int j>() LOCKSTEP_INLINED {
    constexpr bool octupole = Powers::of(j).degree() == 3;
    const Real own = weight * size * size * (octupole ? size : 1) * child.terms[j - firstMoment];
    unrolled<0, octupole ? 1 : firstMoment>([&]<int k>() LOCKSTEP_INLINED {
      constexpr int i = (Powers::of(j) + Powers::of(k)).term() - firstMoment;
      moments.terms[i] = multiplyAdd(own, powers.terms[k], moments.terms[i]);
    });
  });
}

// R^(|α|+1) ∂^α g at n = d / R, where R = 1/g. Each round of this recurrence (McMurchie and
// Davidson's) gains a degree, and can work in place from the highest term down.
template <class Real>
LOCKSTEP_INLINED LOCKSTEP_HD LocalExpansion<Real> derivativesAt(Vec3<Real> n) {
  const Real along[3]{n.x, n.y, n.z};
  LocalExpansion<Real> t{};
  unrolled<0, order + 1>([&]<int round>() LOCKSTEP_INLINED {
    unrolled<1, termsBelow(round + 1)>([&]<int fromTop>() LOCKSTEP_INLINED {
      constexpr Powers p = Powers::of(termsBelow(round + 1) - fromTop);
      constexpr int term = p.term();
      constexpr int axis = p.axis();
      constexpr int once = (p - Powers::along(axis, 1)).term();
      if constexpr (p.power() == 1) {
        t.terms[term] = along[axis] * t.terms[once];
      } else {
        constexpr int twice = (p - Powers::along(axis, 2)).term();
        constexpr Real factor = p.power() - 1;
        t.terms[term] = multiplyAdd(along[axis], t.terms[once], factor * t.terms[twice]);
      }
    });
    constexpr Real radial[order + 1]{1, -1, 3, -15, 105};
    constexpr Real first = radial[order - round];
    t.terms[0] = first;
  });
  return t;
}

// A source cell, with d from its centre of mass to the targets' centre.
template <class Real>
struct FarCell {
  Vec3<Real> d;
  Real mass;
  Real radius;
  Real softening2;
};

// M2L: adds a cell's field to the local expansion for targets within `size` of their centre.
template <class Real>
LOCKSTEP_INLINED LOCKSTEP_HD void addField(LocalExpansion<Real>& local, Real size,
                                           const FarCell<Real>& cell, const Moments<Real>& ofCell) {
  const Real inverse = inverseRoot(dot(cell.d, cell.d) + cell.softening2);
  const LocalExpansion<Real> t = derivativesAt(inverse * cell.d);

  const Real ratio = cell.radius * inverse;
  Moments<Real> moments;
  unrolled<firstMoment, endOfMoments>([&]<int j>() LOCKSTEP_INLINED {
    constexpr bool octupole = Powers::of(j).degree() == 3;
    moments.terms[j - firstMoment] =
        ratio * ratio * (octupole ? -ratio : 1) * ofCell.terms[j - firstMoment];
  });

  Real scale[order + 1]{cell.mass * inverse, cell.mass * inverse * inverse};
  unrolled<2, order + 1>(
      [&]<int degree>() LOCKSTEP_INLINED { scale[degree] = scale[degree - 1] * (size * inverse); });

  unrolled<0, localTerms>([&]<int i>() LOCKSTEP_INLINED {
    constexpr int degree = Powers::of(i).degree();
    constexpr int end = termsBelow(degree == 0 ? order : order + 1 - degree);
    Real sum = t.terms[i];
    unrolled<firstMoment, end>([&]<int j>() LOCKSTEP_INLINED {
      constexpr int both = (Powers::of(i) + Powers::of(j)).term();
      sum = multiplyAdd(moments.terms[j - firstMoment], t.terms[both], sum);
    });
    local.terms[i] = multiplyAdd(scale[degree], sum, local.terms[i]);
  });
}

// L2P: the acceleration, without G, at `offset` from the targets' centre in units of their radius.
template <class Real>
LOCKSTEP_INLINED LOCKSTEP_HD Vec3<Real> accelerationAt(const LocalExpansion<Real>& local,
                                                       Vec3<Real> offset) {
  const Monomials<termsBelow(order), Real> powers(offset);
  Real acceleration[3]{};
  unrolled<0, termsBelow(order)>([&]<int i>() LOCKSTEP_INLINED {
    unrolled<0, 3>([&]<int axis>() LOCKSTEP_INLINED {
      constexpr int term = (Powers::of(i) + Powers::along(axis, 1)).term();
      acceleration[axis] = multiplyAdd(powers.terms[i], local.terms[term], acceleration[axis]);
    });
  });
  return {acceleration[0], acceleration[1], acceleration[2]};
}

template <class Real>
LOCKSTEP_INLINED LOCKSTEP_HD Real potentialAt(const LocalExpansion<Real>& local, Real size,
                                              Vec3<Real> offset) {
  const Monomials<localTerms, Real> powers(offset);
  Real sum = 0;
  unrolled<1, localTerms>(
      [&]<int i>() LOCKSTEP_INLINED { sum = multiplyAdd(powers.terms[i], local.terms[i], sum); });
  return multiplyAdd(size, sum, local.terms[0]);
}

}  // namespace lockstep::tree
