// A contact problem on the host, in double, with no scene around it: one to race solvers on, to
// time them with, or to write to a file.
#pragma once

#include <variant>

#include "sim/contact/block_problem.hpp"
#include "sim/contact/contact.hpp"

namespace lockstep {

// The arrays of a BodyCoupling.
struct BodyProblem {
  std::vector<BodyVelocity<double>> freeVelocity;
  std::vector<Mat3<double>> inverseInertia;  // empty if no body needs one
  std::vector<Contact<double>> contacts;
  std::vector<Vec3d> bias;
};

struct ContactProblem {
  std::variant<BodyProblem, BlockProblem> form;
  std::vector<Vec3d> start;  // P, for each contact
  bool ofScene = false;      // which decides its residual: see residual.hpp

  [[nodiscard]] int count() const { return static_cast<int>(start.size()); }
};

struct SolverRun {
  Solution solution;
  double uploadMs = 0;
  double solveMs = 0;  // with the step sizes, the matrix and the residuals
  double downloadMs = 0;
};

// Each body's contacts, in order.
struct Incidences {
  std::vector<std::int64_t> start;
  std::vector<Incidence> entries;
};
Incidences incidencesOf(const BodyProblem& problem);

// The arrays of a Colors, by giving each contact in turn the lowest colour that it can take.
struct Coloring {
  std::vector<int> start;
  std::vector<int> order;
};
Coloring coloringOf(const ContactProblem& problem);

// With G written out.
BlockProblem blocksOf(const ContactProblem& problem);

}  // namespace lockstep
