// `wisdom-holman` as a Stepper's integrator. The host steps the bodies that have mass, and the
// executor those that have none: see sim/planets. It takes many steps at once, and converts back to
// the bodies' own states only after the last. Where a run is cut into those batches changes no bit.
#pragma once

#include "sim/core/cancellation.hpp"
#include "sim/planets/particle_swarm.hpp"
#include "sim/planets/planet_system.hpp"
#include "sim/step/time_integrator.hpp"

namespace lockstep {

template <class Executor>
class WisdomHolman final : public TimeIntegrator<double> {
 public:
  WisdomHolman(const StepContext<double, Executor>& context, const World& world)
      : context_(context) {
    std::vector<planets::TestParticle> particles;
    system_ = planets::planetSystemOf(world, context.settings, context.units, particles);
    swarm_.emplace(context.executor, context.state, particles);
    arena_.allocate(system_.bodies.planets.size() + 1, massive_);
  }

  void step(StepParts<double>& parts) override { stepMany(parts, 1); }

  int stepMany(StepParts<double>& parts, int most) override {
    int taken = most;
    parts.inStage(Stage::fused, [&] {
      StepStatus status = downloadStatus();
      if (status.faulted()) return;
      const StepStatus before = status;
      // A batch that fails is halved, until the one step that does is found.
      for (int count = std::min(most, longestBatch()); (taken = tryBatch(count, status)) == 0;
           count /= 2) {
        if (count == 1 || status.faultKind() == Fault::stopped) break;
        uploadStatus(status = before);
      }
      taken = std::max(taken, 1);
      status.stepsBegun += taken;
      uploadStatus(status);
    });
    return taken;
  }

  // A batch that fails has left everything as it was.
  void takeBack() override {}

  void addTo(Download& download) const override {
    if (!system_.map) return;
    download.count(system_.map->planets);
    download.add([map = *system_.map, particles = swarm_->takeFor(download),
                  settings = PhysicsSettings(context_.settings), units = context_.units](
                     World& world) { planets::saveMap(map, particles(), settings, units, world); });
  }

  Mergers takeMergers() override {
    if (swarm_->anyAbsorbed()) {
      for (const planets::TestParticle& particle : swarm_->download()) {
        if (particle.isAbsorbed) mergers_.absorbed.push_back(particle.body);
      }
    }
    return std::exchange(mergers_, {});
  }

  // It is public, since nvcc wants that of a function that holds a device lambda.
  void writeMassiveBodies() const {
    const planets::PlanetMap& bodies = system_.bodies;
    std::vector<planets::Planet> all = bodies.planets;
    all.push_back({.state = bodies.barycentre, .mass = bodies.sunMass, .body = bodies.sunBody});
    context_.executor.upload(massive_, all);
    const planets::Planet* const massive = massive_;
    const BodyArrays<double> now = context_.state.now;
    context_.executor.forEach(static_cast<int>(all.size()), [=] LOCKSTEP_TASK(int i) {
      now.position[massive[i].body] = extend(massive[i].state.position, massive[i].mass);
      now.velocity[massive[i].body] = extend(massive[i].state.velocity);
    });
  }

 private:
  [[nodiscard]] StepStatus downloadStatus() const {
    return context_.executor.download(context_.state.status, 1).front();
  }
  void uploadStatus(const StepStatus& status) const {
    context_.executor.upload(context_.state.status, std::vector{status});
  }

  [[nodiscard]] int longestBatch() const {
    return planets::stepsInBatch(static_cast<int>(system_.bodies.planets.size()) + 1,
                                 swarm_->count());
  }

  // Returns the number of steps that it took, or 0 with a fault in `status`.
  int tryBatch(int most, StepStatus& status) {
    planets::PlanetSystem next = system_;
    Mergers mergers = mergers_;
    swarm_->save();
    int taken = 0;
    try {
      planets::PlanetMap& map = enter(next);
      do {
        takeStep(map, mergers);
      } while (++taken < most && !map.needsOtherHalvings());
      swarm_->catchUp(map);
      next.bodies = map;
      next.bodies.leaveMap();
      status = downloadStatus();
    } catch (const planets::Collision& collision) {
      status.raise(Fault::collision, collision.body);
    } catch (const Cancelled&) {
      status.raise(Fault::stopped);
    }
    if (status.faulted()) {
      swarm_->restore();
      return 0;
    }
    system_ = std::move(next);
    mergers_ = std::move(mergers);
    writeMassiveBodies();
    swarm_->writeBodies(*system_.map, system_.bodies.barycentre);
    return taken;
  }

  // Each length of step has a map of its own.
  planets::PlanetMap& enter(planets::PlanetSystem& system) {
    const double dt = context_.settings.dt / context_.units.time;
    if (system.map && system.map->dt == dt && !system.map->needsOtherHalvings()) return *system.map;
    const int halvings = system.map && system.map->dt == dt ? system.map->halvings : 0;
    planets::PlanetMap& map = system.map.emplace(system.bodies);
    map.enterMap(dt, halvings);
    swarm_->enterMap(map, system.bodies.barycentre);
    return map;
  }

  void takeStep(planets::PlanetMap& map, Mergers& mergers) {
    constexpr int stepsBetweenPolls = 1024;
    for (int inner = 0; inner < 1 << map.halvings; ++inner) {
      if (++unpolled_ * (map.planets.size() + swarm_->count()) > stepsBetweenPolls) {
        unpolled_ = 0;
        Cancellation().throwIfWanted();
      }
      swarm_->record(map);
      const std::size_t absorbed = mergers.absorbed.size();
      const RelativeState sunsJump = map.advance(mergers);
      if (mergers.absorbed.size() == absorbed) continue;
      swarm_->catchUp(map, sunsJump);
      map.dropAbsorbed();
    }
  }

  StepContext<double, Executor> context_;
  planets::PlanetSystem system_;
  std::optional<planets::ParticleSwarm<Executor>> swarm_;
  Mergers mergers_;
  Arena<Executor> arena_;
  planets::Planet* massive_ = nullptr;
  std::size_t unpolled_ = 0;
};

}  // namespace lockstep
