#include "sim/step/framed_backend.hpp"

#include "sim/constraints/contact_problem.hpp"
#include "sim/core/errors.hpp"
#include "sim/step/frame_change.hpp"

namespace lockstep {
namespace {

class FramedBackend final : public Backend {
 public:
  FramedBackend(std::unique_ptr<Backend> inner, const World& world, RestFrame frame,
                const Settings& settings)
      : inner_(std::move(inner)),
        frame_(std::move(frame)),
        precision_(settings.precision),
        mass_(totalMass(world)),
        rigid_(world.isRigid()),
        isolated_(world.isIsolated()),
        dt_(settings.dt),
        ageAtLoad_(frame_.age),
        ageAtChange_(frame_.age) {}

  void configure(const Settings& settings) override {
    following([&] { inner_->configure(settings); });
    dt_ = settings.dt;
    stepsAtChange_ = steps_;
    ageAtChange_ = frame_.age;
  }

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

  void download(World& world) override {
    finish();
    if (rigid_) return inner_->download(world);
    if (steps_ == 0 && frame_.age == ageAtLoad_) return downloadForces(world);
    inner_->download(world);
    leaveFrame(frame_, precision_, world);
  }

  void downloadBody(int index, Body& body) override {
    finish();
    inner_->downloadBody(index, body);
    body.position += frame_.origin();
    body.velocity += frame_.velocity;
  }

  std::vector<CellMark> treeCells(const DisplayMapping& mapping, int most) override {
    return inner_->treeCells(inFrame(mapping), most);
  }

  std::vector<ContactMark> contactMarks(const DisplayMapping& mapping) override {
    finish();
    return inner_->contactMarks(inFrame(mapping));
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
    } catch (const StepError& error) {
      steps_ = stepsAtChange_;
      frame_.age = ageAtChange_;
      age(error.goodSteps - stepsAtChange_);
      stepsAtChange_ = steps_;
      ageAtChange_ = frame_.age += error.timeBeyond;
      throw;
    }
  }

  // Until the bodies move, they keep every digit that they came with.
  void downloadForces(World& world) {
    std::vector<std::pair<Vec3d, Vec3d>> given;
    given.reserve(world.bodies.size());
    for (const Body& body : world.bodies) given.emplace_back(body.position, body.velocity);
    inner_->download(world);
    for (int i = 0; i < world.count(); ++i)
      std::tie(world.bodies[i].position, world.bodies[i].velocity) = given[i];
    world.frame = frame_;
  }

  [[nodiscard]] DisplayMapping inFrame(DisplayMapping mapping) const {
    mapping.origin -= frame_.origin();
    mapping.drift += frame_.velocity;
    return mapping;
  }

  [[nodiscard]] Diagnostics inWorld(Diagnostics d, Vec3d origin) const {
    d.internal = {d.energy.kinetic, d.angularMomentum};
    if (isolated_ && mass_ > 0) d.internal = internalMotionOf(d, mass_, d.centerOfMass);
    if (frame_.isWorlds()) return d;
    const Vec3d carried = mass_ * frame_.velocity;
    d.energy.kinetic += dot(frame_.velocity, d.momentum + 0.5 * carried);
    d.momentum += carried;
    d.angularMomentum += cross(d.centerOfMass, carried) + cross(origin, d.momentum);
    d.centerOfMass += origin;
    return d;
  }

  std::unique_ptr<Backend> inner_;
  RestFrame frame_;  // at the end of the queued steps
  Precision precision_;
  double mass_;
  bool rigid_;
  bool isolated_;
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
    const std::function<std::unique_ptr<Backend>(const World&)>& load) {
  RestFrame frame = restFrameOf(world);
  std::unique_ptr<Backend> inner = frame.isWorlds() ? load(world) : load(seenFrom(frame, world));
  return std::make_unique<FramedBackend>(std::move(inner), world, std::move(frame), settings);
}

}  // namespace lockstep
