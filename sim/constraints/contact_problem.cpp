#include "sim/constraints/contact_problem.hpp"

#include <algorithm>
#include <numeric>

#include "sim/constraints/coupled_delassus.hpp"

namespace lockstep {
namespace {

// forEachEarlier(k, visit) visits the contacts before k that are coupled with it, and maybe more.
template <class ForEachEarlier>
Coloring colorGreedily(int count, ForEachEarlier forEachEarlier) {
  std::vector<int> colorOf(count);
  std::vector<int> barredFor;  // for each colour, the last contact that could not take it
  for (int k = 0; k < count; ++k) {
    forEachEarlier(k, [&](int other) {
      if (other < k) barredFor[colorOf[other]] = k;
    });
    const auto free =
        std::find_if(barredFor.begin(), barredFor.end(), [&](int last) { return last != k; });
    colorOf[k] = static_cast<int>(free - barredFor.begin());
    if (free == barredFor.end()) barredFor.push_back(k);
  }

  Coloring coloring{std::vector<int>(barredFor.size() + 2), std::vector<int>(count)};
  for (const int color : colorOf) ++coloring.start[color + 1];
  std::partial_sum(coloring.start.begin(), coloring.start.end(), coloring.start.begin());
  std::vector<int> next = coloring.start;
  for (int k = 0; k < count; ++k) coloring.order[next[colorOf[k]]++] = k;
  return coloring;
}

Coloring colorsFor(const BodyProblem& problem) {
  const Incidences incidences = incidencesOf(problem);
  return colorGreedily(static_cast<int>(problem.contacts.size()), [&](int k, auto visit) {
    const Contact<double>& contact = problem.contacts[k];
    contact.forEachSide([&](int side) {
      const int body = contact.sides[side].body;
      for (auto i = incidences.start[body]; i < incidences.start[body + 1]; ++i)
        visit(incidences.entries[i] / 2);
    });
  });
}

// G's pattern may be unsymmetric, and a block on either side of the diagonal couples two contacts.
Coloring colorsFor(const BlockProblem& problem) {
  std::vector<std::vector<int>> earlier(problem.count());
  for (int k = 0; k < problem.count(); ++k) {
    for (int i = problem.rowStart[k]; i < problem.rowStart[k + 1]; ++i)
      earlier[std::max(k, problem.columns[i])].push_back(std::min(k, problem.columns[i]));
  }
  return colorGreedily(problem.count(), [&](int k, auto visit) {
    for (const int other : earlier[k]) visit(other);
  });
}

}  // namespace

Incidences incidencesOf(const BodyProblem& problem) {
  const auto forEachEnd = [&](auto visit) {
    for (int k = 0; k < std::ssize(problem.contacts); ++k) {
      const Contact<double>& contact = problem.contacts[k];
      contact.forEachSide([&](int side) { visit(contact.sides[side].body, 2 * k + side); });
    }
  };
  Incidences result{std::vector<int>(problem.freeVelocity.size() + 1)};
  forEachEnd([&](int body, int /*entry*/) { ++result.start[body + 1]; });
  std::partial_sum(result.start.begin(), result.start.end(), result.start.begin());
  result.entries.resize(result.start.back());
  std::vector<int> next = result.start;
  forEachEnd([&](int body, int entry) { result.entries[next[body]++] = entry; });
  return result;
}

Coloring coloringOf(const ContactProblem& problem) {
  return std::visit([](const auto& form) { return colorsFor(form); }, problem.form);
}

BlockProblem blocksOf(const ContactProblem& problem) {
  if (const auto* blocks = std::get_if<BlockProblem>(&problem.form)) return *blocks;
  BodyProblem bodies = std::get<BodyProblem>(problem.form);
  Incidences incidences = incidencesOf(bodies);
  const MatrixFreeDelassus<double> delassus{.freeVelocity = bodies.freeVelocity.data(),
                                            .inverseInertia = bodies.inverseInertia.data(),
                                            .incidenceStart = incidences.start.data(),
                                            .contacts = bodies.contacts.data(),
                                            .bias = bodies.bias.data(),
                                            .incidences = incidences.entries.data()};
  if (bodies.couples.empty()) return blocksOf(delassus, problem.count());
  return blocksOf(
      CoupledDelassus<double>{delassus, bodies.couples.data(), bodies.jointBlocks.data()},
      problem.count());
}

}  // namespace lockstep
