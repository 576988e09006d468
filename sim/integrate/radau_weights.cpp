#include "sim/integrate/radau_weights.hpp"

#include <cmath>
#include <numbers>

namespace lockstep {
namespace {

using Wide = long double;
constexpr int nodeCount = RadauWeights::laterNodes;
using WideRow = std::array<Wide, nodeCount>;

// On [−1, 1], the nodes are the roots of P₇ + P₈. Newton's method starts from the Chebyshev nodes.
WideRow radauNodes() {
  const auto polynomial = [](Wide x) {
    return std::legendrel(nodeCount, x) + std::legendrel(nodeCount + 1, x);
  };
  const auto slope = [](Wide x) {
    return (nodeCount + 1) * (std::legendrel(nodeCount, x) - std::legendrel(nodeCount + 1, x)) /
           (1 - x);
  };
  WideRow nodes{};
  for (int k = 0; k < nodeCount; ++k) {
    Wide x = -std::cos(2 * std::numbers::pi_v<Wide> * (k + 1) / (2 * nodeCount + 1));
    for (int iteration = 0; iteration < 12; ++iteration) x -= polynomial(x) / slope(x);
    nodes.at(k) = (x + 1) / 2;
  }
  return nodes;
}

template <class Real>
Real lagrangeBasis(const std::array<Real, nodeCount>& nodes, int k, Real tau) {
  Real value = tau / nodes[k];
  for (int j = 0; j < nodeCount; ++j) {
    if (j != k) value *= (tau - nodes[j]) / (nodes[k] - nodes[j]);
  }
  return value;
}

}  // namespace

RadauWeights::RadauWeights() : nodes{}, positionAtNode{}, positionAtEnd{}, velocityAtEnd{} {
  const WideRow wide = radauNodes();
  // Gauss-Radau quadrature is exact to degree 14. The first node is omitted, since every ℓ_k is 0
  // there.
  WideRow quadrature{};
  for (int k = 0; k < nodeCount; ++k) {
    quadrature.at(k) = (1 - wide.at(k)) /
                       std::pow((nodeCount + 1) * std::legendrel(nodeCount, 2 * wide.at(k) - 1), 2);
  }
  const auto twiceIntegrated = [&](int k, Wide end) {
    Wide sum = 0;
    for (int j = 0; j < nodeCount; ++j)
      sum += quadrature.at(j) * (1 - wide.at(j)) * lagrangeBasis(wide, k, end * wide.at(j));
    return static_cast<double>(end * end * sum);
  };
  const auto integrated = [&](int k, Wide end) {
    Wide sum = 0;
    for (int j = 0; j < nodeCount; ++j)
      sum += quadrature.at(j) * lagrangeBasis(wide, k, end * wide.at(j));
    return static_cast<double>(end * sum);
  };
  for (int k = 0; k < nodeCount; ++k) {
    nodes.at(k) = static_cast<double>(wide.at(k));
    velocityAtEnd.at(k) = static_cast<double>(quadrature.at(k));
    nodeRemainders.at(k) = static_cast<double>(wide.at(k) - nodes.at(k));
    velocityRemainders.at(k) = static_cast<double>(quadrature.at(k) - velocityAtEnd.at(k));
    positionAtEnd.at(k) = twiceIntegrated(k, 1);
    for (int n = 0; n < nodeCount; ++n) {
      positionAtNode.at(n).at(k) = twiceIntegrated(k, wide.at(n));
      velocityAtNode.at(n).at(k) = integrated(k, wide.at(n));
    }
  }
}

RadauWeights::Row RadauWeights::basisAt(double tau) const {
  Row basis{};
  for (int k = 0; k < nodeCount; ++k) basis.at(k) = lagrangeBasis(nodes, k, tau);
  return basis;
}

}  // namespace lockstep
