// The public Simulation, which checks what it is given and hands it to an Engine.
#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "engine/engine.hpp"
#include "engine/io/orbits/write_elements.hpp"
#include "engine/library/access.hpp"
#include "engine/load/definitions.hpp"
#include "sim/core/cancellation.hpp"

namespace lockstep {
namespace {

// Sets a flag for as long as it lives.
class RaisedFlag {
 public:
  explicit RaisedFlag(bool& flag) : flag_(flag), before_(std::exchange(flag, true)) {}
  RaisedFlag(const RaisedFlag&) = delete;
  RaisedFlag& operator=(const RaisedFlag&) = delete;
  ~RaisedFlag() { flag_ = before_; }

 private:
  bool& flag_;
  bool before_;
};

Vector3 publicVector(Vec3d v) { return {v.x, v.y, v.z}; }

std::vector<Vector3> publicVectors(std::span<const Vec3d> vectors) {
  std::vector<Vector3> result(vectors.size());
  std::ranges::transform(vectors, result.begin(), publicVector);
  return result;
}

std::vector<Vector3> vectorsOf(const World& world, Vec3d Body::*member) {
  std::vector<Vector3> result(world.bodies.size());
  std::ranges::transform(world.bodies, result.begin(), publicVector, member);
  return result;
}

void requireNoOutputs(const Layer& user) {
  for (const Assignment& each : user) {
    if (each.option->is(trait::output) || each.name() == "every")
      each.fail(
          "is for the program; the library writes files with save, and has watch for a series");
  }
}

template <class Input>
RunSpec loadWithoutOutputs(const Input& input, const std::vector<Setting>& settings,
                           Platforms& platforms) {
  Layer user = layerFrom(settings);
  requireNoOutputs(user);
  RunSpec scene = loadAsTyped(input, user, platforms);
  for (const Output& output : outputsOf(scene.options))
    scene.notes.push_back(
        fmt::format("the library does not write {}, which the scene names", output.path.string()));
  return scene;
}

}  // namespace

struct Simulation::Parts {
  Parts(Platforms& platforms, RunSpec scene) : running(platforms, std::move(scene)) {}
  template <class Input>
  Parts(const Input& input, const std::vector<Setting>& settings)
      : ownPlatforms(std::in_place),
        running(*ownPlatforms, loadWithoutOutputs(input, settings, *ownPlatforms)) {
    running.makeScheduledEdits();
  }

  Engine& engine() {
    if (*inForce)
      throw InputError("a force must not use its simulation; it is given all that it needs");
    return running;
  }

  // For what a watcher must not do.
  Engine& engineAtRest() {
    requireNot(stepping || queueing);
    return engine();
  }

  static void requireNot(bool amongSteps) {
    if (amongSteps)
      throw InputError(
          "the simulation is in the middle of its steps, so this has to wait until they end");
  }

  void queueSteps(int count) {
    requireNot(queueing);
    const RaisedFlag flag(queueing);
    engine().advance(count);
  }

  // Steps to that end, and then puts the options' own back.
  bool stepTo(std::optional<std::int64_t> steps, std::optional<double> until,
              const StopRequest& stop) {
    const Options& options = engineAtRest().options();
    const auto [ownSteps, ownUntil] = std::pair(options.steps, options.until);
    const UnitSystem ownScale = options.scale;
    const auto putBack = [&, ownSteps = ownSteps, ownUntil = ownUntil] {
      // A watcher or the schedule may have changed the units meanwhile.
      const double factor = conversionBetween(ownScale, options.scale).of(dimension::time);
      running.setEnd(ownSteps, ownUntil ? std::optional(factor * *ownUntil) : std::nullopt);
    };
    running.setEnd(steps, until);
    try {
      const bool ended = stepToEnd(stop);
      putBack();
      return ended;
    } catch (...) {
      putBack();
      throw;
    }
  }

  bool stepToEnd(const StopRequest& stop) {
    const RaisedFlag flag(stepping);
    Clock::requireReachableEnd(running.time(), running.options());
    // A divided step cannot be taken back whole, so it gets a moment to end.
    constexpr double patienceMs = 500;
    std::atomic<double> stoppedAtMs = 0;
    const CancellationScope scope(stop, [&] {
      if (!stop || !stop()) return false;
      if (stoppedAtMs == 0) stoppedAtMs = hostClockMs();
      return hostClockMs() > stoppedAtMs + patienceMs;
    });
    try {
      if (otherLoop) otherLoop();
      while (!otherLoop && !running.atEnd() && !(stop && stop())) {
        queueSteps(running.unseenFrameSteps());
        running.takeTimeReports();
      }
      running.finish();
    } catch (const Cancelled&) {
      return false;
    }
    return running.atEnd();
  }

  std::optional<DeviceArray> onDevice(BodyVector vector) {
    engine().finish();
    const std::optional<DeviceVectors> copy = running.backend().copyOnDevice(vector, {});
    if (!copy) return std::nullopt;
    return DeviceArray{copy->data, running.backend().scene().ids.size(), copy->device};
  }

  // Shared with the forces, which a State may keep for longer than this lives.
  std::shared_ptr<bool> inForce = std::make_shared<bool>(false);
  bool stepping = false;
  bool queueing = false;
  std::optional<Platforms> ownPlatforms;
  Engine running;
  std::function<void()> otherLoop;
};

Simulation SimulationAccess::start(Platforms& platforms, RunSpec scene) {
  Simulation simulation = load(platforms, std::move(scene));
  simulation.parts_->running.makeScheduledEdits();
  return simulation;
}

Simulation SimulationAccess::load(Platforms& platforms, RunSpec scene) {
  return Simulation(std::make_unique<Simulation::Parts>(platforms, std::move(scene)));
}
Readout& SimulationAccess::readoutOf(Simulation& simulation) { return simulation.parts_->engine(); }
void SimulationAccess::stepWith(Simulation& simulation, std::function<void()> loop) {
  simulation.parts_->otherLoop = std::move(loop);
}
Engine& SimulationAccess::engineOf(Simulation& simulation) {
  return simulation.parts_->engineAtRest();
}

Simulation::Simulation(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Simulation::Simulation(const std::string& input, const std::vector<Setting>& settings)
    : Simulation(std::make_unique<Parts>(input, settings)) {}
Simulation::Simulation(const Scene& scene, const std::vector<Setting>& settings)
    : Simulation(std::make_unique<Parts>(scene, settings)) {}
Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

bool Simulation::step(std::int64_t count, const StopRequest& stop) {
  constexpr std::int64_t mostSteps = std::int64_t{1} << 60;
  if (count < 0 || count > mostSteps)
    throw InputError(fmt::format(
        "the count of steps must be from 0 to 2^60, not {}; a negative dt runs gravity backwards",
        count));
  return parts_->stepTo(parts_->running.step() + count, {}, stop);
}

bool Simulation::runUntil(const SettingValue& time, const StopRequest& stop) {
  return parts_->stepTo(
      {}, optionsFrom(layerFrom({{"until", time}}), parts_->engine().options()).until, stop);
}

bool Simulation::run(const StopRequest& stop) {
  const Options& options = parts_->engineAtRest().options();
  if (!options.steps && !options.until)
    throw InputError("this run has no end; give steps or until");
  return parts_->stepToEnd(stop);
}

void Simulation::queueSteps(int count) {
  if (count < 0) throw InputError("the count of steps must not be negative");
  parts_->queueSteps(count);
}

bool Simulation::atEnd() const { return parts_->engine().atEnd(); }
void Simulation::removeEnd() { parts_->engineAtRest().setEnd({}, {}); }

void Simulation::set(const std::vector<Setting>& settings) {
  const Layer changes = layerFrom(settings);
  for (const Assignment& change : changes) {
    if (change.option->effect == Effect::restart || change.option->effect == Effect::launch)
      change.fail("cannot change during a run");
  }
  Engine& engine = parts_->engine();
  std::vector<std::string> notes;
  engine.changeAll(withUserKernels(changes, engine.platforms(), engine.options().device, notes));
  for (std::string& note : notes) engine.note(std::move(note));
}

SettingValue Simulation::get(const std::string& name) const {
  const Engine& engine = parts_->engine();
  return settingValueOf(optionsInUse(engine.options(), engine.plan()).assignment(name));
}

std::vector<BodyId> Simulation::apply(const Edit& edit) {
  Engine& engine = parts_->engine();
  return engine.edit(worldEditOf(edit, engine.backend().scene()));
}

void Simulation::edit(const std::string& verb, const std::string& table) {
  parts_->engine().makeHappen(eventOf(verb, table));
}

void Simulation::cueMotions() { edit("event", "turn"); }
void Simulation::refreshForces() { edit("refresh", "{}"); }

void Simulation::addForce(ExternalForce force) {
  if (!force) throw InputError("the force is empty");
  std::vector<ForceFunction> forces = parts_->engine().forces();
  forces.emplace_back([force = std::move(force), inForce = parts_->inForce](
                          const ForceArguments& bodies, std::span<Vec3d> accelerations) {
    const RaisedFlag flag(*inForce);
    std::vector<Vector3> added(accelerations.size());
    force({bodies.time, bodies.masses, publicVectors(bodies.positions),
           publicVectors(bodies.velocities)},
          added);
    for (std::size_t i = 0; i < added.size(); ++i) {
      accelerations[i] += Vec3d{added[i][0], added[i][1], added[i][2]};
      if (!isFinite(accelerations[i]))
        throw StepError(fmt::format(
            "an added force is not finite at time {}, for the body at index {}", bodies.time, i));
    }
  });
  parts_->engine().setForces(std::move(forces));
}

void Simulation::removeForces() { parts_->engine().setForces({}); }

void Simulation::watch(std::int64_t interval, std::function<void()> watcher) {
  if (interval < 1 || !watcher)
    throw InputError("watch needs a function, and an interval of at least 1 step");
  parts_->engineAtRest().every(interval, Ends::ifDue,
                               [watcher = std::move(watcher)](Readout& /*run*/) { watcher(); });
}

State Simulation::saveState() {
  return State(std::make_shared<const SavedRun>(parts_->engineAtRest().save()));
}

void Simulation::restore(const State& state) { parts_->engineAtRest().restore(*state.saved_); }

void Simulation::save(const std::filesystem::path& path) {
  Engine& engine = parts_->engine();
  layerFrom({{"out", path.string()}});  // checks its ending
  if (engine.scene().provenance.read(path) && !goesOnInPlace(path, engine.scene()))
    throw InputError(
        fmt::format("{} is an input of this run, and saving would replace it", path.string()));
  for (std::string& warning : writeSnapshot(path, engine.snapshot()))
    engine.note(std::move(warning));
}

double Simulation::time() const { return parts_->engine().time(); }
std::int64_t Simulation::stepCount() const { return parts_->engine().totalSteps(); }
std::size_t Simulation::bodyCount() const { return parts_->engine().backend().scene().ids.size(); }
std::vector<BodyId> Simulation::ids() const { return parts_->engine().backend().scene().ids; }
std::vector<double> Simulation::masses() const { return parts_->engine().backend().scene().masses; }

std::vector<Vector3> Simulation::positions() {
  return vectorsOf(parts_->engine().currentWorld(), &Body::position);
}
std::vector<Vector3> Simulation::velocities() {
  return vectorsOf(parts_->engine().currentWorld(), &Body::velocity);
}
std::vector<Vector3> Simulation::accelerations() {
  return vectorsOf(parts_->engine().currentWorld(), &Body::acceleration);
}

std::vector<double> Simulation::potentials() {
  std::vector<double> potentials = parts_->engine().potentials();
  potentials.resize(bodyCount());
  return potentials;
}

std::vector<Rotation> Simulation::orientations() {
  const World& world = parts_->engine().currentWorld();
  std::vector<Rotation> result(world.bodies.size());
  std::ranges::transform(
      world.rigidBodies, result.begin(),
      [](const Quaternion<double>& q) {
        return Rotation{q.w, q.x, q.y, q.z};
      },
      &RigidBody::orientation);
  return result;
}

std::vector<Vector3> Simulation::angularVelocities() {
  const World& world = parts_->engine().currentWorld();
  std::vector<Vector3> result(world.bodies.size());
  std::ranges::transform(world.rigidBodies, result.begin(), publicVector,
                         &RigidBody::angularVelocity);
  return result;
}

BodyId Simulation::idOf(const std::string& name) const {
  const World& world = parts_->engine().world();
  for (const auto& [body, each] : world.names) {
    if (each == name) return world.bodies[body].id;
  }
  throw InputError(fmt::format("no body is named '{}'", name));
}

std::optional<DeviceArray> Simulation::devicePositions() {
  return parts_->onDevice(BodyVector::position);
}
std::optional<DeviceArray> Simulation::deviceVelocities() {
  return parts_->onDevice(BodyVector::velocity);
}

Measurements Simulation::measure() {
  const Sample sample = parts_->engine().measure();
  const Diagnostics& now = sample.diagnostics;
  return {now.energy.kinetic,
          now.energy.potential,
          sample.readings.energyError,
          publicVector(now.momentum),
          sample.readings.momentumError,
          publicVector(now.angularMomentum),
          sample.readings.angularMomentumError,
          parts_->running.msPerStep()};
}

Measures Simulation::measures() { return parts_->engine().measures(); }

std::vector<JointReading> Simulation::joints() {
  const World& world = parts_->engine().currentWorld();
  std::vector<JointReading> readings;
  readings.reserve(world.joints.size());
  for (const Joint& joint : world.joints) {
    const JointState& state = joint.state;
    readings.push_back({joint.name, world.bodies[joint.body].id, publicVector(state.force),
                        publicVector(state.torque), state.coordinate, state.drive});
  }
  return readings;
}

std::vector<OrbitalElements> Simulation::elements() {
  Engine& engine = parts_->engine();
  return elementsOf(engine.currentWorld(), engine.options().settings.gravitationalConstant);
}

Cluster Simulation::cluster() {
  const ClusterCensus census = parts_->engine().clusterCensus();
  Cluster cluster{publicVector(census.center), census.coreRadius,     census.boundMass,
                  census.halfMassRadius,       census.relaxationTime, {}};
  for (const auto& [first, second, a, e, hardness] : census.binaries)
    cluster.binaries.push_back({first, second, a, e, hardness});
  return cluster;
}

std::vector<std::string> Simulation::takeNotes() { return parts_->engine().takeNotes(); }

}  // namespace lockstep
