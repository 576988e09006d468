#include "gpu/contact/solver_table.hpp"

#include <array>

namespace lockstep::gpu {
namespace {

constexpr std::array<SolverRow, 7> table{{
    {{"jor", "Projected Jacobi on the dense matrix, bound by memory bandwidth."},
     {.matrix = true},
     {ifBuilt<&runJor<float>>(), ifBuilt<&runJor<double>>()}},
    {{"sor",
      "Projected Gauss-Seidel on the dense matrix: a warp sweeps a tile, the grid spreads it."},
     {.matrix = true},
     {ifBuilt<&runSor<float>>(), ifBuilt<&runSor<double>>()}},
    {{"sor-relaxed",
      "The sweep of sor with a shorter serial chain: a group of contacts at a time."},
     {.matrix = true},
     {ifBuilt<&runSorRelaxed<float>>(), ifBuilt<&runSorRelaxed<double>>()}},
    {{"jor-sparse",
      "The iterates of jor from body velocities, with no matrix: a thread a contact."},
     {},
     {ifBuilt<&runJorSparse<float>>(), ifBuilt<&runJorSparse<double>>()}},
    {{"sor-colored",
      "Gauss-Seidel with no matrix: pairs that share no body go at once, between barriers."},
     {.colorOrder = true},
     {ifBuilt<&runSorColored<float>>(), ifBuilt<&runSorColored<double>>()}},
    {{"accelerated", "Nesterov's momentum between coloured sweeps."},
     {.colorOrder = true, .momentum = Momentum::betweenSweeps},
     {ifBuilt<&runAccelerated<float>>(), ifBuilt<&runAccelerated<double>>()}},
    {{"apgd",
      "Jacobi with momentum, made safe for friction: for small residuals on large problems."},
     {.momentum = Momentum::apgd},
     {ifBuilt<&runApgd<float>>(), ifBuilt<&runApgd<double>>()}},
}};

}  // namespace

std::span<const SolverRow> cudaSolvers() { return table; }

}  // namespace lockstep::gpu
