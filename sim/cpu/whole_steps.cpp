// `racy` and `pingpong` on CPU threads: the kicks and the drift are fused into the force loop. A
// thread takes a block of targets, drifts each source as it reads it, sums the forces, and writes
// its targets.
//
// `racy` reads the array that it writes, which is a deliberate data race. A thread reads bodies
// that another has already moved, and drifts them a second time. Which bodies those are depends on
// how the system schedules the threads, so no two runs agree. One thread repeats its result, and is
// still wrong.
//
// `pingpong` reads a copy that nobody writes. `openmp` cures the race in the other way: it drifts
// in one parallel loop and sums in the next, and the end of a parallel loop is a barrier. Both
// cures give the same bits.
#include "sim/cpu/whole_steps.hpp"

#include <array>

#include "sim/core/cancellation.hpp"

namespace lockstep {
namespace {

constexpr int targetsInBlock = 32;

template <SofteningLaw law, class Real>
void stepBlock(const ForceProblem<Real>& problem, const ParticleStep<Real>& step,
               const BodyArrays<Real>& from, int firstTarget) {
  const auto drifted = [&](int body) {
    Particle<Real> particle = Particle<Real>::load(from, body);
    step.kickAndDrift(particle.position, particle.velocity, particle.acceleration);
    return particle;
  };
  const int targets = std::min(targetsInBlock, problem.count - firstTarget);
  std::array<Particle<Real>, targetsInBlock> own;
  std::array<Vec3<Real>, targetsInBlock> total{};
  for (int k = 0; k < targets; ++k) own[k] = drifted(firstTarget + k);

  std::array<Vec4<Real>, sourcesPerSum> tile;
  std::array<Real, sourcesPerSum> softenings2;
  for (int first = 0; first < problem.sourceCount(); first += sourcesPerSum) {
    const int sources = std::min(sourcesPerSum, problem.sourceCount() - first);
    for (int j = 0; j < sources; ++j) {
      const int source = problem.bodyOfSource(first + j);
      tile[j] = drifted(source).position;  // in place, this read races with the write below
      softenings2[j] = problem.softening2Of(source);
    }
    for (int k = 0; k < targets; ++k) {
      const Real least = problem.softening2Of(firstTarget + k);
      Vec3<Real> sum{};
      for (int j = 0; j < sources; ++j)
        addAcceleration<law>(sum, own[k].position.xyz(), tile[j], std::max(least, softenings2[j]));
      total[k] += sum;
    }
  }

  for (int k = 0; k < targets; ++k) {
    own[k].acceleration = problem.accelerationFrom(total[k]);
    step.lastKick(own[k], firstTarget + k, step.state.lastGood);
    own[k].store(step.state.now, firstTarget + k);
  }
}

}  // namespace

template <class Real>
void takeWholeStep(const ForceProblem<Real>& problem, const ParticleStep<Real>& step, bool inPlace,
                   int threads) {
  const StateView<Real>& state = step.state;
  if (!state.status->begin()) return;
  // A failed step is taken back from this copy, which is also the second buffer of `pingpong`.
  for (int body = 0; body < state.count; ++body) state.lastGood.copyBody(body, state.now);
  const BodyArrays<Real>& from = inPlace ? state.now : state.lastGood;

  const Cancellation cancellation;
  withLaw(problem.law, [&](auto law) {
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (int first = 0; first < state.count; first += targetsInBlock) {
      if (!cancellation.wanted()) stepBlock<decltype(law)::value>(problem, step, from, first);
    }
  });
  cancellation.throwIfWanted();
}

template void takeWholeStep(const ForceProblem<float>&, const ParticleStep<float>&, bool, int);
template void takeWholeStep(const ForceProblem<double>&, const ParticleStep<double>&, bool, int);

}  // namespace lockstep
