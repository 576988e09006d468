// Owns the arrays behind a RigidSystem, and grows them between steps.
#pragma once

#include "sim/constraints/contact_problem.hpp"
#include "sim/constraints/workspace.hpp"
#include "sim/step/rigid/contact_cache.hpp"
#include "sim/step/rigid/energy_ledger.hpp"
#include "sim/step/rigid/rigid_edit.hpp"
#include "sim/step/rigid/rigid_tables.hpp"

namespace lockstep {

template <class Real, class Executor>
class ContactStore {
 public:
  // Masses are in units of `massUnit`, and all else is in the world's.
  ContactStore(Executor& executor, const World& world, const SceneData& scene,
               StateView<Real> state, double massUnit, bool gravitates)
      : executor_(executor), bodyCapacity_(capacityFor(state.count)) {
    system_.state = state;
    system_.periodic = world.periodic;
    system_.massUnit = massUnit;
    system_.gravitates = gravitates;
    system_.resistsTurning = scene.resistsTurning();
    system_.coupled = scene.needsCouples() ? 1 : 0;
    RigidTables<Real, Executor>(executor_, forBodies_, system_)
        .describeGeometry(scene, meshOfWall_);
    describe(scene,
             std::ssize(world.walls) < WallTree::fewestWalls ? Vec3d{} : bulkOf(world, 0.5).center);
    allocateForBodies();
    uploadState(world);

    ContactReport& report = state.status->contact;
    Problem<Real>& problem = system_.problem;
    problem.movesBodies = true;
    problem.counted = &system_.notes->blockCount;
    problem.outcome = &report.solver;
    problem.samples = &report.samples;
    problem.history = report.history;
    problem.historyCapacity = ContactReport::historyCapacity;
    allocateForContacts(
        contactCapacityFor(state.count, std::ssize(world.contacts) + system_.joints.points));
    upload(contactsOf<Real>(world, massUnit, system_.resistsTurning));
  }

  [[nodiscard]] const RigidSystem<Real>& system() const { return system_; }

  // The number of contacts in the last successful step.
  [[nodiscard]] int count() const { return handover().contactCount; }

  void configure(const Settings& settings, SolverNeeds needs) {
    workspace_.fit(system_.problem.capacity, bodyCapacity_, needs, settings.limits);
    needs_ = needs;
    system_.stepTolerance = settings.stepTolerance;
    system_.problem.limits = settings.limits;
    pointAtWorkspace();
  }

  void setStep(double dt, double innerShare) {
    system_.dt = innerShare * dt;
    system_.shareOfStep = innerShare;
  }

  void grow(std::int64_t contactsFound) {
    const int capacity = contactCapacityFor(system_.state.count, contactsFound);
    Download download(Download::When::now);
    const HostContactPoints<Real> contactPoints = takeContactPoints(download)();
    requireContactMemory(capacity, precisionOf<Real>, Executor::availableMemory());
    workspace_.fit(system_.blockOf(capacity), bodyCapacity_, needs_, system_.problem.limits);
    // Free the old arrays first, so that old and new need not fit in memory together.
    forContacts_ = {};
    try {
      allocateForContacts(capacity);
    } catch (...) {
      allocateForContacts(system_.capacity);
      upload(contactPoints);
      throw;
    }
    upload(contactPoints);
  }

  // The part of an edit that can fail, for want of memory. It then changes nothing.
  void takeUp(const SceneData& edited) { describe(edited, system_.wallTree.origin); }

  // The states of the step before last, which an edit may use as room to work in.
  [[nodiscard]] void* spare() const { return system_.rigidBodies[1 - parity()]; }

  void edit(EditView edit) { editRigidState(executor_, system_, parity(), edit); }

  void addTo(Download& download) const {
    const int now = parity();
    const auto take = [&](const auto* array, int count) {
      return download.take(executor_, array, count);
    };
    download.add([fetch = take(system_.rigidBodies[now], system_.state.count)](World& world) {
      const std::vector<RigidBodyState> states = fetch();
      for (std::size_t i = 0; i < states.size(); ++i) {
        world.bodies[i].position = states[i].position;
        world.bodies[i].velocity = states[i].velocity;
        world.rigidBodies[i].angularVelocity = states[i].angularVelocity;
        world.rigidBodies[i].orientation = states[i].orientation;
        world.rigidBodies[i].outlet = static_cast<int>(states[i].outlet);
      }
    });
    const auto addColumn = [&](const Vec3d* column, Vec3d RigidBody::*field) {
      download.add([fetch = take(column, system_.state.count), field](World& world) {
        const std::vector<Vec3d> values = fetch();
        for (std::size_t i = 0; i < values.size(); ++i) world.rigidBodies[i].*field = values[i];
      });
    };
    if (system_.gravitates) addColumn(system_.accelerations[now], &RigidBody::lastAcceleration);
    if (!system_.onlySpheres) addColumn(system_.spinUps[now], &RigidBody::lastSpinUp);
    download.add([contacts = takeContactPoints(download), last = handover(), gauges = gaugeStates(),
                  fetch = take(system_.joints.states[now], system_.joints.count),
                  massUnit = system_.massUnit](World& world) {
      world.contacts = contactsOf(contacts(), massUnit);
      const std::vector<JointState> joints = fetch();
      for (std::size_t i = 0; i < joints.size(); ++i)
        world.joints[i].state = joints[i].scaled(massUnit);
      for (std::size_t i = 0; i < gauges.size(); ++i) world.gauges[i].state = gauges[i];
      world.motionTime = last.motionTime;
      world.contactMemory = last.memory;
    });
  }

  [[nodiscard]] std::vector<GaugeState> gaugeStates() const {
    return executor_.download(system_.gauges.states, system_.gauges.count);
  }
  [[nodiscard]] double motionTime() const { return handover().motionTime; }

  void download(int index, Body& body) const {
    const RigidBodyState state =
        executor_.download(system_.rigidBodies[parity()] + index, 1).front();
    body.position = state.position;
    body.velocity = state.velocity;
  }

  // The contact problem that was last assembled.
  [[nodiscard]] ContactProblem downloadProblem() const {
    const int blocks = executor_.download(system_.problem.counted, 1).front();
    const int contacts = blocks >> system_.coupled;
    const MatrixFreeDelassus<Real>& delassus = system_.delassus;
    const auto fetch = [&](const auto* array, int count) {
      return converted<double>(executor_.download(array, array != nullptr ? count : 0));
    };
    BodyProblem form{fetch(delassus.freeVelocity, delassus.bodies),
                     fetch(delassus.inverseInertia, delassus.bodies),
                     fetch(delassus.contacts, contacts),
                     fetch(delassus.bias, blocks),
                     fetch(system_.couples, contacts),
                     fetch(system_.joints.blocks, 2 * system_.joints.points)};
    std::vector<Vec3d> start = fetch(system_.problem.percussion, blocks);
    const double inverse = 1 / system_.massUnit;
    for (BodyVelocity<double>& body : form.freeVelocity) {
      body.inverseMass *= inverse;
      body.inverseInertia *= inverse;
    }
    for (auto& [diagonal, offDiagonal] : form.inverseInertia) {
      diagonal = extend(inverse * diagonal.xyz());
      offDiagonal = extend(inverse * offDiagonal.xyz());
    }
    for (JointBlock<double>& block : form.jointBlocks)
      block.bounds = block.bounds.scaled(system_.massUnit);
    for (Vec3d& percussion : start) percussion = system_.massUnit * percussion;
    return {std::move(form), std::move(start), true};
  }

 private:
  template <class T>
  T* constant(const std::vector<T>& values) {
    return forBodies_.keep(executor_, values);
  }

  // If it fails, nothing has changed.
  void describe(const SceneData& scene, Vec3d origin) {
    Arena<Executor> arena;
    RigidSystem<Real> system = system_;
    RigidTables<Real, Executor>(executor_, arena, system).describe(scene, meshOfWall_, origin);
    forScene_ = std::move(arena);
    system_ = system;
  }

  void allocateForBodies() {
    RigidSystem<Real>& s = system_;
    const std::size_t bodies = bodyCapacity_;
    forBodies_.allocate(entryRowsFor(bodyCapacity_), s.entries);
    forBodies_.allocate(bodies, s.grid.cellOfBody, s.grid.cellOfSlot, s.grid.bodyOfSlot,
                        s.grid.slotOfBody, s.grid.bounds, s.lists[0].ofBody, s.lists[1].ofBody,
                        s.colorsTaken, s.claim, s.impactReports, s.delassus.freeVelocity,
                        s.delassus.velocity, s.grid.levelOfBody, s.rigidBodies[0], s.rigidBodies[1],
                        s.movers, s.agitation, s.impacts, s.averaging, s.moves, s.spinUps[0],
                        s.spinUps[1]);
    forBodies_.allocate(s.gravitates ? bodies : 0, s.accelerations[0], s.accelerations[1]);
    forBodies_.allocate((keptNeighbours + 1) * bodies, s.neighbours);
    forBodies_.allocate(bodies + 1, s.pairStart, s.delassus.incidenceStart);
  }

  void uploadState(const World& world) {
    std::vector<RigidBodyState> states;
    states.reserve(world.rigidBodies.size());
    for (int i = 0; i < world.count(); ++i) {
      states.push_back({world.bodies[i].position, world.bodies[i].velocity,
                        world.rigidBodies[i].angularVelocity, world.rigidBodies[i].outlet,
                        world.rigidBodies[i].orientation});
    }
    executor_.upload(system_.rigidBodies[parity()], states);
    const auto send = [&](Vec3d RigidBody::*field, Vec3d* const(&both)[2]) {
      std::vector<Vec3d> values(world.rigidBodies.size());
      std::ranges::transform(world.rigidBodies, values.begin(), field);
      for (Vec3d* each : both) executor_.upload(each, values);
    };
    if (system_.gravitates) send(&RigidBody::lastAcceleration, system_.accelerations);
    send(&RigidBody::lastSpinUp, system_.spinUps);
    std::vector<JointState> joints;
    joints.reserve(world.joints.size());
    for (const Joint& joint : world.joints)
      joints.push_back(joint.state.scaled(1 / system_.massUnit));
    for (JointState*& each : system_.joints.states) each = constant(joints);
    std::vector<GaugeState> gauges(world.gauges.size());
    std::ranges::transform(world.gauges, gauges.begin(), &Gauge::state);
    system_.gauges.states = constant(gauges);
    system_.handover = constant(std::vector{Handover{world.motionTime, world.contactMemory,
                                                     static_cast<int>(world.contacts.size()), 0}});
    system_.grid.margin = &system_.handover->memory.margin;
    system_.notes = constant(std::vector<StepNotes>(1));
    system_.tickets = constant(std::vector<StepTickets>(1));
  }

  void allocateForContacts(int capacity) {
    Arena<Executor> arena;
    RigidSystem<Real> s = system_;
    s.mostContactPoints =
        std::max(capacity, mostContactsIn(Executor::availableMemory(), precisionOf<Real>));
    arena.allocate(capacity, s.lists[0].contactPoints, s.lists[1].contactPoints, s.ends, s.places,
                   s.contactsByColor, s.encounters, s.pairs);
    arena.allocate(s.hasCompounds ? capacity : 0, s.nearPairs);
    arena.allocate(s.blockOf(capacity), s.delassus.bias, s.problem.percussion);
    arena.allocate(s.resistsTurning ? capacity : 0, s.lists[0].torques, s.lists[1].torques);
    if (s.coupled != 0) {
      arena.allocateInTurn(capacity, s.found, s.delassus.contacts, s.aftermaths, s.corrections,
                           s.couples);
      arena.allocate(s.blockOf(capacity), s.problem.stepSizes);
    } else {
      arena.allocateInTurn(capacity, s.found, s.delassus.contacts, s.aftermaths, s.corrections,
                           s.problem.stepSizes);
    }
    const int sources = capacity + bodyCapacity_ + 1;
    arena.allocate(sources, s.pointStart);
    arena.allocate(2 * capacity, s.delassus.incidences, s.sortKeys, s.sortedKeys);
    // The colouring ends before either sort.
    s.hashes = s.sortKeys;
    s.waiting[0] = s.delassus.incidences;
    s.waiting[1] = s.delassus.incidences + capacity;
    executor_.reserve(std::max(sources, 2 * capacity));
    s.capacity = capacity;
    s.problem.capacity = s.blockOf(capacity);
    forContacts_ = std::move(arena);
    system_ = s;
    pointAtWorkspace();
  }

  void pointAtWorkspace() {
    system_.problem.work = workspace_.arrays();
    system_.problem.colors.order = needs_.colorOrder ? nullptr : system_.contactsByColor;
  }

  [[nodiscard]] int parity() const {
    return static_cast<int>(executor_.download(&system_.state.status->stepsBegun, 1).front() % 2);
  }
  [[nodiscard]] Handover handover() const {
    return executor_.download(system_.handover, 1).front();
  }

  std::function<HostContactPoints<Real>()> takeContactPoints(Download& download) const {
    const ContactList<Real>& list = system_.lists[parity()];
    const int points = count();
    return [ofBody = download.take(executor_, list.ofBody, system_.state.count),
            contactPoints = download.take(executor_, list.contactPoints, points),
            torques = download.take(executor_, list.torques, system_.resistsTurning ? points : 0)] {
      return HostContactPoints<Real>{ofBody(), contactPoints(), torques()};
    };
  }

  void upload(const HostContactPoints<Real>& host) {
    const ContactList<Real>& list = system_.lists[parity()];
    executor_.upload(list.ofBody, host.ofBody);
    executor_.upload(list.contactPoints, host.contactPoints);
    executor_.upload(list.torques, host.torques);
  }

  Executor& executor_;
  int bodyCapacity_;
  RigidSystem<Real> system_{};
  SolverNeeds needs_;
  std::vector<MeshView> meshOfWall_;
  Arena<Executor> forScene_;
  Arena<Executor> forBodies_;
  Arena<Executor> forContacts_;
  WorkspaceStore<Real, Executor> workspace_;
};

}  // namespace lockstep
