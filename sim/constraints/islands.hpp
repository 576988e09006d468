// An island is a connected component of contacts, linked by the movable bodies that they share.
// Islands are independent problems, so each has its own residual and momentum.
#pragma once

#include <array>
#include <utility>

#include "sim/device/atomics.hpp"

namespace lockstep {

struct Island {
  // Scratch space for Islands::sum.
  static constexpr int mostSums = 2;
  AtomicMaximum largestTerm[mostSums];
  std::uint64_t total[mostSums]{};

  double scale = 0;  // the squared denominator of its residual
  double residual = 0;
  double surplus = 0;  // the fraction of its warm start to discard

  // The state of its Nesterov momentum.
  int lastRestart = 0;
  float mostMomentum = 1;
  double lastSize = HUGE_VAL;
  double leastSize = HUGE_VAL;
};

// The operator says what the nodes are: bodies, if it has any. An island's record is at the index
// of its first node.
struct Islands {
  // For each node.
  int* parent;
  Island* records;
  // For each contact.
  int* ofContact;
  double* terms;  // mostSums of them

  [[nodiscard]] LOCKSTEP_HD Island& of(int k) const { return records[ofContact[k]]; }
  [[nodiscard]] LOCKSTEP_HD bool isFirst(int node) const { return parent[node] == node; }

  // Parallel union-find, in which every node points at an earlier one of its island.
  template <class Team, class Operator>
  LOCKSTEP_TASK void find(Team& team, int count, const Operator& delassus) const {
    const int nodes = delassus.nodes(count);
    team.forEach(nodes, [&](int node) { parent[node] = node; });
    team.forEach(count, [&](int k) {
      delassus.forEachLink(k, [&](int other) { join(delassus.nodeOf(k), other); });
    });
    team.forEach(nodes, [&](int node) {
      const int root = rootOf(node);
      atomicMinimum(parent[node], root);
      if (root == node) records[node] = {};
    });
    team.forEach(count, [&](int k) { ofContact[k] = parent[delassus.nodeOf(k)]; });
  }

  // Calls take(island, sums), where termsOf(k) is an array with a term of each sum. The terms are
  // added in fixed point, scaled by the largest, so that their order does not matter.
  template <class Team, class TermsOf, class Take>
  LOCKSTEP_TASK void sum(Team& team, int count, int nodes, TermsOf termsOf, Take take) const {
    using Terms = decltype(termsOf(0));
    constexpr std::size_t sums = std::tuple_size_v<Terms>;
    static_assert(sums <= Island::mostSums);
    using Parts = std::array<std::uint64_t, sums>;
    constexpr double units = 0x1p32;
    const auto islandOf = [&](int k) { return ofContact[k]; };
    const auto sizes = [&](int k) {
      Terms values = termsOf(k);
      for (std::size_t i = 0; i < sums; ++i) {
        terms[sums * k + i] = values[i];
        values[i] = std::isnan(values[i]) ? HUGE_VAL : std::abs(values[i]);
      }
      return values;
    };
    team.reduceByKey(count, islandOf, sizes, Larger{}, [&](int island, const Terms& largest) {
      for (std::size_t i = 0; i < sums; ++i) records[island].largestTerm[i].offer(largest[i]);
    });

    const auto shares = [&](int k) {
      Parts parts{};
      for (std::size_t i = 0; i < sums; ++i) {
        if (terms[sums * k + i] == 0) continue;
        const double share = terms[sums * k + i] / of(k).largestTerm[i].value();
        if (std::abs(share) <= 1) parts[i] = static_cast<std::int64_t>(units * share);
      }
      return parts;
    };
    const auto plus = [](std::uint64_t a, std::uint64_t b) { return a + b; };
    team.reduceByKey(count, islandOf, shares, plus, [&](int island, const Parts& parts) {
      for (std::size_t i = 0; i < sums; ++i) {
        if (parts[i] != 0) addAtomically(records[island].total[i], parts[i]);
      }
    });

    team.forEach(nodes, [&](int node) {
      if (!isFirst(node)) return;
      Island& island = records[node];
      Terms result;
      for (std::size_t i = 0; i < sums; ++i) {
        const auto total = static_cast<std::int64_t>(std::exchange(island.total[i], 0));
        result[i] =
            std::exchange(island.largestTerm[i], {}).value() * (static_cast<double>(total) / units);
      }
      take(island, result);
    });
  }

 private:
  // Shortens the path as it goes.
  [[nodiscard]] LOCKSTEP_HD int rootOf(int node) const {
    for (int next = readAtomically(parent[node]); next != node;) {
      const int after = readAtomically(parent[next]);
      if (after != next) atomicMinimum(parent[node], after);
      node = std::exchange(next, after);
    }
    return node;
  }

  // If another thread has hung the later root elsewhere meanwhile, that place is joined next.
  LOCKSTEP_HD void join(int a, int b) const {
    for (;;) {
      a = rootOf(a);
      b = rootOf(b);
      if (a == b) return;
      const int later = greater(a, b);
      b = lesser(a, b);
      a = atomicMinimum(parent[later], b);
      if (a == later) return;
    }
  }
};

}  // namespace lockstep
