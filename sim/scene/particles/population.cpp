#include "sim/scene/particles/population.hpp"

#include <numeric>

#include "sim/core/kepler.hpp"
#include "sim/scene/particles/center.hpp"
#include "sim/scene/random.hpp"

namespace lockstep {
namespace {

// dN/dm = factor × m^−slope, from one mass to another.
struct PowerLaw {
  double low;
  double high;
  double slope;
  double factor;

  [[nodiscard]] double numberBelow(double mass) const {
    return factor * (std::pow(mass, 1 - slope) - std::pow(low, 1 - slope)) / (1 - slope);
  }
  [[nodiscard]] double massAt(double number) const {
    return std::pow(std::pow(low, 1 - slope) + number * (1 - slope) / factor, 1 / (1 - slope));
  }
};

std::vector<double> drawMasses(int count, const Population& population, Random& random) {
  std::vector<double> masses(count, 1);
  if (population.massFunction == MassFunction::equal) return masses;
  std::vector<PowerLaw> laws{{0, HUGE_VAL, 2.35, 1}};
  if (population.massFunction == MassFunction::kroupa)
    laws = {{0, 0.08, 0.3, 1}, {0.08, 0.5, 1.3, 0.08}, {0.5, HUGE_VAL, 2.3, 0.04}};
  const auto [least, most] = population.masses;
  double total = 0;
  for (PowerLaw& law : laws) {
    law.low = std::clamp(law.low, least, most);
    law.high = std::clamp(law.high, least, most);
    total += law.numberBelow(law.high);
  }
  for (double& mass : masses) {
    double number = random.uniform() * total;
    auto law = laws.begin();
    for (; law + 1 != laws.end() && number > law->numberBelow(law->high); ++law)
      number -= law->numberBelow(law->high);
    mass = std::clamp(law->massAt(number), least, most);
  }
  return masses;
}

// The energies are even in their logarithm, and the eccentricities thermal.
RelativeState drawBinary(double first, double second, double kT, const Population& population,
                         Random& random) {
  const auto [softest, hardest] = population.hardness;
  const double energy = kT * softest * std::pow(hardest / softest, random.uniform());
  const double e = std::sqrt(random.uniform());
  const Conic conic{first * second / (2 * energy) * (1 - e), e, std::acos(random.uniform(-1, 1)),
                    random.angle(), random.angle()};
  return atMeanAnomaly(conic, random.angle(), first + second);
}

}  // namespace

double populate(World& model, int stars, const Population& population, std::uint64_t seed) {
  if (!population.isOfStars() || stars == 0) return 0;
  Random random(~seed);
  std::vector<double> masses = drawMasses(stars, population, random);
  const double total = std::accumulate(masses.begin(), masses.end(), 0.0);
  for (double& mass : masses) mass /= total;

  const int binaries = stars - model.count();
  const double kT = 1.0 / (6.0 * model.count());
  World world;
  world.bodies.reserve(stars);
  for (const Body& place : model.bodies) {
    Body star = place;
    star.mass = masses[world.count()];
    if (world.count() < 2 * binaries) {
      Body companion = star;
      star.mass = masses[world.count() + 1];
      const auto [offset, velocity] = drawBinary(star.mass, companion.mass, kT, population, random);
      const double share = star.mass / (star.mass + companion.mass);
      companion.position += share * offset;
      companion.velocity += share * velocity;
      star.position = companion.position - offset;
      star.velocity = companion.velocity - velocity;
      world.add(companion);
    }
    world.add(star);
  }
  moveToCenterOfMassFrame(world);
  model = std::move(world);
  return population.massFunction == MassFunction::equal ? 0 : total;
}

}  // namespace lockstep
