#include "sim/core/host_executor.hpp"

#include <omp.h>

#include "sim/core/memory.hpp"

namespace lockstep {

HostExecutor::HostExecutor(int threads) : threads_(threads > 0 ? threads : omp_get_max_threads()) {}

double HostExecutor::availableMemory() { return usableHostMemory(); }

// A counting sort: the keys are grid cells, of which there are about as many as bodies.
void HostExecutor::sort(const std::uint32_t* keys, std::uint32_t* sortedKeys, int* order, int count,
                        int keyBits) {
  std::vector<int> next(std::size_t{1} << keyBits);
  for (int i = 0; i < count; ++i) ++next[keys[i]];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), 0);
  for (int i = 0; i < count; ++i) {
    const int place = next[keys[i]]++;
    sortedKeys[place] = keys[i];
    order[place] = i;
  }
}

}  // namespace lockstep
