// "Race the solvers": each takes the same problem, and its residual is followed over time.
#pragma once

#include "app/control/plan.hpp"
#include "sim/contact/contact_problem.hpp"

namespace lockstep {

struct SolverRaceReport {
  struct Row {
    std::string_view solver;
    std::string obstacle;  // why it has no figures, or empty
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
std::string summaryOf(const SolverRaceReport& report);

// Of the options, a race on a file heeds these limits, and those that choose the hardware.
bool isRaceLimit(std::string_view option);
bool bearsOnRace(std::string_view option);

class SolverRace {
 public:
  // Throws InputError if the problem has no contacts. Of the settings it takes the precision, the
  // threads, and the limits apart from when to stop.
  SolverRace(const Platform& platform, Settings settings, ContactProblem problem,
             std::string subject);

  // One solver at a time, so that the window can show progress and be told to stop.
  void runNext();
  void stop() { report_.running = false; }
  [[nodiscard]] const SolverRaceReport& report() const { return report_; }

 private:
  const Platform* platform_;
  Settings settings_;
  ContactProblem problem_;
  SolverRaceReport report_;
  std::size_t next_ = 0;
};

}  // namespace lockstep
