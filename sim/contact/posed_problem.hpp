// A contact problem on its own, with no scene around it, so that a solver can be timed on exactly
// the work that it is given.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "sim/contact/dense.hpp"
#include "sim/core/arena.hpp"
#include "sim/core/memory.hpp"
#include "sim/core/timing.hpp"

namespace lockstep {

struct ContactProblem {
  std::vector<Mobility<double>> mobility;  // for each body
  std::vector<Twist<double>> freeVelocity;
  std::vector<Contact<double>> contacts;
  std::vector<Vec3d> start;  // P, for each contact
  double friction;

  [[nodiscard]] int count() const { return static_cast<int>(contacts.size()); }
};

struct SolverRun {
  double uploadMs;
  double solveMs;  // with the step sizes, the matrix and the residuals
  double downloadMs;
  int iterations;
  double residual;
  std::vector<Vec3d> percussions;
};

// Solves from the problem's start, for exactly that many iterations.
using SolverTrial = std::function<SolverRun(int iterations)>;

template <class Real, class Executor>
class PosedProblem {
 public:
  using Solver = void (*)(Executor&, const ContactSystem<Real>&);

  PosedProblem(Executor executor, const ContactProblem& problem, bool dense)
      : executor_(std::move(executor)) {
    convert(problem);
    ContactSystem<Real>& s = system_;
    s.state.count = static_cast<int>(mobility_.size());
    s.capacity = problem.count();
    s.friction = static_cast<Real>(problem.friction);
    arena_.allocate(1, s.state.status);
    arena_.allocate(s.state.count + 1, s.incidenceStart, s.mobility, s.freeVelocity, s.velocity);
    arena_.allocate(s.capacity, s.contacts, s.percussion, s.bias, s.constant, s.slip, s.change,
                    s.stepSizes);
    arena_.allocate(incidences_.size(), s.incidences);
    arena_.allocate(dense ? DenseMatrix<Real>::entriesFor(s.capacity) : 0, s.matrix);
    executor_.reserve(std::max(s.capacity, s.state.count + 1));
  }

  SolverRun run(Solver solver, int iterations) {
    ContactSystem<Real>& s = system_;
    s.limits = {.iterations = iterations, .tolerance = 0};
    SolverRun run{};
    Stopwatch stopwatch;
    upload();
    run.uploadMs = stopwatch.lap();
    solver(executor_, s);
    const ContactReport report = executor_.download(s.state.status, 1).front().contact;
    run.solveMs = stopwatch.lap();
    const std::vector<Vec3<Real>> percussions = executor_.download(s.percussion, s.capacity);
    run.downloadMs = stopwatch.lap();

    run.iterations = report.iterations;
    run.residual = report.residual;
    for (const Vec3<Real>& p : percussions) run.percussions.push_back(p.template as<double>());
    return run;
  }

 private:
  void convert(const ContactProblem& problem) {
    for (const auto& [mass, inertia] : problem.mobility)
      mobility_.push_back({static_cast<Real>(mass), static_cast<Real>(inertia)});
    for (const Twist<double>& u : problem.freeVelocity)
      freeVelocity_.push_back({u.linear.as<Real>(), u.angular.as<Real>()});

    std::vector<std::vector<Incidence>> ofBody(mobility_.size());
    for (int k = 0; k < problem.count(); ++k) {
      const Contact<double>& c = problem.contacts[k];
      contacts_.push_back({{c.body[0], c.body[1]},
                           c.normal.as<Real>(),
                           c.tangent.as<Real>(),
                           {c.lever[0].as<Real>(), c.lever[1].as<Real>()}});
      constant_.push_back(contacts_.back().relativeVelocity(freeVelocity_.data()));
      start_.push_back(problem.start[k].as<Real>());
      for (int side = 0; side < c.sides(); ++side) ofBody[c.body[side]].push_back({k, side});
    }
    for (const std::vector<Incidence>& own : ofBody) {
      incidences_.insert(incidences_.end(), own.begin(), own.end());
      incidenceStart_.push_back(std::ssize(incidences_));
    }
  }

  void upload() {
    const ContactSystem<Real>& s = system_;
    executor_.upload(s.state.status, std::vector{StepStatus{.contact = {.contacts = s.capacity}}});
    executor_.upload(s.mobility, mobility_);
    executor_.upload(s.freeVelocity, freeVelocity_);
    executor_.upload(s.incidenceStart, incidenceStart_);
    executor_.upload(s.incidences, incidences_);
    executor_.upload(s.contacts, contacts_);
    executor_.upload(s.constant, constant_);
    executor_.upload(s.bias, std::vector<Vec3<Real>>(s.capacity));
    executor_.upload(s.percussion, start_);
  }

  Executor executor_;
  Arena<Executor> arena_;
  ContactSystem<Real> system_{};

  std::vector<Mobility<Real>> mobility_;
  std::vector<Twist<Real>> freeVelocity_;
  std::vector<std::int64_t> incidenceStart_{0};
  std::vector<Incidence> incidences_;
  std::vector<Contact<Real>> contacts_;
  std::vector<Vec3<Real>> constant_;
  std::vector<Vec3<Real>> start_;
};

// `row` is from the table of solvers that suits the executor.
template <class Real, class Executor, class Row>
SolverTrial solverTrialOn(Executor executor, const ContactProblem& problem, const Row& row) {
  if (row.dense) {
    requireMemory("the dense matrix", DenseMatrix<Real>::bytesFor(problem.count()), "this back end",
                  Executor::availableMemory());
  }
  const auto posed =
      std::make_shared<PosedProblem<Real, Executor>>(std::move(executor), problem, row.dense);
  return [posed, solver = row.run.template get<Real>()](int iterations) {
    return posed->run(solver, iterations);
  };
}

}  // namespace lockstep
