// The order of the stages in Moreau's step: see moreau.hpp.
#pragma once

#include "sim/step/observe.hpp"
#include "sim/step/rigid/assembly.hpp"
#include "sim/step/rigid/coloring.hpp"
#include "sim/step/rigid/contact_store.hpp"
#include "sim/step/rigid/detection.hpp"
#include "sim/step/rigid/moreau.hpp"
#include "sim/step/rigid/outcome.hpp"
#include "sim/step/time_integrator.hpp"

namespace lockstep {

template <class Real, class Executor>
class MoreauIntegrator final : public TimeIntegrator<Real> {
 public:
  MoreauIntegrator(const StepContext<Real, Executor>& context, const World& world,
                   const SceneData& scene)
      : executor_(context.executor),
        forces_(context.forces),
        store_(executor_, world, scene, context.state, context.units.mass,
               forces_.gravitates() || forces_.hasOthers()) {}

  [[nodiscard]] ContactStore<Real, Executor>& store() { return store_; }
  void useSolver(Solver<Real, Executor> solver) { solver_ = solver; }

  void step(StepParts<Real>& parts) override {
    solveContacts(parts, [] {});
    parts.inStage(Stage::integrate, [&] {
      driftToEnd(executor_, store_.system());
      close();
    });
  }

  // A step that stops short of `close`, and so can be taken back. Returns the problem that it
  // solved.
  ContactProblem tryStep(StepParts<Real>& parts) {
    ContactProblem problem;
    solveContacts(parts, [&] { problem = store_.downloadProblem(); });
    driftToEnd(executor_, store_.system());
    return problem;
  }
  void close() { closeStep(executor_, store_.system()); }

  void takeBack() override { mirrorAll(executor_, store_.system()); }
  void addTo(Download& download) const override { store_.addTo(download); }

  std::vector<ContactMark> contactMarks(const DisplayMapping& mapping, double massUnit) {
    const int count = store_.count();
    if (std::cmp_less(marks_.size(), count)) marks_ = Marks(store_.system().capacity);
    writeContactMarks(executor_, store_.system(), mapping, massUnit, marks_.data(), count);
    std::vector<ContactMark> marks = executor_.download(marks_.data(), count);
    std::erase_if(marks, [](const ContactMark& mark) { return mark.body == noBody; });
    return marks;
  }

 private:
  using Marks = typename Executor::template Buffer<ContactMark>;

  void solve(const Problem<Real>& problem) {
    solver_(executor_, problem, store_.system().delassusOperator());
    applyPercussions(executor_, store_.system());
  }

  template <class Assembled>
  void solveContacts(StepParts<Real>& parts, Assembled whenAssembled) {
    const RigidSystem<Real>& system = store_.system();
    parts.inStage(Stage::integrate, [&] { driftToMidpoint(executor_, system); });
    forces_.apply(parts, {.shareOfStep = 0.5, .stepLength = system.dt});
    parts.inStage(Stage::collide, [&] {
      findContacts(executor_, system);
      colorContacts(executor_, system);
      assembleProblem(executor_, system);
    });
    whenAssembled();
    parts.inStage(Stage::solve, [&] {
      solve(system.problem);
      if (system.mayGainEnergy()) solve(assembleAgainstGains(executor_, system));
      settleContacts(executor_, system);
    });
  }

  Executor& executor_;
  ForceList<Real, Executor>& forces_;
  ContactStore<Real, Executor> store_;
  Solver<Real, Executor> solver_ = nullptr;
  Marks marks_;
};

}  // namespace lockstep
