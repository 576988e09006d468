// A world in an executor's memory: its scene, its state, its forces and its integrator. Both back
// ends are this class plus their own force kernels, solvers and ways of waiting.
#pragma once

#include "sim/core/cancellation.hpp"
#include "sim/core/errors.hpp"
#include "sim/step/body_store.hpp"
#include "sim/step/checks.hpp"
#include "sim/step/external_force.hpp"
#include "sim/step/gravity_store.hpp"
#include "sim/step/point_integrators.hpp"
#include "sim/step/rigid/moreau_integrator.hpp"

namespace lockstep {

template <class Real, class Executor>
class Stepper {
 public:
  Stepper(Executor& executor, const World& world, const Settings& settings)
      : executor_(executor),
        settings_(settings),
        scene_(sceneDataOf(world)),
        units_(unitsFor(world, settings)),
        inner_(world.isRigid() || sharesKicks(settings.integrator) ? world.subdivision
                                                                   : Subdivision{}),
        timeAtMark_(world.time),
        bodies_(executor, world, units_),
        gravity_(executor, scene_, settings, units_, state()),
        forces_(executor, state(), settings.gravitationalConstant != 0 && world.count() > 0) {
    requireWellPosed(world, settings);
    if (gravitates()) executor.reserveForTree(bodies_.capacity());
    for (const ForceFunction& function : settings.forces) {
      forces_.add(std::make_unique<HostForce<Real, Executor>>(
          function, executor, scene_, units_,
          [this](std::int64_t step, double share) { return timeAt(step, share); }));
    }
    if (!world.potentials.empty())
      forces_.add(std::make_unique<PotentialForce<Real, Executor>>(executor));
    if (world.isRigid()) {
      auto moreau = std::make_unique<MoreauIntegrator<Real, Executor>>(context(), world, scene_);
      moreau_ = moreau.get();
      integrator_ = std::move(moreau);
    } else {
      integrator_ = integratorFor(world, context(), forceProblem());
    }
  }
  // Its parts point at each other.
  Stepper(const Stepper&) = delete;
  Stepper& operator=(const Stepper&) = delete;

  [[nodiscard]] StepContext<Real, Executor> context() {
    return {executor_, settings_, units_, inner_, state(), forces_};
  }
  // For point masses, and before the first step.
  void useIntegrator(std::unique_ptr<TimeIntegrator<Real>> integrator) {
    integrator_ = std::move(integrator);
  }

  // `solvers` is the back end's table of them.
  template <class Row>
  void configure(const Settings& settings, std::span<const Row> solvers) {
    if (isRigid()) {
      const Row& row = rowNamed(solvers, settings.solver);
      moreau_->store().configure(settings, row.needs);
      moreau_->useSolver(row.run.template get<Real>());
    }
    const std::int64_t taken = bodies_.status().stepsBegun;
    timeAtMark_ = timeAt(taken);
    stepsAtMark_ = inner_.stepsAt(taken);
    inner_.followDt(taken, settings.dt / settings_.dt);
    settings_ = settings;
    applyInnerStep();
  }

  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const SceneData& scene() const { return scene_; }
  [[nodiscard]] const StateView<Real>& state() const { return bodies_.state(); }
  [[nodiscard]] const ForceProblem<Real>& forceProblem() const { return gravity_.problem(); }
  [[nodiscard]] const Units& units() const { return units_; }
  [[nodiscard]] bool gravitates() const { return forces_.gravitates(); }
  [[nodiscard]] bool isRigid() const { return moreau_ != nullptr; }
  [[nodiscard]] const InnerSteps& innerSteps() const { return inner_; }
  [[nodiscard]] ParticleStep<Real> particleStep(const Settings& settings) {
    return context().particleStep(settings);
  }

  // At least one inner step, and no more than `most`. Returns their number.
  int step(StepParts<Real>& parts, int most = 1) { return integrator_->stepMany(parts, most); }
  [[nodiscard]] std::optional<BlockReport> blockReport() const {
    return integrator_->blockReport();
  }

  Mergers takeMergers() {
    Mergers mergers = integrator_->takeMergers();
    mergers.ledger = mergers.ledger.scaled(units_.mass, units_.length, units_.velocity());
    return mergers;
  }

  // From the accelerations' w, where a back end has just put them.
  [[nodiscard]] std::vector<double> downloadPotentials() const {
    std::vector<double> potentials;
    potentials.reserve(state().count);
    for (const Vec4<Real>& each : executor_.download(state().now.acceleration, state().count))
      potentials.push_back(each.w * units_.velocity() * units_.velocity());
    return potentials;
  }

  // After mutual gravity has been computed between two steps. Solids do not carry accelerations
  // from one step to the next, and so need no others.
  void addOtherForces() {
    if (!isRigid()) forces_.addOthers();
  }

  [[nodiscard]] bool canEditInPlace(const WorldEdit& edit) const {
    return fitsInPlace(edit, scene_, settings_, units_, bodies_.capacity());
  }

  // See Backend::edit. Nothing may be running, and the force problem's arrays move.
  void edit(const WorldEdit& edit, SceneData& edited) {
    Arena<Executor> arena;
    const EditView view = uploadEdit(executor_, edit, state().count, units_, arena);
    if (edit.changesScene()) {
      GravityStore<Real, Executor> gravity(executor_, edited, settings_, units_, state());
      if (isRigid()) moreau_->store().takeUp(edited);
      gravity_ = std::move(gravity);
      std::swap(scene_, edited);
    }
    bodies_.edit(view, isRigid() ? moreau_->store().spare() : state().lastGood.position);
    if (isRigid()) {
      moreau_->store().edit(view);
      mirrorAll(executor_, moreau_->store().system());
    }
    // The tasks read the arena.
    executor_.wait();
  }

  // Takes the next inner step, since only its end shows whether it will stand, and then takes it
  // back. Nothing else may be running, and the buffers may move.
  ContactProblem nextProblem(StepParts<Real>& parts) {
    for (;;) {
      ContactProblem problem = moreau_->tryStep(parts);
      const StepStatus status = bodies_.status();
      if (!status.faulted() || status.faultKind() == Fault::solverDiverged ||
          status.faultKind() == Fault::motorBlocked) {
        takeBack(status);
        return problem;
      }
      moreau_->close();
      recover(status);
    }
  }

  // Puts back the state from before the inner step that failed, once nothing is running. If more
  // room, a wider margin or shorter inner steps mend the fault, they can go on from there.
  // Otherwise this throws StepFault.
  void recover(const StepStatus& failed) {
    const StepStatus good = takeBack(failed);
    // The failed step has widened it.
    if (failed.faultKind() == Fault::marginTooNarrow) return;
    if (failed.faultKind() == Fault::contactsOverflow) {
      try {
        return moreau_->store().grow(failed.contactsFound);
      } catch (const InputError& tooLarge) {
        fail(tooLarge.what(), good);
      }
    }
    if (failed.faultKind() != Fault::stepTooLong ||
        !inner_.shorten(good.stepsBegun, failed.excess.value()))
      fail(describeFault(failed, settings_.limits, isRigid(), scene_.ids), good);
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
      fail(describeFault(status, settings_.limits, isRigid(), scene_.ids), status);
    }
  }

  [[nodiscard]] Download prepareDownload(Download::When when) const {
    Download download(when);
    bodies_.addTo(download);
    const StepStatus status = bodies_.status();
    const Subdivision subdivision{inner_.halvings(), inner_.untilReview(status.stepsBegun),
                                  inner_.halvings() > 0 ? status.excess.value() : 0};
    download.add([subdivision](World& world) {
      world.subdivision = subdivision;
      world.adaptive = {};
      world.mapping = {};
    });
    integrator_->addTo(download);
    return download;
  }

  void download(int index, Body& body) const {
    bodies_.download(index, body);
    if (isRigid()) moreau_->store().download(index, body);
  }

  std::vector<ContactMark> contactMarks(const DisplayMapping& mapping) {
    return moreau_->contactMarks(mapping, units_.mass);
  }

  std::vector<GaugeState> gaugeStates() { return moreau_->store().gaugeStates(); }
  std::vector<PlacedSolid> solidsNear(const std::optional<Zone>& zone) {
    return lockstep::solidsNear(executor_, moreau_->store().system(), zone);
  }
  double motionTime() { return moreau_->store().motionTime(); }

  [[nodiscard]] Diagnostics inWorldUnits(Diagnostics d) const {
    // The accelerations are then not those of gravity alone.
    if (forces_.hasOthers() && !isRigid()) d.forceError.reset();
    // Nor are they those of the steps.
    if (settings_.integrator == Integrator::wisdomHolman) d.forceError.reset();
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

  // Moreau's step leaves the accelerations of its midpoint, and Wisdom and Holman's leaves none.
  [[nodiscard]] bool forcesLag() const {
    return gravitates() && (isRigid() || settings_.integrator == Integrator::wisdomHolman);
  }

  [[nodiscard]] DisplayMapping inOwnUnits(const DisplayMapping& mapping) const {
    const double unit = mapping.quantity == Quantity::speed  ? units_.velocity()
                        : mapping.quantity == Quantity::mass ? units_.mass
                        : mapping.quantity == Quantity::step ? units_.time
                                                             : units_.acceleration();
    return {(1 / units_.length) * mapping.origin,
            mapping.scale * units_.length,
            mapping.quantity,
            mapping.quantityUnit * unit,
            (1 / units_.velocity()) * mapping.drift,
            mapping.pointRadius,
            mapping.lag / units_.time};
  }

  void publish(const DisplayMapping& mapping, Vec4f* display) {
    writeDisplay(executor_, state(), inOwnUnits(mapping), display);
  }

  // Three doubles for each body, in the world's units.
  void copyTo(double* target, BodyVector vector, Vec3d offset) {
    const BodyArrays<Real> now = state().now;
    if (isRigid() && vector != BodyVector::acceleration)
      return writeRigidVectors(executor_, moreau_->store().system(), vector, target);
    if (vector == BodyVector::position)
      return writeVectors(executor_, now.position, state().count, units_.length, offset, target);
    if (vector == BodyVector::velocity)
      return writeVectors(executor_, now.velocity, state().count, units_.velocity(), offset,
                          target);
    writeVectors(executor_, now.acceleration, state().count, units_.acceleration(), offset, target);
  }

 private:
  [[nodiscard]] double timeAt(std::int64_t taken, double share = 1) const {
    return timeAtMark_ + (inner_.stepsAt(taken, share) - stepsAtMark_) * settings_.dt;
  }

  StepStatus takeBack(StepStatus status) {
    status.fault = StepStatus::noFault;
    status.halted = 0;
    --status.stepsBegun;
    bodies_.setStatus(status);
    integrator_->takeBack();
    return status;
  }

  void applyInnerStep() {
    if (isRigid()) moreau_->store().setStep(settings_.dt, inner_.lengthFor(1));
  }

  void restartExcess(StepStatus status) {
    status.excess = {};
    bodies_.setStatus(status);
    applyInnerStep();
  }

  [[noreturn]] void fail(const std::string& cause, const StepStatus& good) {
    const auto [steps, shareOfNext] = inner_.abandonStep(good.stepsBegun);
    applyInnerStep();
    timeAtMark_ += shareOfNext * settings_.dt;
    throw StepFault(cause, steps, shareOfNext * settings_.dt, forces_.takeThrown());
  }

  Executor& executor_;
  Settings settings_;
  SceneData scene_;
  Units units_;
  InnerSteps inner_;
  // One moment, as the world's time and in steps since loading.
  double timeAtMark_;
  double stepsAtMark_ = 0;
  BodyStore<Real, Executor> bodies_;
  GravityStore<Real, Executor> gravity_;
  ForceList<Real, Executor> forces_;
  std::unique_ptr<TimeIntegrator<Real>> integrator_;
  MoreauIntegrator<Real, Executor>* moreau_ = nullptr;  // the integrator, if there are solids
};

}  // namespace lockstep
