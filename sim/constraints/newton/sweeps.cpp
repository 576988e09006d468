#include "sim/constraints/newton/sweeps.hpp"

#include <algorithm>

#include "sim/constraints/newton/anderson.hpp"

namespace lockstep::newton {
namespace {

// Consecutive contacts tend to share a face. If they were visited in order, the first would take
// the whole load and tilt the body. So a sweep makes three passes, each over every third contact.
constexpr int sweepStride = 3;

class ContactUpdate {
 public:
  // The small shift gives a singular block an inverse.
  ContactUpdate(const Block& own, Vec3d scale, double relaxation)
      : stickingSteps_(product(diagonalMatrix({relaxation, relaxation, relaxation}),
                               inverse(sum(own, diagonalMatrix(1e-3 * scale))))),
        normalColumn_{own.x.x, own.y.x, own.z.x},
        steps_{relaxation / scale.x, relaxation / scale.y} {}

  // First try sticking: P − G_ii⁻¹ ξ makes ξ zero. If that is outside the friction cone, take a
  // prox step.
  Vec3d operator()(Vec3d p, Vec3d xi, const Law<double>& law) const {
    const Vec3d sticking = p - stickingSteps_ * xi;
    const auto& [friction, bounds] = law;
    if (sticking.x > bounds.lower && sticking.x < bounds.upper &&
        tangentialLength(sticking) <= bounds.radius + friction * sticking.x)
      return sticking;
    return gaussSeidelUpdate(p, xi, normalColumn_, steps_, law);
  }

 private:
  Block stickingSteps_;
  Vec3d normalColumn_;
  StepSizes<double> steps_;
};

std::vector<ContactUpdate> contactUpdates(const Search& search) {
  std::vector<ContactUpdate> updates;
  updates.reserve(search.problem.count());
  for (int i = 0; i < search.problem.count(); ++i) {
    updates.emplace_back(diagonalBlock(search.problem, i), search.scales[i],
                         search.limits.relaxation);
  }
  return updates;
}

void sweepOnce(const BlockProblem& problem, const std::vector<ContactUpdate>& updates,
               Vector& percussions) {
  for (int first = 0; first < sweepStride; ++first) {
    for (int i = first; i < problem.count(); i += sweepStride) {
      percussions[i] =
          updates[i](percussions[i], slip(problem, percussions, i), problem.law(i, percussions));
    }
  }
}

}  // namespace

void sweepUntilStalled(Search& search, Vector& percussions, int patience) {
  if (search.finished()) return;
  const std::vector<ContactUpdate> updates = contactUpdates(search);
  const int checkEvery = std::max(search.limits.checkEvery, 1);
  Anderson anderson(search.scales);
  Vector mixed = percussions;
  double milestone = search.bestResidual();
  int milestoneIteration = search.iterations();

  while (true) {
    percussions = mixed;
    sweepOnce(search.problem, updates, percussions);
    search.countIteration();
    // A mixture may leave the friction cones, so it is the swept iterate that is checked.
    if (search.iterations() % checkEvery == 0 || search.finished()) {
      if (!search.check(percussions) || search.finished()) return;
      if (search.bestResidual() <= milestone / 10) {
        milestone = search.bestResidual();
        milestoneIteration = search.iterations();
      }
      if (search.iterations() - milestoneIteration >= patience) return;
    }
    anderson.advance(mixed, percussions);
  }
}

}  // namespace lockstep::newton
