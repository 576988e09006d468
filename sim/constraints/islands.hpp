// An island is a connected component of contacts, linked by the movable bodies that they share.
// Islands are independent problems, so each has its own residual and momentum.
#pragma once

#include "sim/device/atomics.hpp"

namespace lockstep {

struct Island {
  // Scratch space for Islands::sum.
  AtomicMaximum largestTerm;
  std::uint64_t total = 0;

  double scale = 0;  // the squared denominator of its residual
  double residual = 0;
  double surplus = 0;  // the fraction of its warm start to discard

  // The state of its Nesterov momentum.
  int lastRestart = 0;
  float mostMomentum = 1;
  double lastSize = HUGE_VAL;
  double leastSize = HUGE_VAL;
};

// Each array has an entry for every contact. An island's record is at its first contact's index.
struct Islands {
  std::uint64_t* firstOf;
  Island* records;
  double* terms;

  [[nodiscard]] LOCKSTEP_HD Island& of(int k) const { return records[firstOf[k]]; }
  [[nodiscard]] LOCKSTEP_HD bool isFirst(int k) const { return static_cast<int>(firstOf[k]) == k; }

  // Parallel union-find: every contact points at an earlier one of its island. Concurrent unions
  // can overwrite each other's links, so the pass repeats until it joins nothing.
  template <class Team, class Operator>
  LOCKSTEP_TASK void find(Team& team, int count, const Operator& delassus) const {
    team.forEach(count, [&](int k) { firstOf[k] = k; });
    const auto join = [&](int k) {
      bool joined = false;
      delassus.forEachLink(k, [&](int other) {
        const std::uint64_t a = rootOf(k);
        const std::uint64_t b = rootOf(other);
        if (a == b) return;
        atomicMinimum(firstOf[greater(a, b)], lesser(a, b));
        joined = true;
      });
      atomicMinimum(firstOf[k], rootOf(k));
      return joined ? 1.0 : 0.0;
    };
    while (team.reduce(count, join, Larger{}) > 0) {
    }
    team.forEach(count, [&](int k) {
      if (isFirst(k)) records[k] = {};
    });
  }

  // Calls take(island, the sum of its terms). The terms are added in fixed point, scaled by the
  // largest, so that the result does not depend on the order of the atomics.
  template <class Team, class Term, class Take>
  LOCKSTEP_TASK void sum(Team& team, int count, Term term, Take take) const {
    constexpr double units = 0x1p32;
    team.forEach(count, [&](int k) {
      terms[k] = term(k);
      of(k).largestTerm.offer(std::isnan(terms[k]) ? HUGE_VAL : std::abs(terms[k]));
    });
    // A thread first sums several terms, to reduce atomic contention on a large island's total.
    const int rows = lesser(count, greater(1 << 14, count / 32));
    team.forEach(rows, [&](int row) {
      std::int64_t part = 0;
      int k = row;
      for (;; k += rows) {
        const double share = terms[k] / of(k).largestTerm.value();
        if (std::abs(share) <= 1) part += static_cast<std::int64_t>(units * share);
        if (k + rows >= count) break;
        if (firstOf[k + rows] == firstOf[k] || part == 0) continue;
        addAtomically(of(k).total, static_cast<std::uint64_t>(part));
        part = 0;
      }
      addTogether(of(k).total, static_cast<std::uint64_t>(part));
    });
    team.forEach(count, [&](int k) {
      if (!isFirst(k)) return;
      Island& island = records[k];
      const auto total = static_cast<double>(static_cast<std::int64_t>(island.total));
      take(island, island.largestTerm.value() * (total / units));
      island.largestTerm = {};
      island.total = 0;
    });
  }

 private:
  [[nodiscard]] LOCKSTEP_HD std::uint64_t rootOf(std::uint64_t k) const {
    for (std::uint64_t next = readAtomically(firstOf[k]); next != k;) {
      k = next;
      next = readAtomically(firstOf[k]);
    }
    return k;
  }
};

}  // namespace lockstep
