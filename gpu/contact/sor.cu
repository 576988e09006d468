// `sor` on the GPU: the sweep of linalg/tiled_sweep.cuh, with Coulomb's projection as its rule.
#include "gpu/contact/solver_table.hpp"
#include "gpu/linalg/tiled_sweep.cuh"
#include "sim/contact/dense.hpp"

namespace lockstep::gpu {
namespace {

template <class Real>
struct TiledGaussSeidel : DenseMethod<Real, WarpProduct, StepRule::gaussSeidel> {
  // Clears the rounding that the running ξ has gathered.
  __device__ void refresh(Team& team) const { WarpProduct::apply(team, slipMap(this->system)); }

  __device__ void sweep(Team& team) const {
    const ContactSystem<Real>& s = this->system;
    const auto ruleFor = [&](int contact, const DiagonalBlock<Real>& block) {
      return [normalColumn = block.columns[0], stepSizes = s.stepSizes[contact],
              friction = s.friction](Vec3<Real> percussion, Vec3<Real> slip) {
        return gaussSeidelUpdate(percussion, slip, normalColumn, stepSizes, friction);
      };
    };
    TiledSweep<Real, decltype(ruleFor)>{slipMap(s), s.change, ruleFor}(team);
  }
};

}  // namespace

template <class Real>
void runSor(DeviceExecutor& executor, const ContactSystem<Real>& system) {
  executor.runAsTeam(warpPerTriple(system.capacity), Solve<TiledGaussSeidel<Real>>{{{system}}});
}

template void runSor(DeviceExecutor&, const ContactSystem<float>&);
template void runSor(DeviceExecutor&, const ContactSystem<double>&);

}  // namespace lockstep::gpu
