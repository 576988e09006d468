// Benchmarks the contact solvers. The time of an iteration comes from a fixed-length solve, minus a
// solve with zero iterations. It includes the residual check made every fifth iteration. A solver's
// replica is the same solver on one CPU core.
#include <fmt/core.h>

#include <limits>

#include "app/bench/contact_problems.hpp"
#include "app/bench/suites.hpp"
#include "engine/accuracy.hpp"
#include "sim/constraints/cpu_solvers.hpp"

namespace lockstep::bench {
namespace {

constexpr int fixedIterations = 20;
constexpr int mostSolvesOfAProblem = 8;

struct Solved {
  std::vector<double> iterationMs, setupMs, uploadMs, downloadMs;  // samples from all problems
  std::vector<SolverRun> runs;                                     // one for each problem
  Timing timing;                                                   // of an iteration

  [[nodiscard]] double overheadMs() const {
    return median(setupMs) + median(uploadMs) + median(downloadMs);
  }
};

Solved solveAll(const Runner& runner, const std::vector<ContactProblem>& problems,
                const Platform& platform, const Settings& settings) {
  Solved solved;
  const CoreWait wait;
  for (const ContactProblem& problem : problems) {
    const auto trial = [assembled = platform.prepareSolve(problem, settings),
                        &settings](int iterations) {
      return assembled(
          {.iterations = iterations, .tolerance = 0, .groupSize = settings.limits.groupSize});
    };
    const double warmUpMs = trial(0).solveMs;
    const double deadlineMs = hostClockMs() + runner.effort().budgetMs / 10;
    SolverRun run;
    int solves = 0;
    do {
      // Take the shorter of two set-up times, because one interruption could outweigh all the
      // iterations.
      const double setupMs = std::min(warmUpMs, trial(0).solveMs);
      run = trial(fixedIterations);
      solved.iterationMs.push_back((run.solveMs - setupMs) / fixedIterations);
      solved.setupMs.push_back(setupMs);
      solved.uploadMs.push_back(run.uploadMs);
      solved.downloadMs.push_back(run.downloadMs);
    } while (++solves < mostSolvesOfAProblem && hostClockMs() < deadlineMs);
    solved.runs.push_back(run);
  }
  solved.timing = timingOf(solved.iterationMs);
  solved.timing.waiting = wait.share();
  return solved;
}

std::vector<double> flattened(const std::vector<SolverRun>& runs) {
  std::vector<double> values;
  for (const SolverRun& run : runs) {
    for (const Vec3d& p : run.solution.percussions) values.insert(values.end(), {p.x, p.y, p.z});
  }
  return values;
}

double largestUlpError(const std::vector<double>& values, const std::vector<double>& exact,
                       Precision precision) {
  double largestError = 0;
  double largestValue = 0;
  for (std::size_t i = 0; i < exact.size(); ++i) {
    largestError = std::max(largestError, std::abs(values[i] - exact[i]));
    largestValue = std::max(largestValue, std::abs(exact[i]));
  }
  const double epsilon = precision == Precision::float32 ? std::numeric_limits<float>::epsilon()
                                                         : std::numeric_limits<double>::epsilon();
  return largestError / std::ldexp(epsilon, std::ilogb(largestValue));
}

class SolverBench {
 public:
  SolverBench(Runner& runner, const std::vector<ContactProblem>& problems, Precision precision,
              std::string_view solver)
      : runner_(runner),
        problems_(problems),
        precision_(precision),
        solver_(rowNamed(cpuSolvers(), solver)) {}

  void onCpu(const Platform& cpu, int threads) {
    Result row = rowFor(cpu, solver_.variant.name, problems_.front().count(), precision_);
    runner_.measure(row.with(metric::threads, std::int64_t{threads}), [&](Result& result) {
      describe(threads == 1 ? replica() : solveOn(cpu, threads), result);
    });
  }

  void onGpu(const Platform& cuda) {
    const Result row = rowFor(cuda, solver_.variant.name, problems_.front().count(), precision_);
    runner_.measure(row, [&](Result& result) {
      const Solved solved = solveOn(cuda, 0);
      describe(solved, result);
      result.with(metric::uploadMs, median(solved.uploadMs))
          .with(metric::downloadMs, median(solved.downloadMs));
      const double gainMs = replica().timing.medianMs - result.timing.medianMs;
      if (gainMs <= 0) return;
      const double iterations = (solved.overheadMs() - median(replica().setupMs)) / gainMs;
      result.compare(metric::breakEven,
                     static_cast<std::int64_t>(std::max(0.0, std::ceil(iterations))),
                     replica().timing.reliable());
    });
  }

 private:
  [[nodiscard]] Solved solveOn(const Platform& platform, int threads) const {
    return solveAll(runner_, problems_, platform,
                    {{},
                     {.solver = std::string(solver_.variant.name),
                      .precision = precision_,
                      .threads = threads,
                      .limits = runner_.options().settings.limits}});
  }

  const Solved& replica() {
    if (replica_.runs.empty()) replica_ = solveOn(runner_.platforms().cpu(), 1);
    return replica_;
  }

  // Nothing else checks the replica, so every row's residual is also recomputed independently.
  void describe(const Solved& solved, Result& row) {
    const double tolerance = toleranceFor(precision_);
    const std::vector<double> values = flattened(solved.runs);
    const std::vector<double> exact = flattened(replica().runs);
    const double error = relativeError(values, exact);
    row.correct = error <= tolerance;
    double worst = 0;
    for (std::size_t i = 0; i < problems_.size(); ++i) {
      const SolverRun& run = solved.runs[i];
      const BlockProblem blocks = blocksOf(problems_[i]);
      const double residual = residualOf(blocks, run.solution.percussions);
      row.correct = row.correct &&
                    std::abs(residual - run.solution.outcome.residual) <= tolerance &&
                    run.solution.outcome.iterations == fixedIterations &&
                    residual < residualOf(blocks, problems_[i].start) / 2;
      worst = std::max(worst, residual);
    }

    row.timing = solved.timing;
    const int contacts = problems_.front().count();
    const double realBytes = precision_ == Precision::float32 ? 4 : 8;
    // The least that an iteration must read: the matrix, or else the contacts and the bodies.
    const double reals =
        solver_.needs.matrix
            ? 9.0 * contacts * contacts
            : 20.0 * contacts +
                  8.0 * static_cast<double>(
                            std::get<BodyProblem>(problems_.front().form).freeVelocity.size());
    row.with(metric::bandwidth, perSecond(reals * realBytes, row));
    row.compare(metric::overReplica, replica().timing.medianMs / row.timing.medianMs,
                replica().timing.reliable());
    row.with(metric::setupMs, median(solved.setupMs))
        .with(metric::residual, worst)
        .with(metric::error, error)
        .with(metric::ulpError, largestUlpError(values, exact, precision_))
        .with(metric::problems, std::int64_t{std::ssize(problems_)})
        .with(metric::iterations, std::int64_t{fixedIterations});
  }

  Runner& runner_;
  const std::vector<ContactProblem>& problems_;
  Precision precision_;
  const CpuSolverRow& solver_;
  Solved replica_;
};

std::vector<ContactProblem> problemsOfSize(const Runner& runner, int contacts) {
  std::vector<ContactProblem> problems;
  for (int i = 0; i < (runner.quick() ? 2 : 3); ++i) {
    const std::uint64_t seed = runner.options().seed + i;
    problems.push_back(randomContactProblem(contacts, seed));
    const std::filesystem::path& folder = runner.request().problemFolder;
    if (!folder.empty())
      saveProblem(problems.back(),
                  folder / fmt::format("contacts-{}-seed-{}.json", contacts, seed));
  }
  return problems;
}

void runSolver(Runner& runner, const std::vector<const Platform*>& platforms,
               const std::vector<ContactProblem>& problems, Precision precision,
               std::string_view solver) {
  SolverBench bench(runner, problems, precision, solver);
  for (const Platform* platform : platforms) {
    if (platform->name() == "cpu") {
      const int threads = runner.threads();
      bench.onCpu(*platform, 1);
      // Dense Gauss-Seidel is sequential, so more threads would not help.
      if (threads > 1 && solver != "sor" && solver != "sor-relaxed")
        bench.onCpu(*platform, threads);
    } else {
      bench.onGpu(*platform);
    }
  }
}

}  // namespace

void runProx(Runner& runner) {
  runner.begin({"prox",
                "solvers",
                "Contact solvers",
                "One of 20 iterations on random problems, by number of contacts. Errors are "
                "against the replica: the same solver on one core.",
                {{&metric::medianMs, &metric::size}}});
  const std::vector<const Platform*> platforms = runner.useAll();
  for (const int contacts :
       runner.quick() ? std::vector{64, 256, 1024} : std::vector{64, 256, 1024, 2048, 4000}) {
    const std::vector<ContactProblem> problems = problemsOfSize(runner, contacts);
    for (const Precision precision : runner.precisions()) {
      for (const CpuSolverRow& solver : cpuSolvers()) {
        // Newton's iterations are not alike, so one has no time of its own.
        if (solver.variant.name != newtonSolver && runner.wants("solver", solver.variant.name))
          runSolver(runner, platforms, problems, precision, solver.variant.name);
      }
    }
  }
}

}  // namespace lockstep::bench
