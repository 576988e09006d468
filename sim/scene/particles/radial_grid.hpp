// The radii at which a galaxy is tabulated, evenly spaced in their logarithm, in scale lengths of
// its disk.
#pragma once

#include <cmath>
#include <vector>

namespace lockstep::radial {

inline constexpr int nodes = 448;
inline constexpr double logStep = 0.0225;

// A value at each node, or in each interval between two.
using Table = std::vector<double>;

// From 0.002 to 47. Interval i has its middle at node i + 0.5.
inline double radiusAt(double node) { return 0.002 * std::exp(logStep * node); }

template <class Function>
Table tabulated(int size, Function valueAt) {
  Table table(size);
  for (int i = 0; i < size; ++i) table[i] = valueAt(i);
  return table;
}

// The cumulative sums, at the nodes, of the amounts in the intervals.
inline Table runningTotals(const Table& amounts) {
  Table totals{0};
  for (const double amount : amounts) totals.push_back(totals.back() + amount);
  return totals;
}

}  // namespace lockstep::radial
