// Row by row, the system is reduced to U x = y, and then solved from the last row up. Each matrix
// meets only one right-hand side, so L is not kept.
#include "sim/constraints/newton/elimination.hpp"

namespace lockstep::newton {

Elimination::Elimination(const BlockProblem& problem, const EliminationPlan& plan)
    : problem_(problem),
      plan_(plan),
      upper_(problem.count()),
      row_(problem.count()),
      x_(problem.count()) {
  for (const int i : plan.order) upper_[i].resize(plan.later[i].size());
}

const Vector& Elimination::solve(const std::vector<ContactEquations>& equations) {
  for (const int i : plan_.order) {
    x_[i] = equations[i].right;
    if (equations[i].known) continue;
    loadRow(i, equations);
    reduceRow(i, equations);
  }
  for (int place = problem_.count() - 1; place >= 0; --place) {
    const int i = plan_.order[place];
    if (equations[i].known) continue;
    for (std::size_t k = 0; k < upper_[i].size(); ++k) {
      x_[i] -= upper_[i][k] * x_[plan_.later[i][k]];
    }
  }
  return x_;
}

// The columns of known contacts move to the right-hand side.
void Elimination::loadRow(int i, const std::vector<ContactEquations>& equations) {
  for (const int j : plan_.earlier[i]) row_[j] = {};
  for (const int j : plan_.later[i]) row_[j] = {};
  const Block& scaling = equations[i].scaling;
  for (int k = problem_.rowStart[i]; k < problem_.rowStart[i + 1]; ++k) {
    const int j = problem_.columns[k];
    if (equations[j].known) {
      x_[i] -= scaling * (problem_.blocks[k] * equations[j].right);
    } else {
      row_[j] = product(scaling, problem_.blocks[k]);
    }
  }
  row_[i] = sum(row_[i], equations[i].own);
}

void Elimination::reduceRow(int i, const std::vector<ContactEquations>& equations) {
  for (const int pivot : plan_.earlier[i]) {
    if (equations[pivot].known) continue;
    const Block factor = row_[pivot];
    x_[i] -= factor * x_[pivot];
    for (std::size_t k = 0; k < upper_[pivot].size(); ++k) {
      const int j = plan_.later[pivot][k];
      if (!equations[j].known) row_[j] = difference(row_[j], product(factor, upper_[pivot][k]));
    }
  }
  const Block scale = inverse(row_[i]);
  x_[i] = scale * x_[i];
  for (std::size_t k = 0; k < upper_[i].size(); ++k) {
    upper_[i][k] = product(scale, row_[plan_.later[i][k]]);
  }
}

}  // namespace lockstep::newton
