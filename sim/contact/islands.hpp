// An island is a set of contacts that are tied together by the bodies that they move. Islands are
// problems of their own, so what is decided from sums over one must not hear of the others.
#pragma once

#include "sim/core/atomics.hpp"

namespace lockstep {

struct Island {
  // Of the sum that is being taken.
  AtomicMaximum largestTerm;
  std::uint64_t total = 0;

  double scale = 0;  // of its residual, squared
  double residual = 0;
  double surplus = 0;  // the share of its warm start that it is better off without

  // Of its momentum.
  int lastRestart = 0;
  float mostMomentum = 1;
  double lastSize = HUGE_VAL;
  double leastSize = HUGE_VAL;
};

// Each array has a place for every contact. An island's record is at its first contact's.
struct Islands {
  std::uint64_t* firstOf;
  Island* records;
  double* terms;

  [[nodiscard]] LOCKSTEP_HD Island& of(int k) const { return records[firstOf[k]]; }
  [[nodiscard]] LOCKSTEP_HD bool isFirst(int k) const { return static_cast<int>(firstOf[k]) == k; }

  // Every contact points at an earlier one of its island. Joining two islands can lose a race, so
  // it is repeated until there is nothing left to join.
  template <class Team, class Couples>
  LOCKSTEP_TASK void find(Team& team, int count, const Couples& coupling) const {
    team.forEach(count, [&](int k) { firstOf[k] = k; });
    const auto join = [&](int k) {
      bool joined = false;
      coupling.forEachLink(k, [&](int other) {
        const std::uint64_t a = rootOf(k);
        const std::uint64_t b = rootOf(other);
        if (a == b) return;
        lowerAtomically(firstOf[greater(a, b)], lesser(a, b));
        joined = true;
      });
      lowerAtomically(firstOf[k], rootOf(k));
      return joined ? 1.0 : 0.0;
    };
    while (team.reduce(count, join, Larger{}) > 0) {
    }
    team.forEach(count, [&](int k) {
      if (isFirst(k)) records[k] = {};
    });
  }

  // Calls take(island, the sum of its terms). They are added as integers, in units of the largest,
  // so that the order does not matter.
  template <class Team, class Term, class Take>
  LOCKSTEP_TASK void sum(Team& team, int count, Term term, Take take) const {
    constexpr double units = 0x1p32;
    team.forEach(count, [&](int k) {
      terms[k] = term(k);
      of(k).largestTerm.offer(std::isnan(terms[k]) ? HUGE_VAL : std::abs(terms[k]));
    });
    // A thread adds up several terms first, or a large island's total would be a queue.
    const int rows = lesser(count, 1 << 14);
    team.forEach(rows, [&](int row) {
      std::int64_t part = 0;
      for (int k = row; k < count; k += rows) {
        const double share = terms[k] / of(k).largestTerm.value();
        if (std::abs(share) <= 1) part += static_cast<std::int64_t>(units * share);
        if (k + rows < count && firstOf[k + rows] == firstOf[k]) continue;
        if (part != 0) addAtomically(of(k).total, static_cast<std::uint64_t>(part));
        part = 0;
      }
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
