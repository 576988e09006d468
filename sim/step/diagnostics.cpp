#include "sim/step/diagnostics.hpp"

#include <bit>
#include <numeric>

namespace lockstep {
namespace {

// Within its shell, the mass is taken to lie evenly.
double radiusHolding(double share, std::span<const std::uint64_t> shells) {
  const std::uint64_t total = std::accumulate(shells.begin(), shells.end(), std::uint64_t{0});
  if (total == 0) return 0;
  auto missing = static_cast<std::uint64_t>(share * static_cast<double>(total));
  std::uint32_t shell = 0;
  while (missing > shells[shell]) missing -= shells[shell++];
  if (shell == 0) return 0;
  const double within = static_cast<double>(missing) / static_cast<double>(shells[shell]);
  return std::sqrt(std::bit_cast<float>(
      (shell << bitsWithinShell) + static_cast<std::uint32_t>(within * (1 << bitsWithinShell))));
}

}  // namespace

Diagnostics diagnosticsFrom(const DiagnosticSums& sums, std::span<const std::uint64_t> shells,
                            const Ledger& ledger) {
  using Sums = DiagnosticSums;
  Diagnostics diagnostics{.energy = {sums.terms[Sums::kinetic], sums.terms[Sums::potential]},
                          .momentum = sums.vector(Sums::momentum),
                          .momentumScale = sums.terms[Sums::momentumScale],
                          .angularMomentum = sums.vector(Sums::angularMomentum),
                          .angularMomentumScale = sums.terms[Sums::angularMomentumScale]};
  diagnostics.ledger = ledger;
  diagnostics.liftingEnergy = sums.terms[Sums::lifting];
  if (const double mass = sums.terms[Sums::mass]; mass > 0)
    diagnostics.centerOfMass = (1 / mass) * sums.vector(Sums::massMoment);
  for (std::size_t k = 0; k < lagrangianShares.size(); ++k)
    diagnostics.lagrangianRadii.at(k) = radiusHolding(lagrangianShares.at(k), shells);
  return diagnostics;
}

}  // namespace lockstep
