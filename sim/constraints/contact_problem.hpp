// A contact problem on the host, in double and apart from any scene, for comparing and timing
// solvers or for writing to a file.
#pragma once

#include <variant>

#include "sim/constraints/block_problem.hpp"
#include "sim/constraints/body_pair.hpp"

namespace lockstep {

// The arrays of a MatrixFreeDelassus, or with couples of a CoupledDelassus.
struct BodyProblem {
  std::vector<BodyVelocity<double>> freeVelocity;
  std::vector<InertiaTensor<double>> inverseInertia;  // empty if no body needs one
  std::vector<Contact<double>> contacts;
  std::vector<Vec3d> bias;
  std::vector<Couple<double>> couples{};
  std::vector<JointBlock<double>> jointBlocks{};
};

struct ContactProblem {
  std::variant<BodyProblem, BlockProblem> form;
  std::vector<Vec3d> start;  // the initial P of each block
  bool ofScene = false;      // selects the form of the residual: see residual.hpp

  [[nodiscard]] int count() const { return static_cast<int>(start.size()); }
  [[nodiscard]] int contacts() const {
    const auto* bodies = std::get_if<BodyProblem>(&form);
    return bodies != nullptr ? static_cast<int>(bodies->contacts.size()) : count();
  }
};

struct SolverRun {
  Solution solution;
  double uploadMs = 0;
  double solveMs = 0;  // including the step sizes, the matrix and the residuals
  double downloadMs = 0;
};

// Each body's contacts, in order, as MatrixFreeDelassus lists them.
struct Incidences {
  std::vector<int> start;
  std::vector<int> entries;
};
Incidences incidencesOf(const BodyProblem& problem);

// The arrays of a Colors, by greedy colouring: each contact in turn takes the lowest free colour.
struct Coloring {
  std::vector<int> start;
  std::vector<int> order;
};
Coloring coloringOf(const ContactProblem& problem);

// The same problem with the Delassus matrix G assembled.
BlockProblem blocksOf(const ContactProblem& problem);

}  // namespace lockstep
