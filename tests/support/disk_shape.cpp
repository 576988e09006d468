#include "tests/support/disk_shape.hpp"

#include <array>
#include <complex>

#include "sim/core/errors.hpp"
#include "sim/scene/median.hpp"
#include "sim/scene/particles/center.hpp"
#include "sim/scene/particles/sampling.hpp"

namespace lockstep {
namespace {

constexpr double halfMassRadiusInScales = 1.678;
constexpr int annulusCount = 16;
constexpr double annulusInScales = 0.25;  // so the fit is to the inner 91% of the mass

// By least squares, of the logarithm of the surface density.
double fittedScaleLength(const std::array<double, annulusCount>& masses, double width) {
  double moment = 0;
  double spread = 0;
  for (int i = 0; i < annulusCount; ++i) {
    if (masses.at(i) == 0) throw InputError("the disk has too few bodies to measure");
    const double fromMiddle = i - (annulusCount - 1) / 2.0;
    moment += fromMiddle * std::log(masses.at(i) / (i + 0.5));
    spread += fromMiddle * fromMiddle;
  }
  return -width * spread / moment;
}

}  // namespace

DiskShape measureDisk(const World& world) {
  World disk;
  std::ranges::copy_if(world.bodies, std::back_inserter(disk.bodies),
                       [](const Body& body) { return typeOf(body) == diskType; });
  moveToCenterOfMassFrame(disk);
  Vec3d angularVelocity{};
  for (const Body& body : disk.bodies)
    angularVelocity += body.mass * cross(body.position, body.velocity);
  if (length(angularVelocity) == 0)
    throw InputError("no bodies of the disk's type spin about an axis");
  const Vec3d up = normalized(angularVelocity);
  const Vec3d east = normalized(cross(up, unitVector<double>(std::abs(up.x) < 0.5 ? 0 : 1)));
  const auto inPlane = [&](const Body& body) {
    return std::complex(dot(body.position, east), dot(body.position, cross(up, east)));
  };

  std::vector<double> radii(disk.bodies.size());
  std::ranges::transform(disk.bodies, radii.begin(),
                         [&](const Body& body) { return std::abs(inPlane(body)); });
  const double width = annulusInScales * medianOf(radii) / halfMassRadiusInScales;
  std::array<double, annulusCount> annuli{};
  double mass = 0;
  double heights2 = 0;
  double innerMass = 0;
  std::complex<double> bar;
  for (int i = 0; i < disk.count(); ++i) {
    const Body& body = disk.bodies[i];
    if (radii[i] == 0 || radii[i] >= annulusCount * width) continue;
    annuli.at(static_cast<std::size_t>(radii[i] / width)) += body.mass;
    mass += body.mass;
    heights2 += body.mass * std::pow(dot(body.position, up), 2);
    if (radii[i] >= annulusCount * width / 2) continue;
    innerMass += body.mass;
    bar += body.mass * inPlane(body) / std::conj(inPlane(body));
  }
  // The mean square height of sech²(z / z₀) is π² z₀² / 12.
  return {fittedScaleLength(annuli, width), std::sqrt(12 * heights2 / mass) / std::numbers::pi,
          std::abs(bar) / innerMass};
}

}  // namespace lockstep
