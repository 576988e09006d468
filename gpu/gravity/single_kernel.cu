// `racy` and `pingpong`: `tiled` with the kicks and the drift fused into the force kernel, so that
// a step is one launch. A block drifts each source as it loads it, sums the forces on its own
// bodies, and writes those.
//
// `racy` writes them in place, which is a deliberate data race. A block that ends early replaces
// bodies that a slower one has yet to load, and the slower one drifts them a second time.
// __syncthreads cannot help: it orders the threads of one block, and this race is between blocks.
// While all blocks are resident together they keep nearly in step, and the result is often right.
// Launch more than fit, and the later ones start only after others have written.
//
// `pingpong` is the same code with double buffering, and the buffers swap after each step. The
// other fixes separate the reads from the writes by a kernel boundary, as `tiled` does, or by a
// grid barrier, as `tiled` does under `grid`. All three give the same bits.
#include "gpu/gravity/single_kernel.cuh"
#include "gpu/gravity/tiles.cuh"

namespace lockstep::gpu {
namespace {

template <class Real>
struct WholeStep {
  ForceProblem<Real> problem;
  ParticleStep<Real> step;
  BodyArrays<Real> other;

  // A fault must stop the later steps, but not the other blocks of the same step, which have yet to
  // save their bodies for the rollback. So `halted` holds the failed step's index plus one.
  __device__ bool comesAfterFault(int index) const {
    const int halted = step.state.status->halted;
    return halted != 0 && halted != index + 1;
  }

  template <SofteningLaw law>
  __device__ void run(int index, int block) const {
    const StateView<Real>& state = step.state;
    const BodyArrays<Real>& from = index % 2 == 0 ? state.now : other;
    const BodyArrays<Real>& to = index % 2 == 0 ? other : state.now;
    const auto drifted = [&](int body) {
      Particle<Real> p = body < state.count ? Particle<Real>::load(from, body) : Particle<Real>{};
      step.kickAndDrift(p.position, p.velocity, p.acceleration);
      return p;
    };

    const int body = block * blockDim.x + threadIdx.x;
    Particle<Real> own = drifted(body);
    const Vec3<Real> acceleration = sumByTiles<law, 1>(
        problem, own.position.xyz(), [&](int source) { return drifted(source).position; });
    if (body >= state.count) return;

    state.lastGood.copyBody(body, from);
    own.acceleration = problem.accelerationFrom(acceleration);
    if (!step.lastKick(own, body, from)) state.status->halted = index + 1;
    own.store(to, body);  // with `to` the same as `from`, this is the race
    if (body == 0) ++state.status->stepsBegun;
  }
};

template <class Real, SofteningLaw law>
__global__ void __launch_bounds__(threadPerTarget.largest<Real>(), 1)
    oneStep(WholeStep<Real> whole, int index) {
  if (!whole.comesAfterFault(index)) whole.template run<law>(index, blockIdx.x);
}

// For the `grid` strategy. One barrier between steps is enough with two buffers, but does not
// remove the race with one.
template <class Real, SofteningLaw law>
__global__ void __launch_bounds__(threadPerTarget.largest<Real>(), 1)
    allSteps(WholeStep<Real> whole, int steps) {
  const int blocks = divideRoundingUp<int>(whole.problem.count, blockDim.x);
  for (int index = 0; index < steps && !whole.comesAfterFault(index); ++index) {
    for (int block = blockIdx.x; block < blocks; block += gridDim.x)
      whole.template run<law>(index, block);
    cooperative_groups::this_grid().sync();
  }
}

template <class Real>
auto shaped(bool fused, const ForceSetup<Real>& setup) {
  using enum SofteningLaw;
  const auto kernel = setup.problem.law == plummer
                          ? (fused ? allSteps<Real, plummer> : oneStep<Real, plummer>)
                          : (fused ? allSteps<Real, spline> : oneStep<Real, spline>);
  return launchOf(kernel, divideRoundingUp(setup.problem.count, setup.blockSize), setup.blockSize,
                  setup.blockSize * sizeof(Vec4<Real>), setup.multiprocessors);
}

}  // namespace

template <class Real>
void SingleKernelSteps<Real>::launchStep(int index) const {
  shaped(false, setup_).run(setup_.stream, {setup_.problem, step_, other_}, index);
}

template <class Real>
void SingleKernelSteps<Real>::launchFusedSteps(int steps) const {
  shaped(true, setup_)
      .limitedToResident()
      .runCooperatively(setup_.stream, {setup_.problem, step_, other_}, steps);
}

// Copies the bodies back after an odd number of steps, since all other code reads the first buffer.
template <class Real>
void SingleKernelSteps<Real>::endFrame(int steps) const {
  const StateView<Real> state = step_.state;
  const BodyArrays<Real> other = other_;
  const bool inOther = steps % 2 == 1 && other.position != state.now.position;
  launchForEach(setup_.stream, inOther ? state.count : 1, [=] __device__(int body) {
    if (state.status->faulted()) {
      state.status->halted = -1;  // matches no step's index, so later frames stay halted
    } else if (inOther) {
      state.now.copyBody(body, other);
    }
  });
}

template <class Real>
KernelFacts SingleKernelSteps<Real>::facts(bool fused) const {
  const int count = setup_.problem.count;
  // Three vectors for each source, since drifting it needs its velocity and acceleration too.
  return Work::ofReaders(3.0 * divideRoundingUp(count, setup_.blockSize), count)
      .template facts<Real>(count, fused ? shaped(true, setup_).limitedToResident().facts()
                                         : shaped(false, setup_).facts());
}

template <class Real>
std::string SingleKernelSteps<Real>::symbol(bool fused) const {
  return shaped(fused, setup_).symbol();
}

template class SingleKernelSteps<float>;
template class SingleKernelSteps<double>;

}  // namespace lockstep::gpu
