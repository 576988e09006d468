// A world in an executor's memory, and the order of a step's stages. Both back ends are this class
// plus their own force kernels, solvers and ways of waiting.
#pragma once

#include <optional>

#include "sim/core/cancellation.hpp"
#include "sim/core/errors.hpp"
#include "sim/integrate/inner_steps.hpp"
#include "sim/integrate/kick_drift.hpp"
#include "sim/step/body_store.hpp"
#include "sim/step/checks.hpp"
#include "sim/step/force_store.hpp"
#include "sim/step/observe.hpp"
#include "sim/step/rigid/assembly.hpp"
#include "sim/step/rigid/coloring.hpp"
#include "sim/step/rigid/contact_store.hpp"
#include "sim/step/rigid/detection.hpp"
#include "sim/step/rigid/moreau.hpp"
#include "sim/step/rigid/outcome.hpp"

namespace lockstep {

// The parts of a step that a back end supplies.
template <class Real>
class StepParts {
 public:
  virtual ~StepParts() = default;
  virtual void computeForces() = 0;

  // Returns false to leave the first kick and the drift to the executor.
  virtual bool driftElsewhere() { return false; }
  // The places to time a stage, or to wait for it.
  virtual void beginStage(Stage stage) = 0;
  virtual void endStage() = 0;

  template <class Work>
  void inStage(Stage stage, Work work) {
    beginStage(stage);
    work();
    endStage();
  }
};

template <class Real, class Executor>
class Stepper {
 public:
  Stepper(Executor& executor, const World& world, const Settings& settings)
      : executor_(executor),
        settings_(settings),
        units_(unitsFor(world, settings)),
        field_(world.field),
        inner_(world.subdivision),
        bodies_(executor, world, units_),
        forces_(executor, world, settings, units_, state()) {
    requireWellPosed(world, settings);
    ids_.reserve(world.bodies.size());
    for (const Body& body : world.bodies) ids_.push_back(body.id);
    if (world.isRigid()) contact_.emplace(executor, world, state(), units_.mass, gravitates());
  }

  // `solvers` is the back end's table of them.
  template <class Row>
  void configure(const Settings& settings, std::span<const Row> solvers) {
    if (contact_) {
      const Row& row = rowNamed(solvers, settings.solver);
      contact_->configure(settings, row.needs);
      solver_ = row.run.template get<Real>();
    }
    const StepStatus status = bodies_.status();
    inner_.followDt(status.stepsBegun, settings.dt / settings_.dt);
    settings_ = settings;
    applyInnerStep();
  }

  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const StateView<Real>& state() const { return bodies_.state(); }
  [[nodiscard]] const ForceProblem<Real>& forceProblem() const { return forces_.problem(); }
  [[nodiscard]] const Units& units() const { return units_; }
  [[nodiscard]] bool gravitates() const {
    return settings_.gravitationalConstant != 0 && state().count > 0;
  }
  [[nodiscard]] bool isRigid() const { return contact_.has_value(); }
  [[nodiscard]] Vec3d field() const { return field_; }
  [[nodiscard]] const InnerSteps& innerSteps() const { return inner_; }

  [[nodiscard]] ParticleStep<Real> particleStep(const Settings& settings) const {
    return {state(), settings.integrator,
            static_cast<Real>(inner_.lengthFor(settings.dt) / units_.time),
            settings.stepTolerance / units_.velocity(), inner_.halvings() > 0};
  }

  // One inner step. It only enqueues: nothing here waits, allocates or reads back.
  void step(StepParts<Real>& parts) {
    if (contact_) {
      stepRigidBodies(parts);
    } else {
      stepPointMasses(parts);
    }
  }

  void stepPointMasses(StepParts<Real>& parts) {
    const ParticleStep<Real> step = particleStep(settings_);
    if (!parts.driftElsewhere()) {
      parts.beginStage(Stage::integrate);
      executor_.forEach(state().count, [=] LOCKSTEP_TASK(int body) { step.beforeForces(body); });
      parts.endStage();
    }
    applyGravity(parts);
    parts.beginStage(Stage::integrate);
    executor_.forEach(state().count, [=] LOCKSTEP_TASK(int body) { step.afterForces(body); });
    parts.endStage();
  }

  void stepRigidBodies(StepParts<Real>& parts) {
    solveContacts(parts, [] {});
    parts.inStage(Stage::integrate, [&] {
      driftToEnd(executor_, contact_->system());
      closeStep(executor_, contact_->system());
    });
  }

  // Takes the next inner step, since only its end shows whether it will stand, and then takes it
  // back. Nothing else may be running, and the buffers may move.
  ContactProblem nextProblem(StepParts<Real>& parts) {
    for (;;) {
      ContactProblem problem;
      solveContacts(parts, [&] { problem = contact_->downloadProblem(); });
      driftToEnd(executor_, contact_->system());
      const StepStatus status = bodies_.status();
      if (!status.faulted() || status.faultKind() == Fault::solverDiverged) {
        takeBack(status);
        return problem;
      }
      closeStep(executor_, contact_->system());
      recover(status);
    }
  }

  // Puts back the state from before the inner step that failed, once nothing is running. If more
  // room, a wider margin or shorter inner steps mend the fault, they can go on from there.
  // Otherwise this throws StepError.
  void recover(const StepStatus& failed) {
    const StepStatus good = takeBack(failed);
    // The failed step has widened it.
    if (failed.faultKind() == Fault::marginTooNarrow) return;
    if (failed.faultKind() == Fault::contactsOverflow) {
      try {
        return contact_->grow(failed.contactsFound);
      } catch (const InputError& tooLarge) {
        fail(tooLarge.what(), good);
      }
    }
    if (failed.faultKind() != Fault::stepTooLong ||
        !inner_.shorten(good.stepsBegun, failed.excess.value()))
      fail(describeFault(failed, settings_.limits, contact_.has_value(), ids_), good);
    restartExcess(good);
  }

  // Takes the status at each of InnerSteps' stops, with nothing running.
  void review(StepStatus status) {
    if (!inner_.isDueForReview(status.stepsBegun)) return;
    inner_.review(status.stepsBegun, status.excess.value());
    restartExcess(status);
    // With fewer, the run is about to end in the usual way.
    constexpr int manyHalvings = 8;
    if (inner_.halvings() >= manyHalvings && Cancellation().wanted()) {
      status.raise(Fault::stopped);
      fail(describeFault(status, settings_.limits, contact_.has_value(), ids_), status);
    }
  }

  void download(World& world) const {
    bodies_.download(world);
    world.adaptive = {};
    const StepStatus status = bodies_.status();
    world.subdivision = {inner_.halvings(), inner_.untilReview(status.stepsBegun),
                         inner_.halvings() > 0 ? status.excess.value() : 0};
    if (contact_) contact_->download(world);
  }

  void download(int index, Body& body) const {
    bodies_.download(index, body);
    if (contact_) contact_->download(index, body);
  }

  std::vector<ContactMark> contactMarks(const DisplayMapping& mapping) {
    const std::size_t count = contact_->count();
    if (marks_.size() < count) marks_ = Marks(contact_->system().problem.capacity);
    writeContactMarks(executor_, contact_->system(), mapping, units_.mass, marks_.data());
    std::vector<ContactMark> marks = executor_.download(marks_.data(), count);
    std::erase_if(marks, [](const ContactMark& mark) { return mark.body == noBody; });
    return marks;
  }

  [[nodiscard]] Diagnostics inWorldUnits(Diagnostics d) const {
    d.energy = {d.energy.kinetic * units_.energy(), d.energy.potential * units_.energy()};
    d.momentum = units_.momentum() * d.momentum;
    d.momentumScale *= units_.momentum();
    d.angularMomentum = units_.momentum() * units_.length * d.angularMomentum;
    d.angularMomentumScale *= units_.momentum() * units_.length;
    d.ledger = d.ledger.scaled(units_.mass);
    d.liftingEnergy *= units_.energy();
    d.centerOfMass = units_.length * d.centerOfMass;
    for (double& radius : d.lagrangianRadii) radius *= units_.length;
    return d;
  }

  // Moreau's step leaves the accelerations of its midpoint.
  [[nodiscard]] bool forcesLag() const { return isRigid() && gravitates(); }

  [[nodiscard]] DisplayMapping inOwnUnits(const DisplayMapping& mapping) const {
    const double unit = mapping.quantity == Quantity::speed  ? units_.velocity()
                        : mapping.quantity == Quantity::mass ? units_.mass
                                                             : units_.acceleration();
    return {(1 / units_.length) * mapping.origin, mapping.scale * units_.length, mapping.quantity,
            mapping.quantityUnit * unit, (1 / units_.velocity()) * mapping.drift};
  }

  void publish(const DisplayMapping& mapping, Vec4f* display) {
    writeDisplay(executor_, state(), inOwnUnits(mapping), display);
  }

  // Public, since nvcc wants that of a function that holds a device lambda.
  StepStatus takeBack(StepStatus status) {
    const StateView<Real> view = state();
    executor_.forEach(contact_ ? 0 : view.count,
                      [=] LOCKSTEP_TASK(int body) { view.now.copyBody(body, view.lastGood); });
    status.fault = StepStatus::noFault;
    status.halted = 0;
    --status.stepsBegun;
    bodies_.setStatus(status);
    if (contact_) mirrorAll(executor_, contact_->system());
    return status;
  }

 private:
  using Marks = typename Executor::template Buffer<ContactMark>;

  void applyInnerStep() {
    if (contact_) contact_->setStep(settings_.dt, inner_.lengthFor(1));
  }

  void restartExcess(StepStatus status) {
    status.excess = {};
    bodies_.setStatus(status);
    applyInnerStep();
  }

  [[noreturn]] void fail(const std::string& cause, const StepStatus& good) {
    const auto [steps, shareOfNext] = inner_.abandonStep(good.stepsBegun);
    applyInnerStep();
    throw StepError(cause, steps, shareOfNext * settings_.dt);
  }

  void solve(const Problem<Real>& problem) {
    solver_(executor_, problem, contact_->system().delassus);
    applyPercussions(executor_, contact_->system());
  }

  template <class Assembled>
  void solveContacts(StepParts<Real>& parts, Assembled whenAssembled) {
    const RigidSystem<Real>& system = contact_->system();
    parts.inStage(Stage::integrate, [&] { driftToMidpoint(executor_, system); });
    applyGravity(parts);
    parts.inStage(Stage::collide, [&] {
      findContacts(executor_, system);
      colorContacts(executor_, system);
      assembleProblem(executor_, system);
    });
    whenAssembled();
    parts.inStage(Stage::solve, [&] {
      solve(system.problem);
      if (system.bounces && system.hasFriction) solve(assembleAgainstGains(executor_, system));
      settleContacts(executor_, system);
    });
  }

  void applyGravity(StepParts<Real>& parts) {
    if (gravitates()) parts.inStage(Stage::forces, [&] { parts.computeForces(); });
  }

  Executor& executor_;
  Settings settings_;
  Units units_;
  Vec3d field_;
  InnerSteps inner_;
  std::vector<std::int64_t> ids_;
  BodyStore<Real, Executor> bodies_;
  ForceStore<Real, Executor> forces_;
  std::optional<ContactStore<Real, Executor>> contact_;
  Solver<Real, Executor> solver_ = nullptr;
  Marks marks_;
};

}  // namespace lockstep
