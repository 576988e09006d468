// Over a step from τ = 0 to 1, the acceleration is taken as the polynomial through its values at
// the eight Gauss-Radau nodes: a(τ) = a₀ + Σ_k (a_k − a₀) ℓ_k(τ), for k from 1 to 7.
#pragma once

#include <array>

namespace lockstep {

struct RadauWeights {
  static constexpr int laterNodes = 7;
  using Row = std::array<double, laterNodes>;

  Row nodes;
  std::array<Row, laterNodes> positionAtNode;    // ∫∫ ℓ_k up to each node
  std::array<Row, laterNodes> velocityAtNode{};  // ∫ ℓ_k
  Row positionAtEnd;
  Row velocityAtEnd;
  // What rounding left out of two of those. It errs the same way in every step, and would add up.
  Row nodeRemainders{};
  Row velocityRemainders{};

  // Computed in long double, from the nodes' defining polynomial.
  RadauWeights();

  [[nodiscard]] Row basisAt(double tau) const;
};

}  // namespace lockstep
