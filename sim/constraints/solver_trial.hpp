// Puts a ContactProblem in an executor's memory, so that a solver can be run and timed on it.
#pragma once

#include <functional>
#include <memory>

#include "sim/constraints/contact_problem.hpp"
#include "sim/constraints/workspace.hpp"
#include "sim/core/timing.hpp"

namespace lockstep {

template <class Real, class Executor>
class AssembledProblem {
 public:
  AssembledProblem(Executor executor, const ContactProblem& problem, SolverNeeds needs)
      : executor_(std::move(executor)), needs_(needs), start_(converted<Real>(problem.start)) {
    problem_.capacity = problem.count();
    problem_.roughResidual = SolverLimits::farFromSolved;
    problem_.movesBodies = problem.ofScene;
    arena_.allocate(problem.count(), problem_.percussion, problem_.stepSizes);
    arena_.allocate(1, problem_.outcome, problem_.samples);
    problem_.counted = hold(std::vector{problem.count()});
    if (needs.colorOrder) {
      Coloring coloring = coloringOf(problem);
      const int colors = static_cast<int>(coloring.start.size()) - 2;
      problem_.colors = {colors, hold(std::move(coloring.start)), hold(std::move(coloring.order))};
    }
    std::visit([&](const auto& form) { delassus_ = delassusFor(form); }, problem.form);
    nodes_ = std::visit([&](const auto& any) { return any.nodes(problem.count()); }, delassus_);
    executor_.reserve(std::max(problem.count(), nodes_) + 1);
  }

  // Every run begins from the problem's initial percussions.
  SolverRun run(Solver<Real, Executor> solver, const SolverLimits& limits) {
    constexpr int mostSamples = 1 << 18;
    workspace_.fit(problem_.capacity, nodes_, needs_, limits);
    Problem<Real> problem = problem_;
    problem.work = workspace_.arrays();
    problem.limits = limits;
    problem.historyCapacity = std::min(limits.iterations / limits.checkEvery + 2, mostSamples);
    Arena<Executor> history;
    history.allocate(problem.historyCapacity, problem.history);

    SolverRun run;
    Stopwatch stopwatch;
    for (const auto& upload : uploads_) upload();
    executor_.upload(problem.percussion, start_);
    run.uploadMs = stopwatch.lap();
    solver(executor_, problem, delassus_);
    run.solution.outcome = executor_.download(problem.outcome, 1).front();
    run.solveMs = stopwatch.lap();
    const std::vector<Vec3<Real>> percussions =
        executor_.download(problem.percussion, problem.capacity);
    run.downloadMs = stopwatch.lap();

    run.solution.percussions = converted<double>(percussions);
    run.solution.history =
        executor_.download(problem.history, executor_.download(problem.samples, 1).front());
    // The solver's own clock starts after the matrix is assembled, but that is part of its cost.
    const float lead = static_cast<float>(run.solveMs) - run.solution.history.back().ms;
    for (ResidualSample& sample : run.solution.history) sample.ms += lead;
    return run;
  }

 private:
  // Allocates an array for the values. Every run uploads them again, so that the copy can be timed.
  template <class T>
  T* hold(std::vector<T> values) {
    T* array = nullptr;
    arena_.allocate(values.size(), array);
    uploads_.push_back([this, array, held = std::move(values)] { executor_.upload(array, held); });
    return array;
  }

  DelassusOperator<Real> delassusFor(const BodyProblem& form) {
    Incidences incidences = incidencesOf(form);
    MatrixFreeDelassus<Real> delassus{.bodies = static_cast<int>(form.freeVelocity.size()),
                                      .freeVelocity = hold(converted<Real>(form.freeVelocity)),
                                      .inverseInertia = hold(converted<Real>(form.inverseInertia)),
                                      .incidenceStart = hold(std::move(incidences.start)),
                                      .contacts = hold(converted<Real>(form.contacts)),
                                      .bias = hold(converted<Real>(form.bias)),
                                      .incidences = hold(std::move(incidences.entries))};
    arena_.allocate(delassus.bodies, delassus.velocity);
    if (form.couples.empty()) return delassus;
    return CoupledDelassus<Real>{delassus, hold(converted<Real>(form.couples)),
                                 hold(converted<Real>(form.jointBlocks))};
  }

  SparseDelassus<Real> delassusFor(const BlockProblem& form) {
    SparseDelassus<Real> delassus{
        hold(form.rowStart),
        hold(form.columns),
        hold(converted<Real>(form.blocks)),
        hold(converted<Real>(form.constant)),
        hold(std::vector<Real>(form.friction.begin(), form.friction.end())),
        hold(converted<Real>(form.bounds))};
    arena_.allocate(form.count(), delassus.slips);
    return delassus;
  }

  Executor executor_;
  SolverNeeds needs_;
  int nodes_ = 0;
  std::vector<Vec3<Real>> start_;
  Arena<Executor> arena_;
  WorkspaceStore<Real, Executor> workspace_;
  std::vector<std::function<void()>> uploads_;
  Problem<Real> problem_{};
  DelassusOperator<Real> delassus_;
};

// `row` is from the table of solvers that suits the executor.
template <class Executor, class Row>
SolverTrial solverTrialOn(Executor executor, const ContactProblem& problem, const Row& row,
                          Precision precision) {
  if (row.needs.matrix)
    requireMatrixMemory(problem.count(), precision, Executor::availableMemory());
  const auto prepareSolve = [&]<class Real>(Solver<Real, Executor> solver) -> SolverTrial {
    const auto assembled =
        std::make_shared<AssembledProblem<Real, Executor>>(std::move(executor), problem, row.needs);
    return
        [assembled, solver](const SolverLimits& limits) { return assembled->run(solver, limits); };
  };
  return precision == Precision::float32 ? prepareSolve(row.run.forSingle)
                                         : prepareSolve(row.run.forDouble);
}

}  // namespace lockstep
