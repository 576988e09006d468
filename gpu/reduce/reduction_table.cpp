#include "gpu/reduce/reduction_table.hpp"

#include <array>

#include "gpu/runtime/device.hpp"

namespace lockstep::gpu {

struct GlobalTree;
struct SharedTree;
struct Shuffles;
struct OnePass;
struct Cub;

namespace {

template <class Method>
constexpr std::tuple forEachType{ifBuilt<&enqueueSum<Method, int>>(),
                                 ifBuilt<&enqueueSum<Method, float>>(),
                                 ifBuilt<&enqueueSum<Method, double>>()};

constexpr std::array<ReductionRow, 5> table{{
    {{"global", "A tree in global memory and an atomic a block, so the last bits may not repeat."},
     forEachType<GlobalTree>,
     true},
    {{"shared", "The tree in shared memory, and further launches to add the blocks' sums."},
     forEachType<SharedTree>},
    {{"shuffle", "A thread adds many values from wide loads, then warps add by shuffles."},
     forEachType<Shuffles>},
    {{"grid", "One pass: the block that finishes last adds the others' sums."},
     forEachType<OnePass>},
    {{"cub", "NVIDIA's library, as the yardstick."}, forEachType<Cub>},
}};

}  // namespace

std::span<const ReductionRow> reductions() { return table; }

}  // namespace lockstep::gpu
