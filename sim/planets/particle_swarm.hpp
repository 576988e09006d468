// Owns the test particles of `wisdom-holman`, in an executor's memory, and the ephemeris that they
// follow: see test_particles.hpp.
#pragma once

#include "sim/core/arena.hpp"
#include "sim/core/download.hpp"
#include "sim/core/state_view.hpp"
#include "sim/planets/planet_map.hpp"

namespace lockstep::planets {

template <class Executor>
class ParticleSwarm {
 public:
  ParticleSwarm(Executor& executor, const StateView<double>& state,
                const std::vector<TestParticle>& particles)
      : executor_(executor), state_(state), count_(static_cast<int>(particles.size())) {
    particles_ = arena_.keep(executor, particles);
    arena_.allocate(count_, saved_);
    absorbed_ = arena_.keep(executor, std::vector<std::uint64_t>(1));
  }

  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] std::vector<TestParticle> download() const {
    return executor_.download(particles_, count_);
  }
  Fetch<TestParticle> takeFor(Download& download) const {
    return download.take(executor_, particles_, count_);
  }
  [[nodiscard]] bool anyAbsorbed() const { return executor_.download(absorbed_, 1).front() != 0; }

  void save() {
    log_ = {};
    copy(saved_, particles_);
  }
  void restore() { copy(particles_, saved_); }

  // From the bodies' own states, for a map that has just been entered.
  void enterMap(const PlanetMap& map, const RelativeState& sun) {
    const Ephemeris ephemeris = momentOf(map);
    const StateView<double> state = state_;
    TestParticle* const particles = particles_;
    executor_.forEach(count_, [=] LOCKSTEP_TASK(int i) {
      const int body = particles[i].body;
      particles[i].state = ephemeris.mapped(
          RelativeState{state.now.position[body].xyz(), state.now.velocity[body].xyz()} - sun);
    });
  }

  void writeBodies(const PlanetMap& map, const RelativeState& sun) {
    const Ephemeris ephemeris = momentOf(map);
    const StateView<double> state = state_;
    const TestParticle* const particles = particles_;
    std::uint64_t* const absorbed = absorbed_;
    executor_.forEach(count_, [=] LOCKSTEP_TASK(int i) {
      const TestParticle particle = particles[i];
      if (particle.isAbsorbed) return setFlags(*absorbed, 1);
      const RelativeState own = ephemeris.unmapped(particle.state);
      state.now.position[particle.body] = extend(sun.position + own.position);
      state.now.velocity[particle.body] = extend(sun.velocity + own.velocity);
    });
  }

  // Before each step of the map.
  void record(const PlanetMap& map) {
    if (count_ == 0) return;
    // A launch has to stay well within a display's watchdog.
    constexpr double mostPairs = 2e8;
    constexpr std::size_t mostPaths = 1 << 16;
    if (1.0 * count_ * static_cast<double>(log_.paths.size() + log_.indirect.size()) > mostPairs ||
        log_.paths.size() > mostPaths)
      catchUp(map);
    if (log_.indirect.empty()) log_.sun = map.sun;
    log_.indirect.push_back(map.appendPaths(log_.paths));
  }

  // Takes the recorded steps. `sunsJump` is what a merger has just added to the sun's state.
  void catchUp(const PlanetMap& map, RelativeState sunsJump = {}) {
    const auto steps = static_cast<int>(log_.indirect.size());
    if (steps == 0) return;
    const std::size_t planets = map.planets.size();
    map.appendPaths(log_.paths);
    const std::span paths(log_.paths);
    for (int kick = 0; kick < steps; ++kick)
      map.aim(paths.subspan(kick * planets, planets), paths.subspan((kick + 1) * planets, planets));
    const Ephemeris ephemeris = uploadLog(map);
    TestParticle* const particles = particles_;
    StepStatus* const status = state_.status;
    executor_.forEachLarge(count_, [=] LOCKSTEP_TASK(int i) {
      TestParticle particle = particles[i];
      if (!ephemeris.advance(particle, steps)) status->raise(Fault::collision, particle.body);
      particle.state = particle.state - sunsJump;
      particles[i] = particle;
    });
  }

  // It is public, since nvcc wants that of a function that holds a device lambda.
  void copy(TestParticle* to, const TestParticle* from) const {
    executor_.forEach(count_, [=] LOCKSTEP_TASK(int i) { to[i] = from[i]; });
  }

 private:
  struct Log {
    Sun sun{};
    std::vector<PlanetPath> paths;
    std::vector<Vec3d> indirect;
  };

  Ephemeris momentOf(const PlanetMap& map) {
    if (count_ == 0) return {};
    log_.sun = map.sun;
    for (const double later : {0.0, Ephemeris::moment * map.step()})
      log_.indirect.push_back(map.appendPaths(log_.paths, later));
    return uploadLog(map);
  }

  Ephemeris uploadLog(const PlanetMap& map) {
    const auto send = [&]<class T>(const std::vector<T>& values, Buffer<T>& buffer) {
      if (buffer.size() < values.size()) buffer = Buffer<T>(2 * values.size());
      executor_.upload(buffer.data(), values);
      return buffer.data();
    };
    const Log log = std::exchange(log_, {});
    return {log.sun,
            send(log.paths, paths_),
            send(log.indirect, indirect_),
            static_cast<int>(map.planets.size()),
            map.step(),
            map.merges};
  }

  template <class T>
  using Buffer = typename Executor::template Buffer<T>;

  Executor& executor_;
  StateView<double> state_;
  int count_;
  Arena<Executor> arena_;
  TestParticle* particles_ = nullptr;
  TestParticle* saved_ = nullptr;
  std::uint64_t* absorbed_ = nullptr;
  Log log_;
  Buffer<PlanetPath> paths_;
  Buffer<Vec3d> indirect_;
};

}  // namespace lockstep::planets
