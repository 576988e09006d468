#include "sim/step/framed_backend.hpp"

#include <numeric>

#include "sim/constraints/contact_problem.hpp"
#include "sim/core/errors.hpp"
#include "sim/step/frame_change.hpp"

namespace lockstep {
namespace {

// Until the bodies move, they keep every digit that they came with.
void keepingMotion(World& world, const Download::Part& download) {
  std::vector<std::pair<Vec3d, Vec3d>> given;
  given.reserve(world.bodies.size());
  for (const Body& body : world.bodies) given.emplace_back(body.position, body.velocity);
  download(world);
  for (int i = 0; i < world.count(); ++i)
    std::tie(world.bodies[i].position, world.bodies[i].velocity) = given[i];
}

class FramedBackend final : public Backend {
 public:
  FramedBackend(std::unique_ptr<Backend> inner, const World& world, RestFrame frame,
                const Settings& settings)
      : inner_(std::move(inner)),
        frame_(std::move(frame)),
        precision_(settings.precision),
        rigid_(world.isRigid()),
        dt_(settings.dt),
        ageAtLoad_(frame_.age),
        ageAtChange_(frame_.age) {}

  void configure(const Settings& settings) override {
    following([&] { inner_->configure(settings); });
    dt_ = settings.dt;
    stepsAtChange_ = steps_;
    ageAtChange_ = frame_.age;
  }

  [[nodiscard]] const SceneData& scene() const override { return inner_->scene(); }

  // Until the first step the world's own numbers are given back, with the remainders that they came
  // with. Those name bodies by their place.
  [[nodiscard]] bool canEditInPlace(const WorldEdit& edit) const override {
    if (!hasMoved() && !frame_.remainders.empty()) return false;
    return frame_.isWorlds() ? inner_->canEditInPlace(edit)
                             : inner_->canEditInPlace(seenFrom(frame_, edit));
  }

  void edit(const WorldEdit& edit, SceneData& edited, const Settings& resolved) override {
    finish();
    if (frame_.isWorlds()) {
      inner_->edit(edit, edited, resolved);
    } else {
      inner_->edit(seenFrom(frame_, edit), edited, resolved);
    }
    if (edit.changesScene()) mass_.reset();
  }

  void refresh() override { inner_->refresh(); }
  void repeatForces() override { inner_->repeatForces(); }

  void advance(int steps, std::int64_t frame) override {
    age(steps);
    following([&] { inner_->advance(steps, frame); });
  }

  void finish() override {
    following([&] { inner_->finish(); });
  }

  std::vector<TimeReport> takeTimeReports() override { return inner_->takeTimeReports(); }
  [[nodiscard]] ContactReport contactReport() const override { return inner_->contactReport(); }
  [[nodiscard]] std::optional<KernelFacts> kernelFacts() const override {
    return inner_->kernelFacts();
  }
  [[nodiscard]] std::string kernelSymbol() const override { return inner_->kernelSymbol(); }

  void sampleDiagnostics() override {
    sampledOrigin_ = frame_.origin();
    inner_->sampleDiagnostics();
  }

  std::optional<Diagnostics> takeDiagnostics() override {
    const std::optional<Diagnostics> sample = inner_->takeDiagnostics();
    return sample ? std::optional(inWorld(*sample, sampledOrigin_)) : std::nullopt;
  }

  Diagnostics measureDiagnostics() override {
    finish();
    return inWorld(inner_->measureDiagnostics(), frame_.origin());
  }

  Download prepareDownload(Download::When when) override {
    finish();
    Download download = inner_->prepareDownload(when);
    if (rigid_) return download;
    if (hasMoved()) {
      download.add([frame = RestFrame{frame_.start, frame_.velocity, frame_.age},
                    precision = precision_](World& world) { leaveFrame(frame, precision, world); });
    } else {
      download.wrap([frame = frame_](World& world, const Download::Part& inner) {
        keepingMotion(world, inner);
        world.frame = frame;
      });
    }
    return download;
  }

  std::size_t downloadBytes() override {
    finish();
    return inner_->downloadBytes();
  }

  void downloadBody(int index, Body& body) override {
    finish();
    inner_->downloadBody(index, body);
    body.position += frame_.origin();
    body.velocity += frame_.velocity;
  }

  std::optional<DeviceVectors> copyOnDevice(BodyVector vector, Vec3d offset) override {
    finish();
    if (vector != BodyVector::acceleration)
      offset += vector == BodyVector::position ? frame_.origin() : frame_.velocity;
    return inner_->copyOnDevice(vector, offset);
  }

  std::optional<BlockReport> blockReport() override {
    finish();
    return inner_->blockReport();
  }

  std::vector<double> mutualPotentials() override {
    finish();
    return inner_->mutualPotentials();
  }

  Mergers takeMergers() override { return inner_->takeMergers(); }

  std::vector<CellMark> treeCells(const DisplayMapping& mapping, CellChoice choice) override {
    return inner_->treeCells(inFrame(mapping), choice);
  }

  std::vector<ContactMark> contactMarks(const DisplayMapping& mapping) override {
    finish();
    return inner_->contactMarks(inFrame(mapping));
  }

  std::vector<GaugeState> gaugeStates() override {
    finish();
    return inner_->gaugeStates();
  }

  std::vector<PlacedSolid> solidsNear(const std::optional<Zone>& zone) override {
    finish();
    return inner_->solidsNear(zone);
  }

  double motionTime() override {
    finish();
    return inner_->motionTime();
  }

  ContactProblem nextProblem() override {
    finish();
    return inner_->nextProblem();
  }

  std::span<const Vec4f> publishToHost(const DisplayMapping& mapping) override {
    return inner_->publishToHost(inFrame(mapping));
  }

  void publishInPlace(const DisplayMapping& mapping, SharedBuffer& target) override {
    inner_->publishInPlace(inFrame(mapping), target);
  }

 private:
  [[nodiscard]] bool hasMoved() const { return steps_ != 0 || frame_.age != ageAtLoad_; }

  // Step by step, so that the sum does not depend on where the run was saved.
  void age(std::int64_t steps) {
    steps_ += steps;
    for (; steps > 0; --steps) frame_.age += dt_;
  }

  // Takes the frame back with the bodies, if a step has failed.
  template <class Work>
  void following(Work work) {
    try {
      work();
    } catch (const StepFault& error) {
      steps_ = stepsAtChange_;
      frame_.age = ageAtChange_;
      age(error.goodSteps - stepsAtChange_);
      stepsAtChange_ = steps_;
      ageAtChange_ = frame_.age += error.timeBeyond;
      throw;
    }
  }

  [[nodiscard]] DisplayMapping inFrame(DisplayMapping mapping) const {
    mapping.origin -= frame_.origin();
    mapping.drift += frame_.velocity;
    return mapping;
  }

  [[nodiscard]] Diagnostics inWorld(Diagnostics d, Vec3d origin) {
    if (!mass_) mass_ = std::accumulate(scene().masses.begin(), scene().masses.end(), 0.0);
    const double mass = *mass_;
    d.internal = {d.energy.kinetic, d.angularMomentum};
    if (scene().isIsolated() && scene().potentials.empty() && mass > 0)
      d.internal = internalMotionOf(d, mass, d.centerOfMass);
    if (frame_.isWorlds()) return d;
    const Vec3d carried = mass * frame_.velocity;
    d.energy.kinetic += dot(frame_.velocity, d.momentum + 0.5 * carried);
    d.momentum += carried;
    d.angularMomentum += cross(d.centerOfMass, carried) + cross(origin, d.momentum);
    d.centerOfMass += origin;
    return d;
  }

  std::unique_ptr<Backend> inner_;
  RestFrame frame_;  // at the end of the queued steps
  Precision precision_;
  std::optional<double> mass_;  // of all bodies, once it has been summed
  bool rigid_;
  Vec3d sampledOrigin_{};

  double dt_;
  std::int64_t steps_ = 0;
  std::int64_t stepsAtChange_ = 0;
  double ageAtLoad_;
  double ageAtChange_;
};

}  // namespace

std::unique_ptr<Backend> loadInRestFrame(
    const World& world, const Settings& settings,
    const std::function<std::unique_ptr<Backend>(const World&, const Settings&)>& load) {
  RestFrame frame = restFrameOf(world);
  std::unique_ptr<Backend> inner =
      frame.isWorlds() ? load(world, settings)
                       : load(seenFrom(frame, world), seenFrom(frame, world.time, settings));
  return std::make_unique<FramedBackend>(std::move(inner), world, std::move(frame), settings);
}

}  // namespace lockstep
