// `unrolled`: `tiled` with the loop over a tile unrolled. The loop's overhead then comes once in 32
// interactions, shared-memory offsets become constants, and the compiler has independent
// instructions to hide the latency of loads and square roots. The kernel is in tiles.cuh.
#include "gpu/gravity/tiles.cuh"

namespace lockstep::gpu {

template <class Real, SofteningLaw law>
struct Unrolled : SharedTiles<Real, law, 32> {
  using SharedTiles<Real, law, 32>::SharedTiles;
};

LOCKSTEP_INSTANTIATE_DIRECT_KERNEL(Unrolled);

}  // namespace lockstep::gpu
