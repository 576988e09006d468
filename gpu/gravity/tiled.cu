// `tiled`: shared-memory tiling, the step after `soa`. A block's threads each load one source into
// shared memory, and then all read the whole tile from there. Global loads fall by a factor of the
// block size, and shared memory broadcasts a source to a warp in one instruction. Unrolling is
// disabled, so that `unrolled` shows its effect separately. The kernel is in tiles.cuh.
#include "gpu/gravity/tiles.cuh"

namespace lockstep::gpu {

template <class Real, SofteningLaw law>
struct Tiled : SharedTiles<Real, law, 1> {
  using SharedTiles<Real, law, 1>::SharedTiles;
};

LOCKSTEP_INSTANTIATE_DIRECT_KERNEL(Tiled);

}  // namespace lockstep::gpu
