// "Compare solvers": runs every solver on the same problem, and records its residual over time.
#pragma once

#include "engine/config/plan.hpp"
#include "sim/constraints/contact_problem.hpp"

namespace lockstep {

struct SolverComparisonReport {
  struct Row {
    std::string_view solver;
    std::string unavailableReason;  // why it could not run, or empty
    SolverOutcome outcome;
    std::vector<ResidualSample> history;  // thinned for a plot; empty until it has run
  };

  std::string subject;  // such as "step 120"
  int contacts = 0;
  double tolerance = 0;
  std::vector<Row> rows;
  bool running = false;
};

// One line, with each solver's result.
std::string summaryOf(const SolverComparisonReport& report);

// The options that affect a comparison on a file: three solver limits (isComparisonLimit), and also
// the choice of hardware (bearsOnComparison).
bool isComparisonLimit(std::string_view option);
bool bearsOnComparison(std::string_view option);

class SolverComparison {
 public:
  // Throws InputError if the problem has no contacts. It uses the precision, the threads and the
  // solver limits from `settings`, but its own stopping criteria.
  SolverComparison(const Platform& platform, Settings settings, ContactProblem problem,
                   std::string subject);

  // Runs one solver per call, so that the window can show progress and stop in between.
  void runNext();
  void stop() { report_.running = false; }
  [[nodiscard]] const SolverComparisonReport& report() const { return report_; }

 private:
  const Platform* platform_;
  Settings settings_;
  ContactProblem problem_;
  SolverComparisonReport report_;
  std::size_t next_ = 0;
};

}  // namespace lockstep
