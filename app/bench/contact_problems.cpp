#include "app/bench/contact_problems.hpp"

#include <nlohmann/json.hpp>

#include <map>

#include "app/io/files.hpp"
#include "sim/scene/random.hpp"

namespace lockstep::bench {

ContactProblem randomContactProblem(int contacts, std::uint64_t seed) {
  Random random(seed);
  const int bodies = contacts / 2 + 2;
  ContactProblem problem{.friction = random.uniform(0.2, 0.8)};
  for (int body = 0; body < bodies; ++body) {
    const double mass = random.uniform(0.5, 2);
    problem.mobility.push_back({1 / mass, 1 / sphereInertia(mass, 1.0)});
    problem.freeVelocity.push_back({random.normalVector(), random.normalVector()});
  }
  for (int k = 0; k < contacts; ++k) {
    const auto first = static_cast<int>(random.uniform(0, bodies));
    const int second = (first + static_cast<int>(random.uniform(1, bodies))) % bodies;
    const Vec3d normal = random.direction();
    problem.contacts.push_back({{first, random.uniform() < 0.1 ? fixedBody : second},
                                normal,
                                normalized(cross(normal, random.direction())),
                                {-normal, normal}});
    problem.start.push_back(prox(0.3 * random.normalVector(), problem.friction));
  }
  return problem;
}

double residualOf(const ContactProblem& problem, const std::vector<Vec3d>& percussions) {
  std::vector<Twist<double>> velocity = problem.freeVelocity;
  for (int k = 0; k < problem.count(); ++k) {
    const Contact<double>& contact = problem.contacts[k];
    for (int side = 0; side < contact.sides(); ++side) {
      const int body = contact.body[side];
      velocity[body] += problem.mobility[body](contact.load(side, percussions.at(k)));
    }
  }
  double violation2 = 0;
  double scale2 = 0;
  for (int k = 0; k < problem.count(); ++k) {
    const Contact<double>& contact = problem.contacts[k];
    const Vec3d violation =
        lawViolation(percussions[k], contact.relativeVelocity(velocity.data()), problem.friction);
    const Vec3d constant = contact.relativeVelocity(problem.freeVelocity.data());
    violation2 += dot(violation, violation);
    scale2 += dot(constant, constant);
  }
  return std::sqrt(violation2 / scale2);
}

namespace {

// G's entries that are not zero, by row and column.
std::map<std::pair<int, int>, double> couplings(const ContactProblem& problem) {
  std::vector<std::vector<Incidence>> ofBody(problem.mobility.size());
  for (int k = 0; k < problem.count(); ++k) {
    for (int side = 0; side < problem.contacts[k].sides(); ++side)
      ofBody[problem.contacts[k].body[side]].push_back({k, side});
  }
  std::map<std::pair<int, int>, double> entries;
  for (std::size_t body = 0; body < ofBody.size(); ++body) {
    for (const Incidence pushing : ofBody[body]) {
      for (int axis = 0; axis < 3; ++axis) {
        const Twist<double> response = problem.mobility[body](
            problem.contacts[pushing.contact].load(pushing.side, unitVector<double>(axis)));
        for (const Incidence feeling : ofBody[body]) {
          const Vec3d felt =
              problem.contacts[feeling.contact].velocityShare(feeling.side, response);
          for (int i = 0; i < 3; ++i) {
            entries[{3 * feeling.contact + i, 3 * pushing.contact + axis}] +=
                dot(felt, unitVector<double>(i));
          }
        }
      }
    }
  }
  return entries;
}

}  // namespace

void saveProblem(const ContactProblem& problem, const std::filesystem::path& path) {
  nlohmann::ordered_json file{
      {"version", 1}, {"contacts", problem.count()}, {"friction", problem.friction}};
  const auto append = [&](const char* key, Vec3d v) {
    for (const double value : {v.x, v.y, v.z}) file[key].push_back(value);
  };
  for (int k = 0; k < problem.count(); ++k) {
    append("c", problem.contacts[k].relativeVelocity(problem.freeVelocity.data()));
    append("start", problem.start[k]);
  }
  for (const auto& [place, value] : couplings(problem)) {
    file["G"]["row"].push_back(place.first);
    file["G"]["column"].push_back(place.second);
    file["G"]["value"].push_back(value);
  }
  replaceFile(path, [&](std::ostream& out) { out << file << '\n'; });
}

}  // namespace lockstep::bench
