// A breadth-first traversal. All cells of a level are tested against the opening criterion first
// and sorted into lists afterwards, so that the tests are independent and can be vectorised.
#pragma once

#include "sim/tree/lane_work.hpp"

namespace lockstep::tree {

template <class Real>
class LevelWalk {
 public:
  LevelWalk(const Tree<Real>& tree, const OpeningCriterion<Real>& opening)
      : tree_(tree), opening_(opening) {}

  // Returns the local expansion of the accepted cells, among `cells` and the descendants that are
  // opened. Calls visit() for each level, which handles the other cells through judged() and
  // open().
  template <class Visit>
  LocalExpansion<Real> run(const Group<Real>& group, std::span<const int> cells, Visit visit) {
    std::size_t farCount = 0;
    makeRoom(cells.size());
    std::ranges::copy(cells, next_.begin());
    for (nextSize_ = cells.size(); nextSize_ > 0;) {
      std::swap(level_, next_);
      size_ = std::exchange(nextSize_, 0);
      makeRoom(farCount + 2 * size_);
      work_.judge(tree_, group, opening_, level(), verdicts_.data());
      farCount +=
          work_.select(level(), verdicts_.data(), OpeningDecision::expand, &far_[farCount]).size();
      visit();
    }
    return work_.expand(tree_, group, {far_.data(), farCount});
  }

  // This level's cells with that verdict. The list is valid until the next call.
  std::span<const int> judged(OpeningDecision verdict) {
    return work_.select(level(), verdicts_.data(), verdict, chosen_.data());
  }

  void open(int cell) {
    const int children = tree_.cells[cell].children;
    next_[nextSize_++] = children;
    next_[nextSize_++] = children + 1;
  }

 private:
  [[nodiscard]] std::span<const int> level() const { return {level_.data(), size_}; }

  void makeRoom(std::size_t cells) {
    if (cells + lanes <= verdicts_.size()) return;
    verdicts_.resize(2 * (cells + lanes));
    for (std::vector<int>* list : {&level_, &next_, &chosen_, &far_})
      list->resize(verdicts_.size());
  }

  const Tree<Real>& tree_;
  OpeningCriterion<Real> opening_;
  LaneWork<Real> work_ = LaneWork<Real>::widest();
  std::vector<int> level_, next_, chosen_, far_;
  std::vector<OpeningDecision> verdicts_;
  std::size_t size_ = 0;
  std::size_t nextSize_ = 0;
};

}  // namespace lockstep::tree
