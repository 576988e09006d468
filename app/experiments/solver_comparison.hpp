// "Compare solvers": each takes the same problem, and its residual is followed over time.
#pragma once

#include "engine/config/plan.hpp"
#include "sim/constraints/contact_problem.hpp"

namespace lockstep {

struct SolverComparisonReport {
  struct Row {
    std::string_view solver;
    std::string unavailableReason;  // why it has no figures, or empty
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

// Of the options, a comparison on a file heeds these limits, and those that choose the hardware.
bool isComparisonLimit(std::string_view option);
bool bearsOnComparison(std::string_view option);

class SolverComparison {
 public:
  // Throws InputError if the problem has no contacts. Of the settings it takes the precision, the
  // threads, and the limits apart from when to stop.
  SolverComparison(const Platform& platform, Settings settings, ContactProblem problem,
                   std::string subject);

  // One solver at a time, so that the window can show progress and be told to stop.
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
