#include "app/bench/contact_problems.hpp"

#include <nlohmann/json.hpp>

#include <array>

#include "engine/io/file/files.hpp"
#include "sim/constraints/prox.hpp"
#include "sim/scene/random.hpp"

namespace lockstep::bench {

ContactProblem randomContactProblem(int contacts, std::uint64_t seed) {
  Random random(seed);
  const int bodies = contacts / 2 + 2;
  const double friction = random.uniform(0.2, 0.8);
  BodyProblem form{.bias = std::vector<Vec3d>(contacts)};
  std::vector<Vec3d> start;
  for (int body = 0; body < bodies; ++body) {
    const double mass = random.uniform(0.5, 2);
    form.freeVelocity.push_back(
        {random.normalVector(), 1 / mass, random.normalVector(), 2.5 / mass});
  }
  for (int k = 0; k < contacts; ++k) {
    const auto first = static_cast<int>(random.uniform(0, bodies));
    const int second = (first + static_cast<int>(random.uniform(1, bodies))) % bodies;
    const Vec3d normal = random.direction();

    form.contacts.push_back(
        {normal, friction, {{-normal, first}, {normal, random.uniform() < 0.1 ? noBody : second}}});
    start.push_back(prox(0.3 * random.normalVector(), friction));
  }
  return {std::move(form), std::move(start)};
}

double residualOf(const BlockProblem& problem, const std::vector<Vec3d>& percussions) {
  double violation2 = 0;
  double scale2 = 0;
  for (int k = 0; k < problem.count(); ++k) {
    Vec3d slip = problem.constant[k];
    for (int i = problem.rowStart[k]; i < problem.rowStart[k + 1]; ++i)
      slip += problem.blocks[i] * percussions.at(problem.columns[i]);
    const Vec3d violation = naturalMap(percussions.at(k), slip, problem.law(k, percussions));
    violation2 += dot(violation, violation);
    scale2 += dot(problem.constant[k], problem.constant[k]);
  }
  return std::sqrt(violation2 / scale2);
}

void saveProblem(const ContactProblem& problem, const std::filesystem::path& path) {
  const BlockProblem blocks = blocksOf(problem);
  nlohmann::ordered_json file{
      {"version", 1}, {"contacts", problem.count()}, {"friction", blocks.friction.front()}};
  const auto components = [](Vec3d v) { return std::array{v.x, v.y, v.z}; };
  for (int k = 0; k < problem.count(); ++k) {
    for (const double value : components(blocks.constant[k])) file["c"].push_back(value);
    for (const double value : components(problem.start[k])) file["start"].push_back(value);
  }
  for (int row = 0; row < 3 * problem.count(); ++row) {
    for (int i = blocks.rowStart[row / 3]; i < blocks.rowStart[row / 3 + 1]; ++i) {
      const Mat3<double>& block = blocks.blocks[i];
      int column = 3 * blocks.columns[i];
      for (const double value : components(std::array{block.x, block.y, block.z}.at(row % 3))) {
        file["G"]["row"].push_back(row);
        file["G"]["column"].push_back(column++);
        file["G"]["value"].push_back(value);
      }
    }
  }
  replaceFile(path, [&](std::ostream& out) { out << file << '\n'; });
}

}  // namespace lockstep::bench
