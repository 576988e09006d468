#include "sim/integrate/host_drift.hpp"

#include "sim/core/host_executor.hpp"

namespace lockstep {

template <class Real>
void driftOnHost(const ParticleStep<Real>& step, const BodyArrays<Real>& copies, int threads) {
  HostExecutor(threads).forEach(step.state.count, [&](int body) {
    step.kickAndDrift(copies.position[body], copies.velocity[body], copies.acceleration[body]);
  });
}

template void driftOnHost(const ParticleStep<float>&, const BodyArrays<float>&, int);
template void driftOnHost(const ParticleStep<double>&, const BodyArrays<double>&, int);

}  // namespace lockstep
