#include "gpu/jit/counters.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "gpu/jit/range_profiler.hpp"

namespace lockstep::gpu {
namespace {

struct CounterRow {
  double Counters::*field;
  const char* metric;
  double scale;
};

constexpr double percent = 0.01;
constexpr auto counterTable = std::to_array<CounterRow>({
    {&Counters::ms, "gpu__time_duration.sum", 1e-6},
    {&Counters::busyShare, "sm__cycles_active.avg.pct_of_peak_sustained_elapsed", percent},
    {&Counters::occupancy, "sm__warps_active.avg.pct_of_peak_sustained_active", percent},
    {&Counters::issueRate, "smsp__issue_active.avg.pct_of_peak_sustained_active", percent},
    {&Counters::instructions, "smsp__inst_executed.sum", 1},
    {&Counters::activeLanes, "smsp__thread_inst_executed_per_inst_executed.ratio", 1},
    {&Counters::memoryBytes, "dram__bytes.sum", 1},
    {&Counters::memoryShare, "dram__throughput.avg.pct_of_peak_sustained_elapsed", percent},
    {&Counters::l2Bytes, "lts__t_bytes.sum", 1},
    {&Counters::l1HitRate, "l1tex__t_sector_hit_rate.pct", percent},
    {&Counters::l2HitRate, "lts__t_sector_hit_rate.pct", percent},
    {&Counters::sharedPasses, "l1tex__data_pipe_lsu_wavefronts_mem_shared.sum", 1},
    {&Counters::bankConflicts, "l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum", 1},
});

// The reasons that every GPU since Volta has.
constexpr auto stallTable = std::to_array<Stall>({
    {"long_scoreboard", "loads from global memory"},
    {"short_scoreboard", "shared memory or an inverse square root"},
    {"wait", "the result of an earlier instruction"},
    {"not_selected", "their turn, since other warps are ready too"},
    {"math_pipe_throttle", "a busy arithmetic unit"},
    {"mio_throttle", "the queue to shared memory and the special functions"},
    {"lg_throttle", "the queue to global memory"},
    {"barrier", "other warps at a barrier"},
    {"branch_resolving", "a branch"},
    {"dispatch_stall", "the dispatcher"},
    {"no_instruction", "instructions to be fetched"},
    {"membar", "a memory fence"},
    {"drain", "their last stores"},
    {"sleeping", "the end of a sleep"},
    {"tex_throttle", "the queue to the texture unit"},
    {"misc", "something else"},
});

}  // namespace

Counters readCounters(int device, const std::function<void()>& launch) {
  std::vector<std::string> metrics;
  metrics.reserve(counterTable.size() + stallTable.size());
  for (const CounterRow& row : counterTable) metrics.emplace_back(row.metric);
  for (const Stall& stall : stallTable)
    metrics.push_back("smsp__average_warps_issue_stalled_" + std::string(stall.name) +
                      "_per_issue_active.ratio");
  const std::vector<std::vector<double>> kernels = profileKernels(device, metrics, launch);
  // The first metric is the duration.
  auto value =
      std::ranges::max_element(kernels, {}, [](const auto& each) { return each.front(); })->begin();

  Counters counters{};
  for (const CounterRow& row : counterTable) counters.*row.field = row.scale * *value++;
  // Hits and requests are counted in different passes, so their ratio can pass 1.
  for (double* rate : {&counters.l1HitRate, &counters.l2HitRate}) *rate = std::min(*rate, 1.0);
  double stalled = 0;
  for (Stall stall : stallTable) {
    stalled += stall.share = *value++;
    counters.stalls.push_back(stall);
  }
  for (Stall& stall : counters.stalls) stall.share /= stalled;
  std::ranges::sort(counters.stalls, std::greater{}, &Stall::share);
  return counters;
}

}  // namespace lockstep::gpu
