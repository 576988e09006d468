// A Backend owns one world's state and advances it. A Platform is the hardware that it runs on.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/core/download.hpp"
#include "sim/core/merger.hpp"
#include "sim/core/reports.hpp"
#include "sim/core/scene_data.hpp"
#include "sim/core/timing.hpp"
#include "sim/core/variant.hpp"

namespace lockstep {

struct ContactProblem;
struct SolverRun;
// Each call solves one problem from its start.
using SolverTrial = std::function<SolverRun(const SolverLimits& limits)>;

// What bodies can be coloured by. The last is between two runs, and no back end publishes it.
enum class Quantity { none, speed, acceleration, mass, step, difference };

// Published positions are (x − origin) × scale, so that any units fit a float.
struct DisplayMapping {
  Vec3d origin{};
  double scale = 1;
  // It is published as its logarithm to base 10, for the same reason.
  Quantity quantity = Quantity::none;
  double quantityUnit = 1;
  Vec3d drift{};  // added to every velocity
  float pointRadius =
      0.012F;      // as published, of the ball that stands for a point mass among solids
  double lag = 0;  // for slow motion: the bodies are taken back along their velocities by this time
};

// A display buffer holds a position and the quantity for each point mass. For solids it holds each
// position and radius, then each orientation, and then the quantities, four to an element.
inline std::size_t displayLength(std::size_t bodies, bool rigid) {
  return rigid ? 2 * bodies + (bodies + 3) / 4 : bodies;
}
inline std::size_t displayLength(const World& world) {
  return displayLength(world.bodies.size(), world.isRigid());
}

LOCKSTEP_HD void putSolid(Vec4f* display, int bodies, int body, Vec4f ball, Vec4f orientation,
                          float quantity) {
  display[body] = ball;
  display[bodies + body] = orientation;
  reinterpret_cast<float*>(display + 2 * static_cast<std::size_t>(bodies))[body] = quantity;
}

// One of each body's vectors.
enum class BodyVector { position, velocity, acceleration };

// Three doubles for each body, in a GPU's memory. They are freed with the last copy of this.
struct DeviceVectors {
  std::shared_ptr<double> data;
  int device;
};

// A solid where it is now. With periodic sides, that is its image nearest to what was asked about.
struct PlacedSolid {
  int body;
  int outlet;
  Vec3d position;
  Quaternion<double> orientation;
  Shape<double> shape;
};

// A graphics buffer that a device can write in place. `stream` is the device's queue.
class SharedBuffer {
 public:
  virtual ~SharedBuffer() = default;
  virtual Vec4f* map(void* stream) = 0;
  virtual void unmap(void* stream) = 0;
};

// What drawing and the instruments read from a back end. It takes no step.
class BackendReadout {
 public:
  virtual ~BackendReadout() = default;

  [[nodiscard]] virtual const SceneData& scene() const = 0;
  // Nothing without gravity.
  [[nodiscard]] virtual std::optional<KernelFacts> kernelFacts() const = 0;
  // The mangled name of the CUDA function that sums the forces, or empty.
  [[nodiscard]] virtual std::string kernelSymbol() const = 0;

  // Updates one body's position, velocity and acceleration, once the queued steps are finished.
  virtual void downloadBody(int index, Body& body) = 0;
  // A copy in the world's units, plus `offset`. Nothing unless the state is on a GPU.
  virtual std::optional<DeviceVectors> copyOnDevice(BodyVector vector, Vec3d offset) = 0;
  // Nothing unless each body has a step of its own. It waits for the queued steps.
  virtual std::optional<BlockReport> blockReport() = 0;
  // None under other kernels than the tree.
  virtual std::vector<CellMark> treeCells(const DisplayMapping& mapping, CellChoice choice) = 0;
  // It needs solids.
  virtual std::vector<ContactMark> contactMarks(const DisplayMapping& mapping) = 0;
  // So do these, which wait for the queued steps.
  virtual std::vector<GaugeState> gaugeStates() = 0;
  // Those that may reach into a zone, or without one those that an outlet is about to take.
  virtual std::vector<PlacedSolid> solidsNear(const std::optional<Zone>& zone) = 0;
  virtual double motionTime() = 0;

  // Only the first publishing after a frame is credited to it. The span lasts until the next call.
  virtual std::span<const Vec4f> publishToHost(const DisplayMapping& mapping) = 0;
  // `target` comes from the same platform's share().
  virtual void publishInPlace(const DisplayMapping& mapping, SharedBuffer& target) = 0;
};

// One thread at a time may use a back end. Calls that wait for steps throw StepFault if one failed.
class Backend : public BackendReadout {
 public:
  // Takes settings that Platform::resolve returned. Precision, the law of gravity and the other
  // forces are fixed at load. So is the integrator, unless both share their kicks.
  virtual void configure(const Settings& settings) = 0;

  // If not, the edited world has to be loaded anew.
  [[nodiscard]] virtual bool canEditInPlace(const WorldEdit& edit) const = 0;
  // Changes the bodies where they lie, once the queued steps are finished. If the edit changes the
  // scene, `edited` is the scene after it, and is swapped with the back end's. `resolved` are the
  // settings from then on. The same bits follow as from loading the edited world.
  virtual void edit(const WorldEdit& edit, SceneData& edited, const Settings& resolved) = 0;
  // Computes the forces that edits have outdated. It must come before the next step, and several
  // edits need it only once.
  virtual void refresh() = 0;
  // Computes them although they are up to date, for a profiler to watch, and waits.
  virtual void repeatForces() = 0;

  // Takes `steps` steps, or queues them. `frame` labels their time report.
  virtual void advance(int steps, std::int64_t frame) = 0;
  virtual void finish() = 0;
  virtual std::vector<TimeReport> takeTimeReports() = 0;
  [[nodiscard]] virtual ContactReport contactReport() const = 0;

  // Starts measuring the state that the queued steps lead to, unless a measurement is under way.
  // configure() drops a sample that has not been taken, since it is of other variants.
  virtual void sampleDiagnostics() = 0;
  virtual std::optional<Diagnostics> takeDiagnostics() = 0;
  virtual Diagnostics measureDiagnostics() = 0;

  virtual Download prepareDownload(Download::When when) = 0;
  virtual std::size_t downloadBytes() = 0;
  void download(World& world) { prepareDownload(Download::When::now).into(world); }
  // Each body's potential from the others, by the tree under that kernel. It needs mutual gravity.
  virtual std::vector<double> mutualPotentials() = 0;
  // Since the last call. Once there are any, the downloaded world has to be loaded without them.
  virtual Mergers takeMergers() = 0;
  // It needs solids. The problem is the next step's, and posing it changes nothing.
  virtual ContactProblem nextProblem() = 0;
};

enum class Axis { kernel, sync, solver, reduce };

inline bool hasSeveralSoftenings(const Settings& settings, const Workload& workload) {
  return !settings.typeSoftening.empty() || (settings.ownSoftening && workload.ownSofteningsDiffer);
}

class Platform {
 public:
  virtual ~Platform() = default;

  [[nodiscard]] virtual std::string_view name() const = 0;
  [[nodiscard]] virtual std::string hardware() const = 0;
  // Why nothing can run here and how to mend that, or empty.
  [[nodiscard]] virtual std::string unavailableReason() const = 0;
  [[nodiscard]] virtual std::vector<Variant> variants(Axis axis) const = 0;
  [[nodiscard]] virtual bool has(Integrator integrator) const = 0;
  // About how many gravitating bodies run at a display's frame rate, by a fixed formula.
  [[nodiscard]] virtual int smoothBodyCount(Precision precision) const = 0;
  // Takes a few tenths of a second. `threads` is as in Settings.
  [[nodiscard]] virtual RooflineLimits measureRoofline(int threads) const = 0;

  // What this process has allocated on the host, or all processes on a GPU.
  [[nodiscard]] virtual double bytesInUse() const = 0;

  // Replaces each `auto` with a choice. Throws InputError, with the reason, if the settings cannot
  // run this workload.
  [[nodiscard]] virtual Settings resolve(Settings settings, const Workload& workload) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Backend> load(const World& world,
                                                      const Settings& resolved) const = 0;

  // With the solver, precision and threads of the settings. Throws InputError if it does not fit.
  [[nodiscard]] virtual SolverTrial prepareSolve(const ContactProblem& problem,
                                                 const Settings& resolved) const = 0;

  [[nodiscard]] virtual bool sharesBuffers() const = 0;
  // Opens an OpenGL buffer of the current context for publishInPlace, or throws InputError.
  [[nodiscard]] virtual std::unique_ptr<SharedBuffer> share(unsigned glBuffer) const = 0;

  // They follow the built-in kernels in variants(), and last as long as the platform.
  using UserKernels = std::vector<std::shared_ptr<const UserKernel>>;
  [[nodiscard]] const UserKernels& userKernels() const { return userKernels_; }
  void addKernel(std::shared_ptr<const UserKernel> kernel) {
    userKernels_.push_back(std::move(kernel));
  }

 private:
  UserKernels userKernels_;
};

}  // namespace lockstep
