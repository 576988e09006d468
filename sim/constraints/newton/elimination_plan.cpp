// Minimum-degree ordering. Eliminating a contact couples all its d neighbours to each other, at a
// cost of (d + 1)² block products, so always take the contact with the fewest neighbours.
#include "sim/constraints/newton/elimination_plan.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

namespace lockstep::newton {
namespace {

// Each contact's neighbours in ascending order, symmetrised where G's pattern is not symmetric.
std::vector<std::vector<int>> coupledContacts(const BlockProblem& problem) {
  std::vector<std::vector<int>> neighbours(problem.count());
  for (int i = 0; i < problem.count(); ++i) {
    for (int k = problem.rowStart[i]; k < problem.rowStart[i + 1]; ++k) {
      const int j = problem.columns[k];
      if (j == i) continue;
      neighbours[i].push_back(j);
      neighbours[j].push_back(i);
    }
  }
  for (std::vector<int>& list : neighbours) {
    std::ranges::sort(list);
    list.erase(std::unique(list.begin(), list.end()), list.end());
  }
  return neighbours;
}

}  // namespace

std::optional<EliminationPlan> planElimination(const BlockProblem& problem, double workLimit) {
  EliminationPlan plan{.later = coupledContacts(problem)};
  plan.earlier.resize(problem.count());
  std::set<std::pair<std::size_t, int>> byDegree;
  for (int i = 0; i < problem.count(); ++i) byDegree.emplace(plan.later[i].size(), i);

  std::vector<int> merged;
  while (!byDegree.empty()) {
    const auto [degree, pivot] = byDegree.extract(byDegree.begin()).value();
    plan.order.push_back(pivot);
    plan.work += static_cast<double>((degree + 1) * (degree + 1));
    if (plan.work > workLimit) return std::nullopt;

    for (const int neighbour : plan.later[pivot]) {
      std::vector<int>& list = plan.later[neighbour];
      byDegree.erase({list.size(), neighbour});
      merged.clear();
      std::ranges::set_union(list, plan.later[pivot], std::back_inserter(merged));
      std::erase(merged, pivot);
      std::erase(merged, neighbour);
      list = merged;
      byDegree.emplace(list.size(), neighbour);
      plan.earlier[neighbour].push_back(pivot);
    }
  }
  return plan;
}

}  // namespace lockstep::newton
