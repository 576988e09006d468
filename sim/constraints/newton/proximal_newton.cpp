// Newton's method fails on the problem itself, since G is singular where contacts are redundant. So
// it is regularised by a proximal term, a spring that ties P to an anchor, the last accepted
// iterate. D is the diagonal scaling from search.hpp:
//
//   ξ_σ = G P + c + σ D (P − anchor)
//
// The regularised law is Alart and Curnier's equation, which is piecewise smooth:
//
//   F(P) = P − prox(z) = 0      z = P − R ξ_σ      R = ρ D⁻¹
//
// It is solved inexactly, and the anchor moves to the result. Once the anchor stops moving, the
// proximal term vanishes and the law holds exactly. A large σ makes the subproblem easy and a small
// one lets the anchor move far, so σ shrinks after an easy subproblem and grows after a failure.
#include "sim/constraints/newton/proximal_newton.hpp"

#include <algorithm>

#include "sim/constraints/newton/elimination.hpp"

namespace lockstep::newton {
namespace {

constexpr double firstSoftness = 1e-3;
constexpr double leastSoftness = 1e-9;  // below it, the elimination loses too many digits
constexpr double mostSoftness = 100;
constexpr int stepsPerAnchor = 8;
constexpr double wantedReduction = 0.3;  // of ‖F‖, in a subproblem
constexpr double toleratedGrowth = 3;
constexpr double shortestStep = 0.25;

constexpr Block identityBlock{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

// ∂prox/∂z. Sliding, prox(z)_T = limit t with t = z_T / |z_T|, which turns with z_T and does not
// grow with it. A bearer's load counts as constant.
Block proxDerivative(Vec3d z, const Law<double>& law) {
  const auto& [friction, bounds] = law;
  const double follows = z.x > bounds.lower && z.x < bounds.upper ? 1 : 0;
  const double limit = bounds.radius + friction * clampNormal(z.x, law);
  const double tangential = tangentialLength(z);
  if (tangential < limit) return diagonalMatrix({follows, 1, 1});
  if (tangential == 0) return diagonalMatrix({follows, 0, 0});
  const double ty = z.y / tangential;
  const double tz = z.z / tangential;
  const double turn = limit / tangential;
  return {{follows, 0, 0},
          {friction * ty, turn * tz * tz, -turn * ty * tz},
          {friction * tz, -turn * ty * tz, turn * ty * ty}};
}

class ProximalNewton {
 public:
  ProximalNewton(Search& search, Vector& percussions, const EliminationPlan& plan)
      : search_(search),
        problem_(search.problem),
        elimination_(problem_, plan),
        equations_(problem_.count()),
        percussions_(percussions),
        z_(problem_.count()),
        defect_(problem_.count()) {}

  // Solves one subproblem. Returns false if the iterate has diverged.
  bool moveAnchor() {
    anchor_ = percussions_;
    // Between 1, which suits G's stiff modes, and 1/σ, which suits its null space.
    rho_ = std::pow(softness_, -0.6) / (1 + softness_);
    evaluate();
    const double first = defectNorm_;

    for (int step = 1; step <= stepsPerAnchor && !search_.finished(); ++step) {
      takeStep();
      search_.countIteration();
      if (defectNorm_ <= wantedReduction * first) {
        const double factor = step <= 2 ? 0.2 : step <= 5 ? 0.5 : 1;
        softness_ = std::max(factor * softness_, leastSoftness);
        return search_.check(percussions_);
      }
    }
    softness_ = std::min(5 * softness_, mostSoftness);
    if (!(defectNorm_ < toleratedGrowth * first)) percussions_ = anchor_;
    return search_.check(percussions_);
  }

 private:
  [[nodiscard]] Vec3d stepSizes(int i) const {
    const Vec3d scale = search_.scales[i];
    return {rho_ / scale.x, rho_ / scale.y, rho_ / scale.z};
  }

  // z, F and ‖F‖ at the current P.
  void evaluate() {
    for (int i = 0; i < problem_.count(); ++i) {
      const Vec3d p = percussions_[i];
      z_[i] = p - componentProduct(stepSizes(i), slip(problem_, percussions_, i)) -
              rho_ * softness_ * (p - anchor_[i]);
      defect_[i] = p - prox(z_[i], problem_.law(i, percussions_));
    }
    defectNorm_ = std::sqrt(weightedDot(defect_, search_.scales, defect_));
  }

  // With J = ∂prox/∂z:   (I − (1 − ρ σ) J) ΔP + J R G ΔP = −F.   An open contact has J = 0.
  [[nodiscard]] ContactEquations linearize(int i) const {
    const Law<double> law = problem_.law(i, percussions_);
    if (law.bounds.isContact() && z_[i].x <= 0) return {.right = -defect_[i], .known = true};
    const Block derivative = proxDerivative(z_[i], law);
    const double kept = 1 - rho_ * softness_;
    return {
        .own = difference(identityBlock, product(derivative, diagonalMatrix({kept, kept, kept}))),
        .scaling = product(derivative, diagonalMatrix(stepSizes(i))),
        .right = -defect_[i],
        .known = false};
  }

  // A backtracking line search: the step is halved while it raises ‖F‖, but only to shortestStep. A
  // tiny step would stop at the next kink, and contacts would change state one at a time.
  void takeStep() {
    for (int i = 0; i < problem_.count(); ++i) equations_[i] = linearize(i);
    const Vector& change = elimination_.solve(equations_);
    const double before = defectNorm_;
    addMultiple(percussions_, 1, change);
    evaluate();
    for (double taken = 1; taken > shortestStep && defectNorm_ >= before; taken /= 2) {
      addMultiple(percussions_, -taken / 2, change);
      evaluate();
    }
  }

  Search& search_;
  const BlockProblem& problem_;
  Elimination elimination_;
  std::vector<ContactEquations> equations_;
  Vector& percussions_;
  Vector anchor_;
  Vector z_;
  Vector defect_;  // F
  double defectNorm_ = 0;
  double softness_ = firstSoftness;  // σ
  double rho_ = 1;
};

}  // namespace

void takeNewtonSteps(Search& search, Vector& percussions, const EliminationPlan& plan, int steps) {
  if (search.finished()) return;
  ProximalNewton newton(search, percussions, plan);
  const int first = search.iterations();
  while (!search.finished() && search.iterations() - first < steps) {
    if (!newton.moveAnchor()) return;
  }
}

}  // namespace lockstep::newton
