#include "gpu/contact/solver_table.hpp"

#include <array>

#include "gpu/runtime/device.hpp"

namespace lockstep::gpu {
namespace {

constexpr std::array<SolverRow, 3> table{{
    {{"jor", "Projected Jacobi on the dense matrix: a warp a contact, bound by memory bandwidth."},
     true,
     {ifBuilt<&runJor<float>>(), ifBuilt<&runJor<double>>()}},
    {{"sor",
      "Projected Gauss-Seidel on the dense matrix: a warp sweeps a tile, the grid spreads it."},
     true,
     {ifBuilt<&runSor<float>>(), ifBuilt<&runSor<double>>()}},
    {{"jor-sparse",
      "The iterates of jor from body velocities, with no matrix: a thread a contact."},
     false,
     {ifBuilt<&runJorSparse<float>>(), ifBuilt<&runJorSparse<double>>()}},
}};

}  // namespace

std::span<const SolverRow> cudaSolvers() { return table; }

}  // namespace lockstep::gpu
