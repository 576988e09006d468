#include "gpu/lab/trials.hpp"
#include "gpu/runtime/handles.cuh"

namespace lockstep::gpu {
namespace {

__global__ void writeRound(int* target, int round) { *target = round; }

struct Waiter {
  std::vector<Stream> streams;
  Pinned<int> written;
  bool waitsForEachStream;
  int rounds = 0;

  void takeRound() {
    ++rounds;
    for (std::size_t i = 0; i < streams.size(); ++i)
      writeRound<<<1, 1, 0, streams[i].get()>>>(written.get() + i, rounds);
    check(cudaGetLastError());
    if (!waitsForEachStream) return check(cudaDeviceSynchronize());
    for (const Stream& stream : streams) check(cudaStreamSynchronize(stream.get()));
  }
};

}  // namespace

Trial<int> waitTrial(const Device& device, int streams, bool waitsForEachStream) {
  check(cudaSetDevice(device.index));
  const auto waiter = std::make_shared<Waiter>(
      Waiter{std::vector<Stream>(streams), makePinned<int>(streams), waitsForEachStream});
  for (Stream& stream : waiter->streams) stream = makeStream();
  return {[waiter] {
            constexpr int rounds = 50;
            Stopwatch stopwatch;
            for (int round = 0; round < rounds; ++round) waiter->takeRound();
            return stopwatch.lap() / rounds;
          },
          [waiter, streams] {
            waiter->takeRound();
            std::vector<int> arrived(streams);
            for (int i = 0; i < streams; ++i)
              arrived[i] = waiter->written.get()[i] == waiter->rounds;
            return arrived;
          }};
}

}  // namespace lockstep::gpu
