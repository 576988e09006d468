#include "engine/io/cosmology.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bitset>

#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

// The middle of an empty slab along the axis that is wider than half of the box, if there is one.
std::optional<double> middleOfVoid(const World& world, double Vec3d::*axis, double side) {
  constexpr int slabs = 64;
  std::bitset<slabs> taken;
  for (const Body& body : world.bodies) {
    const double turns = body.position.*axis / side;
    taken[static_cast<int>(std::fmin((turns - std::floor(turns)) * slabs, slabs - 1))] = true;
  }
  int empty = 0;
  for (int slab = 0; slab < 2 * slabs; ++slab) {
    if (taken[slab % slabs] && empty > slabs / 2) return (slab - empty / 2.0) / slabs * side;
    empty = taken[slab % slabs] ? 0 : empty + 1;
  }
  return std::nullopt;
}

// H(a) / H0, by Friedmann's equation.
double expansionRate(const Cosmology& cosmology, double a) {
  const double curvature = 1 - cosmology.omegaMatter - cosmology.omegaLambda;
  return std::sqrt((cosmology.omegaMatter / a + curvature) / (a * a) + cosmology.omegaLambda);
}

// H0 t, as the integral of da / (a H). In u = √a the integrand is smooth.
double ageOf(const Cosmology& cosmology) {
  constexpr int intervals = 4096;
  const double width = std::sqrt(cosmology.scaleFactor) / intervals;
  double sum = 0;
  for (int k = 0; k < intervals; ++k) {
    const double u = (k + 0.5) * width;
    sum += 2 * width / (u * expansionRate(cosmology, u * u));
  }
  return sum;
}

}  // namespace

void unwrapPeriodicBox(InputFile& file, double side) {
  World& world = file.world;
  if (!(side > 0) || !std::isfinite(side) || world.bodies.empty()) return;
  constexpr std::array axes{&Vec3d::x, &Vec3d::y, &Vec3d::z};
  std::array<double, axes.size()> spans{};
  for (std::size_t k = 0; k < axes.size(); ++k) {
    const auto along = [&](const Body& body) { return body.position.*axes.at(k); };
    const auto [low, high] = std::ranges::minmax(world.bodies, {}, along);
    spans.at(k) = along(high) - along(low);
  }
  // If bodies reach well beyond the box, the header's box size is only a leftover.
  if (std::ranges::max(spans) > 1.1 * side) return;

  std::array<std::optional<double>, axes.size()> cuts;
  for (std::size_t k = 0; k < axes.size(); ++k) {
    if (spans.at(k) < side / 2) continue;
    cuts.at(k) = middleOfVoid(world, axes.at(k), side);
    if (cuts.at(k)) continue;
    file.unmodelled.periodicBox = side;
    return;
  }
  for (std::size_t k = 0; k < axes.size(); ++k) {
    if (!cuts.at(k)) continue;
    const double top = std::fmod(cuts.at(k).value_or(0), side);
    for (Body& body : world.bodies) {
      double& x = body.position.*axes.at(k);
      x -= side * std::ceil((x - top) / side);
    }
  }
}

void addHubbleFlow(World& world, const Cosmology& cosmology, double hubbleConstant) {
  const double rate = hubbleConstant * expansionRate(cosmology, cosmology.scaleFactor);
  world.time = ageOf(cosmology) / hubbleConstant;
  if (!std::isfinite(rate) || !std::isfinite(world.time)) {
    throw InputError(fmt::format("no universe expands to a = {} with Omega0 {} and OmegaLambda {}",
                                 cosmology.scaleFactor, cosmology.omegaMatter,
                                 cosmology.omegaLambda));
  }
  const Vec3d center = centerOfMass(world);
  for (Body& body : world.bodies) body.velocity += rate * (body.position - center);
}

}  // namespace lockstep
