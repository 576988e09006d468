// The table of parallel sums, in order of successive optimisations. Each takes any length, and does
// not modify its input.
#pragma once

#include <span>
#include <tuple>

#include "sim/core/variant.hpp"

namespace lockstep::gpu {

template <class T>
struct SumJob;

// Each variant's file instantiates this for its own Method.
template <class Method, class T>
void enqueueSum(const SumJob<T>& job);

template <class T>
using Reduction = void (*)(const SumJob<T>&);

struct ReductionRow {
  Variant variant;
  std::tuple<Reduction<int>, Reduction<float>, Reduction<double>> enqueue;
  bool copiesInput = false;
};

std::span<const ReductionRow> reductions();

// The reduction that `auto` selects.
inline constexpr std::string_view defaultReduction = "grid";

}  // namespace lockstep::gpu
