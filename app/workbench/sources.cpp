#include "app/workbench/sources.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lockstep {
namespace sources {
std::string_view embeddedFile(std::string_view name);
}

namespace {

// The build embeds every file that this table names.
// clang-format off
constexpr auto sourceTable = std::to_array<VariantSource>({
  {Axis::kernel, "cuda", "roundtrip", {"gpu/gravity/roundtrip.cuh", "gpu/gravity/naive.cu"}},
  {Axis::kernel, "cuda", "naive", {"gpu/gravity/naive.cu"}},
  {Axis::kernel, "cuda", "soa", {"gpu/gravity/soa.cu"}},
  {Axis::kernel, "cuda", "tiled", {"gpu/gravity/tiled.cu", "gpu/gravity/tiles.cuh"}},
  {Axis::kernel, "cuda", "unrolled", {"gpu/gravity/unrolled.cu", "gpu/gravity/tiles.cuh"}},
  {Axis::kernel, "cuda", "blocked", {"gpu/gravity/blocked.cu"}},
  {Axis::kernel, "cuda", "symmetric", {"gpu/gravity/symmetric.cu", "gpu/gravity/pairs_once.cuh", "gpu/gravity/exact_sum.cuh"}},
  {Axis::kernel, "cuda", "tensor", {"gpu/gravity/tensor.cu", "gpu/gravity/tensor_pairs.cuh", "gpu/gravity/tensor_cores.cuh"}},
  {Axis::kernel, "cuda", "general", {"gpu/gravity/general.cu"}},
  {Axis::kernel, "cuda", "tree", {"gpu/gravity/tree.cu", "gpu/gravity/tree_walk.cuh", "gpu/gravity/tree_near.cuh", "gpu/gravity/tree_bundles.cuh", "sim/tree/opening.hpp"}},
  {Axis::kernel, "cuda", "pingpong", {"gpu/gravity/single_kernel.cu", "gpu/gravity/tiles.cuh"}},
  {Axis::kernel, "cuda", "racy", {"gpu/gravity/single_kernel.cu", "gpu/gravity/tiles.cuh"}},
  {Axis::kernel, "cpu", "serial", {"sim/gravity/cpu_kernels.cpp"}},
  {Axis::kernel, "cpu", "openmp", {"sim/gravity/cpu_kernels.cpp"}},
  {Axis::kernel, "cpu", "simd", {"sim/gravity/simd.cpp", "sim/gravity/lanes-inl.hpp"}},
  {Axis::kernel, "cpu", "tree", {"sim/tree/cpu_tree.cpp", "sim/tree/bundle_walker.hpp", "sim/tree/opening.hpp"}},
  {Axis::kernel, "cpu", "pingpong", {"sim/cpu/whole_steps.cpp"}},
  {Axis::kernel, "cpu", "racy", {"sim/cpu/whole_steps.cpp"}},

  {Axis::sync, "cuda", "device", {"gpu/sync/host_waits.cu", "gpu/sync/strategy.cuh"}},
  {Axis::sync, "cuda", "stream", {"gpu/sync/host_waits.cu", "gpu/sync/strategy.cuh"}},
  {Axis::sync, "cuda", "event", {"gpu/sync/device_waits.cu", "gpu/sync/strategy.cuh"}},
  {Axis::sync, "cuda", "graph", {"gpu/sync/device_waits.cu", "gpu/sync/strategy.cuh"}},
  {Axis::sync, "cuda", "grid", {"gpu/sync/device_waits.cu", "gpu/gravity/direct_kernel.cuh"}},

  {Axis::solver, "cuda", "jor", {"sim/constraints/dense.hpp", "gpu/contact/dense.cu", "gpu/linalg/warp_product.cuh", "gpu/linalg/symmetric_product.cuh"}},
  {Axis::solver, "cuda", "sor", {"gpu/contact/dense.cu", "gpu/linalg/tiled_sweep.cuh"}},
  {Axis::solver, "cuda", "sor-relaxed", {"gpu/contact/dense.cu", "gpu/linalg/tiled_sweep.cuh"}},
  {Axis::solver, "cuda", "jor-sparse", {"sim/constraints/matrix_free.hpp", "sim/constraints/prox.hpp"}},
  {Axis::solver, "cuda", "sor-colored", {"sim/constraints/matrix_free.hpp", "sim/constraints/prox.hpp"}},
  {Axis::solver, "cuda", "accelerated", {"sim/constraints/nesterov_sweeps.hpp", "sim/constraints/prox.hpp"}},
  {Axis::solver, "cuda", "apgd", {"sim/constraints/apgd.hpp", "sim/constraints/prox.hpp"}},
  {Axis::solver, "cpu", "jor", {"sim/constraints/dense.hpp", "sim/constraints/prox.hpp"}},
  {Axis::solver, "cpu", "sor", {"sim/constraints/cpu_solvers.cpp", "sim/constraints/prox.hpp"}},
  {Axis::solver, "cpu", "sor-relaxed", {"sim/constraints/cpu_solvers.cpp", "sim/constraints/prox.hpp"}},
  {Axis::solver, "cpu", "jor-sparse", {"sim/constraints/matrix_free.hpp", "sim/constraints/prox.hpp"}},
  {Axis::solver, "cpu", "sor-colored", {"sim/constraints/matrix_free.hpp", "sim/constraints/prox.hpp"}},
  {Axis::solver, "cpu", "accelerated", {"sim/constraints/nesterov_sweeps.hpp", "sim/constraints/prox.hpp"}},
  {Axis::solver, "cpu", "apgd", {"sim/constraints/apgd.hpp", "sim/constraints/prox.hpp"}},
  {Axis::solver, "cpu", "newton", {"sim/constraints/newton/newton_solver.cpp", "sim/constraints/newton/proximal_newton.cpp", "sim/constraints/newton/sweeps.cpp"}},

  {Axis::reduce, "cuda", "global", {"gpu/reduce/global.cu"}},
  {Axis::reduce, "cuda", "shared", {"gpu/reduce/shared.cu"}},
  {Axis::reduce, "cuda", "shuffle", {"gpu/reduce/shuffle.cu", "gpu/reduce/block_sum.cuh"}},
  {Axis::reduce, "cuda", "grid", {"gpu/reduce/grid.cu", "gpu/reduce/block_sum.cuh"}},
  {Axis::reduce, "cuda", "cub", {"gpu/reduce/cub.cu"}},
});
// clang-format on

}  // namespace

std::span<const VariantSource> variantSources() { return sourceTable; }

const VariantSource* findSource(Axis axis, std::string_view backend, std::string_view name) {
  const auto* const found = std::ranges::find_if(sourceTable, [&](const VariantSource& each) {
    return each.axis == axis && each.backend == backend && each.name == name;
  });
  return found == sourceTable.end() ? nullptr : found;
}

std::string textOf(const VariantSource& source) {
  std::string text;
  for (const std::string_view file : source.files) {
    if (file.empty()) continue;
    text += fmt::format("{}{}{}\n{}", text.empty() ? "" : "\n", fileHeading, file,
                        sources::embeddedFile(file));
  }
  return text;
}

int firstLineOf(const VariantSource& source) {
  const std::string text = textOf(source);
  const std::size_t place = text.find(fmt::format("\n// `{}`:", source.name));
  if (place == std::string::npos) return 0;
  const auto line = std::ranges::count(std::string_view(text).substr(0, place + 1), '\n');
  return line > 1 ? static_cast<int>(line) : 0;
}

}  // namespace lockstep
