// Owns the arrays behind a RigidSystem, and grows them between steps.
#pragma once

#include "sim/constraints/contact_problem.hpp"
#include "sim/constraints/workspace.hpp"
#include "sim/step/rigid/contact_cache.hpp"
#include "sim/step/rigid/energy_ledger.hpp"

namespace lockstep {

template <class Real, class Executor>
class ContactStore {
 public:
  // Masses are in units of `massUnit`, and all else is in the world's.
  ContactStore(Executor& executor, const World& world, StateView<Real> state, double massUnit,
               bool gravitates)
      : executor_(executor), massUnit_(massUnit) {
    const GridPlan plan = planGrid(world);
    system_.state = state;
    system_.field = world.field;
    system_.gravitates = gravitates;
    describeBodies(world, plan);
    describeWalls(world);
    planWallTree(world);
    describeMaterials(world);
    allocateForBodies(plan);
    uploadState(world);

    ContactReport& report = state.status->contact;
    Problem<Real>& problem = system_.problem;
    problem.movesBodies = true;
    // The next step corrects the solver's error at a persistent contact, but not at a bounce.
    problem.roughResidual = SolverLimits::farFromSolved / (system_.bounces ? 1000 : 1);
    problem.counted = &system_.notes->contactCount;
    problem.outcome = &report.solver;
    problem.samples = &report.samples;
    problem.history = report.history;
    problem.historyCapacity = ContactReport::historyCapacity;
    allocateForContacts(contactCapacityFor(state.count, std::ssize(world.contacts)));
    upload(contactsOf<Real>(world, massUnit));
  }

  [[nodiscard]] const RigidSystem<Real>& system() const { return system_; }

  // The number of contacts in the last successful step.
  [[nodiscard]] int count() const { return handover().contactCount; }

  void configure(const Settings& settings, SolverNeeds needs) {
    workspace_.fit(system_.problem.capacity, needs, settings.limits);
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
    const HostContactPoints<Real> contactPoints = downloadContactPoints();
    requireContactMemory(capacity, precisionOf<Real>, Executor::availableMemory());
    workspace_.fit(capacity, needs_, system_.problem.limits);
    // Free the old arrays first, so that old and new need not fit in memory together.
    forContacts_ = {};
    try {
      allocateForContacts(capacity);
    } catch (...) {
      allocateForContacts(system_.problem.capacity);
      upload(contactPoints);
      throw;
    }
    upload(contactPoints);
  }

  void download(World& world) const {
    const std::vector<RigidBodyState> states =
        executor_.download(system_.rigidBodies[parity()], world.rigidBodies.size());
    for (std::size_t i = 0; i < states.size(); ++i) {
      world.bodies[i].position = states[i].position;
      world.bodies[i].velocity = states[i].velocity;
      world.rigidBodies[i].angularVelocity = states[i].angularVelocity;
      world.rigidBodies[i].orientation = states[i].orientation;
    }
    const std::vector<Vec3d> accelerations =
        executor_.download(system_.accelerations[parity()], system_.gravitates ? states.size() : 0);
    for (std::size_t i = 0; i < accelerations.size(); ++i)
      world.rigidBodies[i].lastAcceleration = accelerations[i];
    world.contacts = contactsOf(downloadContactPoints(), massUnit_);
    world.motionTime = handover().motionTime;
    world.contactMemory = handover().memory;
  }

  void download(int index, Body& body) const {
    const RigidBodyState state =
        executor_.download(system_.rigidBodies[parity()] + index, 1).front();
    body.position = state.position;
    body.velocity = state.velocity;
  }

  // The contact problem that was last assembled.
  [[nodiscard]] ContactProblem downloadProblem() const {
    const int contacts = executor_.download(system_.problem.counted, 1).front();
    const MatrixFreeDelassus<Real>& delassus = system_.delassus;
    const auto fetch = [&](const auto* array, int count) {
      return converted<double>(executor_.download(array, array != nullptr ? count : 0));
    };
    BodyProblem form{fetch(delassus.freeVelocity, delassus.bodies),
                     fetch(delassus.inverseInertia, delassus.bodies),
                     fetch(delassus.contacts, contacts), fetch(delassus.bias, contacts)};
    std::vector<Vec3d> start = fetch(system_.problem.percussion, contacts);
    const double inverse = 1 / massUnit_;
    for (BodyVelocity<double>& body : form.freeVelocity) {
      body.inverseMass *= inverse;
      if (body.inverseInertia > 0) body.inverseInertia *= inverse;
    }
    for (Mat3<double>& m : form.inverseInertia) m = {inverse * m.x, inverse * m.y, inverse * m.z};
    for (Vec3d& percussion : start) percussion = massUnit_ * percussion;
    return {std::move(form), std::move(start), true};
  }

 private:
  template <class T>
  T* constant(const std::vector<T>& values) {
    T* array = nullptr;
    forBodies_.allocate(values.size(), array);
    executor_.upload(array, values);
    return array;
  }

  void describeBodies(const World& world, const GridPlan& plan) {
    std::vector<BodyTraits> traits;
    double thinnest = HUGE_VAL;
    double thickest = 0;
    system_.onlySpheres = true;
    for (const RigidBody& rigidBody : world.rigidBodies) {
      traits.push_back({rigidBody.material, plan.levelAtRest[traits.size()], 0});
      thinnest = std::min(thinnest, rigidBody.shape.innerRadius());
      thickest = std::max(thickest, rigidBody.shape.innerRadius());
      if (rigidBody.shape.kind() != ShapeKind::sphere) system_.onlySpheres = false;
    }
    for (const KinematicBody& fixed : world.kinematicBodies) traits[fixed.body].fixed = 1;
    system_.traits = constant(traits);
    system_.thinnest = static_cast<Real>(thinnest);
    system_.thickest = static_cast<Real>(thickest);
    system_.kinematicBodies = constant(world.kinematicBodies);
    system_.fixedCount = static_cast<int>(world.kinematicBodies.size());
  }

  void describeWalls(const World& world) {
    std::vector<WallState<Real>> walls;
    for (const Wall& wall : world.walls) {
      std::vector<ProfilePoint<Real>> profile;
      double reach = 0;
      for (const auto [radius, height] : wall.profile) {
        profile.push_back({static_cast<Real>(radius), static_cast<Real>(height)});
        reach = std::max(reach, std::hypot(radius, height));
      }
      walls.push_back({wall.kind, wall.material, wall.motion, wall.point, wall.axis,
                       constant(profile), static_cast<int>(profile.size()),
                       static_cast<Real>(wall.thickness), reach, wall.body, wall.length});
      if (wall.kind == WallKind::vessel) system_.onlySpheres = false;
    }
    system_.walls = constant(walls);
    system_.wallCount = static_cast<int>(walls.size());
  }

  void planWallTree(const World& world) {
    WallTree& tree = system_.wallTree;
    tree.count = system_.wallCount;
    if (tree.count < WallTree::fewestWalls) return;
    while (tree.sizeOf(tree.levels) > WallTree::branches) ++tree.levels;
    tree.order = constant(orderForTree(world.walls));
    tree.origin = bulkOf(world, 0.5).center;
    forBodies_.allocate(tree.startOf(tree.levels + 1), tree.nodes);
    system_.onlySpheres = false;
  }

  void describeMaterials(const World& world) {
    using Table = SurfaceTable<Real>;
    const auto inUse = [&](Surface<double> surface) {
      if (surface.friction > 0) system_.hasFriction = true;
      if (surface.restitution > 0) system_.bounces = true;
      return Surface<Real>{static_cast<Real>(surface.friction),
                           static_cast<Real>(surface.restitution)};
    };
    std::vector<Surface<Real>> ofMaterial;
    ofMaterial.reserve(world.materialCount());
    for (int i = 0; i < world.materialCount(); ++i)
      ofMaterial.push_back(inUse(world.material(i).surface));
    std::map<std::int64_t, Surface<double>> pairs;
    for (const auto& [first, second, surface] : world.materialPairs)
      pairs[Table::keyOf(first, second)] = surface;
    std::vector<std::int64_t> keys;
    std::vector<Surface<Real>> ofPair;
    for (const auto& [key, surface] : pairs) {
      keys.push_back(key);
      ofPair.push_back(inUse(surface));
    }
    system_.surfaces = {constant(ofMaterial), world.materialCount(), constant(keys),
                        constant(ofPair), static_cast<int>(keys.size())};
  }

  void allocateForBodies(const GridPlan& plan) {
    RigidSystem<Real>& s = system_;
    const std::size_t bodies = s.state.count;
    s.grid.levels = constant(plan.levels);
    s.grid.cellCount = static_cast<int>(plan.cells);
    s.delassus.bodies = s.state.count;
    s.problem.colors.count = colorCount;
    s.problem.colors.tiles = divideRoundingUp(s.state.count, itemsPerTile<BodyVelocity<Real>>);

    forBodies_.allocate(entryRowsFor(s.state.count), s.entries);
    forBodies_.allocate(s.grid.cellCount + 1, s.grid.cellStart);
    forBodies_.allocate(bodies, s.grid.cellOfBody, s.grid.cellOfSlot, s.grid.bodyOfSlot,
                        s.grid.slotOfBody, s.grid.bounds, s.lists[0].ofBody, s.lists[1].ofBody,
                        s.colorsTaken, s.claim, s.uncolored, s.delassus.freeVelocity,
                        s.delassus.velocity, s.grid.levelOfBody, s.rigidBodies[0], s.rigidBodies[1],
                        s.movers, s.impacts, s.averaging, s.moves);
    forBodies_.allocate(s.onlySpheres ? 0 : bodies, s.delassus.inverseInertia, s.orientations);
    forBodies_.allocate((keptNeighbours + 1) * bodies, s.neighbours);
    forBodies_.allocate(bodies + 1, s.contactStart, s.delassus.incidenceStart);
    forBodies_.allocate(s.problem.colors.groups() + 1, s.problem.colors.start);
  }

  void uploadState(const World& world) {
    std::vector<RigidBodyState> states;
    states.reserve(world.rigidBodies.size());
    for (int i = 0; i < world.count(); ++i) {
      states.push_back({world.bodies[i].position, world.bodies[i].velocity,
                        world.rigidBodies[i].angularVelocity, world.rigidBodies[i].orientation});
    }
    executor_.upload(system_.rigidBodies[parity()], states);
    if (system_.gravitates) {
      std::vector<Vec3d> accelerations(world.rigidBodies.size());
      std::ranges::transform(world.rigidBodies, accelerations.begin(),
                             &RigidBody::lastAcceleration);
      for (Vec3d*& each : system_.accelerations) each = constant(accelerations);
    }
    system_.handover = constant(std::vector{Handover{world.motionTime, world.contactMemory,
                                                     static_cast<int>(world.contacts.size()), 0}});
    system_.notes = constant(std::vector<StepNotes>(1));
  }

  void allocateForContacts(int capacity) {
    Arena<Executor> arena;
    RigidSystem<Real> s = system_;
    s.mostContactPoints =
        std::max(capacity, mostContactsIn(Executor::availableMemory(), precisionOf<Real>));
    arena.allocate(capacity, s.lists[0].contactPoints, s.lists[1].contactPoints, s.ends, s.colorOf,
                   s.groupOf, s.sortedGroups, s.contactsByColor, s.delassus.contacts,
                   s.delassus.bias, s.problem.percussion, s.problem.stepSizes, s.corrections,
                   s.aftermaths, s.encounters);
    arena.allocate(2 * static_cast<std::size_t>(capacity), s.delassus.incidences);
    executor_.reserve(std::max(capacity, s.state.count + 1));
    s.problem.capacity = capacity;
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

  [[nodiscard]] HostContactPoints<Real> downloadContactPoints() const {
    const ContactList<Real>& list = system_.lists[parity()];
    return {executor_.download(list.ofBody, system_.state.count),
            executor_.download(list.contactPoints, count())};
  }

  void upload(const HostContactPoints<Real>& host) {
    const ContactList<Real>& list = system_.lists[parity()];
    executor_.upload(list.ofBody, host.ofBody);
    executor_.upload(list.contactPoints, host.contactPoints);
  }

  Executor& executor_;
  double massUnit_;
  RigidSystem<Real> system_{};
  SolverNeeds needs_;
  Arena<Executor> forBodies_;
  Arena<Executor> forContacts_;
  WorkspaceStore<Real, Executor> workspace_;
};

}  // namespace lockstep
