// A running simulation, on the GPU if there is one, and otherwise on the CPU.
//
// Units: as in scene.hpp. No number here is ever in the units that a back end computes in.
// Lifetime: a Simulation owns all its memory. What it returns are copies, which may outlive it.
// Threading: one thread at a time may use a Simulation. Different ones may run side by side.
// Errors: see errors.hpp. A call that throws leaves the last good state.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "lockstep/edit.hpp"
#include "lockstep/errors.hpp"
#include "lockstep/measures.hpp"

namespace lockstep {

// As on the command line, so a quantity may be text with a unit, such as "100 Myr".
using SettingValue = std::variant<bool, std::int64_t, double, std::string>;

// An option of `lockstep run`, without its dashes: {"kernel", "tree"}. See docs/command-line.md.
struct Setting {
  std::string name;
  SettingValue value;
};

// The spans last only for the call, and are in the order of Simulation::ids.
struct ForceInput {
  double time;
  std::span<const double> masses;
  std::span<const Vector3> positions;
  std::span<const Vector3> velocities;
};

// It fills in each body's acceleration, which starts at zero. It runs on the thread that steps,
// once or more a step, and must not use the Simulation. What it throws ends the step and is passed
// on.
using ExternalForce =
    std::function<void(const ForceInput& bodies, std::span<Vector3> accelerations)>;

// Asked often during a long call, and from several threads at once. Once it has returned true it
// must go on doing so until that call ends.
using StopRequest = std::function<bool()>;

// Three doubles for each body, in a GPU's memory, which is freed with the last copy of this.
struct DeviceArray {
  std::shared_ptr<double> data;
  std::size_t bodies;
  int device;  // as CUDA numbers them
};

// The errors are relative, and count from the start or from the last edit.
struct Measurements {
  double kineticEnergy;
  double potentialEnergy;
  double energyError;
  Vector3 momentum;
  double momentumError;
  Vector3 angularMomentum;  // about the origin
  double angularMomentumError;
  double msPerStep;  // the median of recent steps, or 0 before the first
};

// What a joint or a rope did in the last step.
struct JointReading {
  std::string name;
  BodyId body;  // the last of its `bodies`, on which the force and the torque act
  Vector3 force;
  Vector3 torque;     // about the anchor
  double coordinate;  // a hinge's angle, a slider's travel, or a distance
  double drive;       // the motor's torque or force along that coordinate
};

// A body's osculating orbit. Angles are in degrees, from the xy plane and the x axis.
struct OrbitalElements {
  BodyId body;
  double semiMajorAxis;  // negative for a hyperbola, and infinite for a parabola
  double eccentricity;
  double inclination;
  double node;       // the longitude of the ascending node
  double periapsis;  // the argument, from that node
  double meanAnomaly;
  double pericentre;
};

// Two stars that are bound by more than kT, two thirds of the cluster's mean kinetic energy.
struct Binary {
  BodyId first;
  BodyId second;
  double semiMajorAxis;
  double eccentricity;
  double hardness;  // the binding energy over kT
};

// docs/stars.md defines these.
struct Cluster {
  Vector3 center;
  double coreRadius;
  double boundMass;
  double halfMassRadius;
  double relaxationTime;
  std::vector<Binary> binaries;  // the hardest first
};

struct SavedRun;

// A simulation at one moment, with its options and forces. It never changes, and copies share it.
class State {
 private:
  friend class Simulation;
  explicit State(std::shared_ptr<const SavedRun> saved) : saved_(std::move(saved)) {}

  std::shared_ptr<const SavedRun> saved_;
};

class LOCKSTEP_API Simulation {
 public:
  // `input` is a built-in scene's name, or the path of any file that `lockstep run` opens. Options
  // that write files are refused: use `save` and `watch`.
  explicit Simulation(const std::string& input, const std::vector<Setting>& settings = {});
  explicit Simulation(const Scene& scene, const std::vector<Setting>& settings = {});
  Simulation(Simulation&& other) noexcept;
  Simulation& operator=(Simulation&& other) noexcept;
  ~Simulation();

  // Each returns when the steps are done, or with false if it was stopped short of them.
  bool step(std::int64_t count = 1, const StopRequest& stop = {});
  // To exactly that time, with one shorter step at the end.
  bool runUntil(const SettingValue& time, const StopRequest& stop = {});
  // To the end that the option `steps` or `until` gives.
  bool run(const StopRequest& stop = {});
  // For a program with a loop of its own, such as a window's. It starts that many steps, or fewer
  // at the end that the options give, and on a GPU it returns while they run. Whatever reads the
  // bodies waits for them, and throws the StepError of one that failed.
  void queueSteps(int count);
  [[nodiscard]] bool atEnd() const;
  // Lets the run go on past `steps` and `until`.
  void removeEnd();

  // Changes options between two steps, all or none of them.
  void set(const std::vector<Setting>& settings);
  // The value in use, so never "auto" for a variant. Empty text if the option has none.
  [[nodiscard]] SettingValue get(const std::string& name) const;

  // Makes all of the edit or none of it, and returns the ids of the new bodies. The others stay
  // where they are, on a GPU too.
  std::vector<BodyId> apply(const Edit& edit);
  // One of the edits that the window makes, as `--at` takes it: see docs/editing.md. For example,
  // edit("change", "{ friction = 0.1 }").
  void edit(const std::string& verb, const std::string& table);
  // Starts the scene's motions that have `on_cue`. Throws InputError if it has none.
  void cueMotions();
  // Computes the accelerations again. They otherwise follow a change of theta a step later.
  void refreshForces();
  // Files do not keep these. An integrator that was chosen gives way to leapfrog.
  void addForce(ExternalForce force);
  void removeForces();
  // Calls `watcher` between steps, whenever stepCount is a multiple of `interval`. It may read and
  // change the Simulation, but not step it. What it throws ends the stepping and is passed on.
  void watch(std::int64_t interval, std::function<void()> watcher);

  [[nodiscard]] State saveState();
  // The steps that follow repeat those that followed the state, bit for bit.
  void restore(const State& state);
  // As .csv, .tipsy, .vtkhdf, .vtu, .dump or .hdf5, which is also a checkpoint.
  void save(const std::filesystem::path& path);

  [[nodiscard]] double time() const;
  [[nodiscard]] std::int64_t stepCount() const;  // with those of a checkpoint that it started from
  [[nodiscard]] std::size_t bodyCount() const;

  // One for each body, in the order of the input.
  [[nodiscard]] std::vector<BodyId> ids() const;
  [[nodiscard]] std::vector<double> masses() const;
  [[nodiscard]] std::vector<Vector3> positions();
  [[nodiscard]] std::vector<Vector3> velocities();
  [[nodiscard]] std::vector<Vector3> accelerations();  // without contact and the uniform field
  [[nodiscard]] std::vector<double> potentials();  // of mutual gravity and the scene's potentials
  [[nodiscard]] std::vector<Rotation> orientations();
  [[nodiscard]] std::vector<Vector3> angularVelocities();
  // Throws InputError if no body has that name.
  [[nodiscard]] BodyId idOf(const std::string& name) const;

  // Copies that never leave the GPU, or nothing on the CPU.
  [[nodiscard]] std::optional<DeviceArray> devicePositions();
  [[nodiscard]] std::optional<DeviceArray> deviceVelocities();

  [[nodiscard]] Measurements measure();
  // Those of the scene's [[measure]] tables, with a row for every `measures-every` steps of this
  // run.
  [[nodiscard]] Measures measures();
  // In the scene's order. A joint is gone once one of its bodies has been removed.
  [[nodiscard]] std::vector<JointReading> joints();
  // Of all the others, about the heaviest body. Throws InputError without mutual gravity.
  [[nodiscard]] std::vector<OrbitalElements> elements();
  // Of the bodies that have mass. Throws InputError without mutual gravity.
  [[nodiscard]] Cluster cluster();
  // What a user should hear of, such as the options that were chosen, since the last call.
  std::vector<std::string> takeNotes();

 private:
  friend struct SimulationAccess;
  struct Parts;
  explicit Simulation(std::unique_ptr<Parts> parts);

  std::unique_ptr<Parts> parts_;
};

}  // namespace lockstep
