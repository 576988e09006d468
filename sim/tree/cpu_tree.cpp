#include "sim/tree/cpu_tree.hpp"

#include "sim/core/cancellation.hpp"
#include "sim/tree/bundle_walker.hpp"
#include "sim/tree/cell_marks.hpp"
#include "sim/tree/tree_store.hpp"

namespace lockstep::tree {
namespace {

// In bodies. Larger groups sum more pairs directly, and smaller ones need more traversals.
constexpr int largestGroup = 40;
constexpr int largestBundle = 192;

template <class Real>
std::vector<Bundle<Real>> bundlesOf(const Tree<Real>& tree) {
  std::vector<Bundle<Real>> bundles;
  Bundle<Real> rest(tree.groups, tree.counts->groups);
  for (std::vector<int> stack{0}; !rest.empty();) {
    const Cell<Real>& cell = tree.cells[stack.back()];
    stack.pop_back();
    if (cell.count > largestBundle && cell.children != 0) {
      stack.insert(stack.end(), {cell.children + 1, cell.children});
      continue;
    }
    const auto end = std::ranges::find(rest, cell.first + cell.count, &Group<Real>::first);
    bundles.emplace_back(rest.begin(), end);
    rest = {end, rest.end()};
  }
  return bundles;
}

}  // namespace

template <class Real>
CpuTree<Real>::CpuTree(HostExecutor& executor, const ForceProblem<Real>& problem)
    : executor_(executor),
      store_(std::make_unique<TreeStore<Real, HostExecutor>>(executor, problem, largestGroup)) {}

template <class Real>
CpuTree<Real>::~CpuTree() = default;

template <class Real>
void CpuTree<Real>::computeForces(double theta) {
  walk(theta, false);
}

template <class Real>
void CpuTree<Real>::computePotentials(double theta) {
  walk(theta, true);
}

template <class Real>
std::vector<CellMark> CpuTree<Real>::cells(const DisplayMapping& mapping, CellChoice choice) {
  return cellMarks(executor_, store_->tree(), mapping, choice);
}

template <class Real>
void CpuTree<Real>::walk(double theta, bool potential) {
  store_->build();
  const Tree<Real>& tree = store_->tree();
  const std::vector<Bundle<Real>> bundles = bundlesOf(tree);
  const Cancellation cancellation;
#pragma omp parallel num_threads(executor_.threads()) if (bundles.size() > 2)
  {
    BundleWalker<Real> walker(tree, theta, potential);
#pragma omp for schedule(dynamic)
    for (const Bundle<Real> bundle : bundles) {
      if (!cancellation.wanted()) walker.run(bundle);
    }
  }
  cancellation.throwIfWanted();
}

template class CpuTree<float>;
template class CpuTree<double>;

}  // namespace lockstep::tree
