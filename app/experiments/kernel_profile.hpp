// What the GPU's counters say of a force kernel, and what they show to limit it.
#pragma once

#include "engine/config/plan.hpp"
#include "gpu/jit/counters.hpp"

namespace lockstep {

struct KernelProfile {
  std::string kernel;
  int bodies = 0;
  std::optional<KernelFacts> facts;  // computed from its resources and its loops
  std::optional<gpu::Counters> counters;
  std::string unavailableReason;  // of the counters

  // One sentence, which says so if it is only computed.
  [[nodiscard]] std::string limit() const;
};

// On a copy of the world. Throws InputError if the plan has no CUDA force kernel.
KernelProfile profileKernel(const Plan& plan, const World& world, int device);

struct CounterFigure {
  enum Unit { plain, share, bytes };

  std::string_view key;  // for scripts
  std::string_view name;
  std::string_view meaning;
  Unit unit;
  double gpu::Counters::*value;
};

inline constexpr auto counterFigures = std::to_array<CounterFigure>({
    {"busy_share", "SMs busy", "The share of the kernel's time in which a multiprocessor has work.",
     CounterFigure::share, &gpu::Counters::busyShare},
    {"achieved_occupancy", "occupancy",
     "The warps on a busy multiprocessor, as a share of the most that it can hold.",
     CounterFigure::share, &gpu::Counters::occupancy},
    {"issue_rate", "issue rate",
     "The share of a busy scheduler's cycles in which it issues an instruction.",
     CounterFigure::share, &gpu::Counters::issueRate},
    {"warp_instructions", "instructions", "Instructions issued, each once for a warp.",
     CounterFigure::plain, &gpu::Counters::instructions},
    {"active_lanes", "active lanes",
     "The threads of a warp that take part in an instruction. Under 32, its branches diverge or "
     "its block is small.",
     CounterFigure::plain, &gpu::Counters::activeLanes},
    {"bank_conflicts", "bank conflicts",
     "Further passes through shared memory, where threads of a warp ask one bank for different "
     "words.",
     CounterFigure::plain, &gpu::Counters::bankConflicts},
    {"memory_bytes", "memory", "Bytes to and from the GPU's memory.", CounterFigure::bytes,
     &gpu::Counters::memoryBytes},
    {"l2_bytes", "L2 traffic", "Bytes that were asked of the L2 cache.", CounterFigure::bytes,
     &gpu::Counters::l2Bytes},
    {"l1_hit_rate", "L1 hits", "The share of the requests to the L1 cache that it serves itself.",
     CounterFigure::share, &gpu::Counters::l1HitRate},
    {"l2_hit_rate", "L2 hits", "The same of the L2 cache.", CounterFigure::share,
     &gpu::Counters::l2HitRate},
});

}  // namespace lockstep
