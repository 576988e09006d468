#include "sim/constraints/newton/search.hpp"

#include <algorithm>

namespace lockstep::newton {
namespace {

// When the terms of G P are this much larger than c, rounding leaves little of c in their sum.
constexpr double runawayRatio = 1e12;

// A direction whose diagonal entry of G is about zero borrows the scale of the contact's other
// direction, or else the problem's largest.
Vector contactScales(const BlockProblem& problem) {
  Vector scales(problem.count());
  double largest = 0;
  for (int i = 0; i < problem.count(); ++i) {
    const Block& g = diagonalBlock(problem, i);
    const double tangent = std::max(g.y.y, g.z.z);
    scales[i] = {g.x.x, tangent, tangent};
    largest = std::max({largest, g.x.x, tangent});
  }
  for (Vec3d& scale : scales) {
    double borrowed = std::max(scale.x, scale.y);
    if (borrowed <= 0) borrowed = largest > 0 ? largest : 1;
    if (scale.x < 1e-12 * borrowed) scale.x = borrowed;
    if (scale.y < 1e-12 * borrowed) scale.y = scale.z = borrowed;
  }
  return scales;
}

}  // namespace

Search::Search(const BlockProblem& assembled, Vector start, const SolverLimits& asked)
    : problem(assembled), limits(asked), scales(contactScales(assembled)) {
  constantNorm_ = problem.drive();
  if (constantNorm_ == 0) start.clear();
  start.resize(problem.count());

  const double residual = constantNorm_ == 0 ? 0 : residualOf(start);
  runawayVelocity_ = runawayRatio * std::max(constantNorm_, largestVelocityTerm(start));
  // With safe step sizes the residual may rise for a while. With over-relaxation, a large rise
  // counts as divergence.
  if (limits.relaxation > 1) divergedResidual_ = 2 * std::max(residual, 1.0);
  best_.percussions = std::move(start);
  best_.outcome.residual = residual;
  record(residual);
}

bool Search::check(Vector& percussions) {
  const double residual = residualOf(percussions);
  record(residual);
  if (largestVelocityTerm(percussions) > runawayVelocity_) {
    percussions = best();
    return false;
  }
  if (residual < bestResidual()) {
    best_.percussions = percussions;
    best_.outcome.residual = residual;
  }
  return true;
}

bool Search::finished() const {
  return bestResidual() <= limits.tolerance || iterations() >= limits.iterations ||
         best_.outcome.diverged;
}

Solution Search::solution() && {
  best_.outcome.converged = bestResidual() <= limits.tolerance;
  // The history ends on the iterate that is returned.
  if (best_.history.back().iteration == iterations()) best_.history.pop_back();
  record(bestResidual());
  return std::move(best_);
}

// ‖P − Π(P − û)‖ / ‖c‖. Heavy bodies make P so large that P − û may round to P, and the law would
// seem to hold. So the residual is also measured with P scaled down to a velocity, which in exact
// arithmetic is never larger, and the larger of the two is returned.
double Search::residualOf(const Vector& percussions) const {
  double squares = 0;
  double shrunkSquares = 0;
  for (int i = 0; i < problem.count(); ++i) {
    const Vec3d xi = slip(problem, percussions, i);
    const Law<double> law = problem.law(i, percussions);
    const double shrinkage = std::min(scales[i].x, 1.0);
    const Vec3d violation = naturalMap(percussions[i], xi, law);
    const Vec3d shrunk = naturalMap(shrinkage * percussions[i], xi, scaledLaw(law, shrinkage));
    squares += dot(violation, violation);
    shrunkSquares += dot(shrunk, shrunk);
  }
  return std::sqrt(std::max(squares, shrunkSquares)) / constantNorm_;
}

double Search::largestVelocityTerm(const Vector& percussions) const {
  double largest = 0;
  for (int i = 0; i < problem.count(); ++i) {
    largest = std::max(largest, length(componentProduct(scales[i], percussions[i])));
  }
  return largest;
}

void Search::record(double residual) {
  best_.history.push_back({iterations(), static_cast<float>(hostClockMs() - startMs_), residual});
  if (!(residual < divergedResidual_)) best_.outcome.diverged = true;
}

}  // namespace lockstep::newton
