// `unrolled`: from `tiled`, the loop over a tile is unrolled. Counting, comparing and branching
// then come once in 32 interactions, shared-memory addresses become constants, and the scheduler
// has independent work to put between a load or a square root and its use. The kernel is in
// tiles.cuh.
#include "gpu/gravity/tiles.cuh"

namespace lockstep::gpu {

template <class Real>
struct Unrolled : SharedTiles<Real, 32> {
  using SharedTiles<Real, 32>::SharedTiles;
};

LOCKSTEP_INSTANTIATE_RUNG(Unrolled);

}  // namespace lockstep::gpu
