#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace lockstep {

struct ScheduledChange {
  std::int64_t step;
  std::string name;
  std::string value;
};

// The changes of `at`. Options are copied for each of them, so copies share one list.
class Schedule {
 public:
  [[nodiscard]] std::span<const ScheduledChange> all() const {
    return changes_ ? std::span(*changes_) : std::span<const ScheduledChange>();
  }
  [[nodiscard]] auto begin() const { return all().begin(); }
  [[nodiscard]] auto end() const { return all().end(); }
  [[nodiscard]] std::size_t size() const { return all().size(); }
  [[nodiscard]] bool empty() const { return all().empty(); }
  [[nodiscard]] const ScheduledChange& operator[](std::size_t index) const { return all()[index]; }

  // This copy's own list.
  std::vector<ScheduledChange>& edit() {
    if (changes_.use_count() != 1)
      changes_ = std::make_shared<std::vector<ScheduledChange>>(begin(), end());
    return *changes_;
  }

  void sortByStep() {
    if (!std::ranges::is_sorted(all(), {}, &ScheduledChange::step))
      std::ranges::stable_sort(edit(), {}, &ScheduledChange::step);
  }

 private:
  std::shared_ptr<std::vector<ScheduledChange>> changes_;
};

}  // namespace lockstep
