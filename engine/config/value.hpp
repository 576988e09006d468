// An option's value, once its text has been read.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "engine/config/view_settings.hpp"
#include "sim/core/units/unit_system.hpp"

namespace lockstep {

struct ScheduledChange;

// The changes of `at`, in order of step. Options are copied often, so the copies share one list.
class Schedule {
 public:
  Schedule() = default;
  // Changes at the same step keep their order.
  explicit Schedule(std::vector<ScheduledChange> changes);

  [[nodiscard]] const ScheduledChange* begin() const;
  [[nodiscard]] const ScheduledChange* end() const;
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] const ScheduledChange& operator[](std::size_t index) const;
  [[nodiscard]] bool changes(std::string_view option) const;

 private:
  std::shared_ptr<const std::vector<ScheduledChange>> changes_;
};

// By Gadget's particle type.
using TypeLengths = std::map<int, Measure>;

// `auto`, or no value at all.
using Unset = std::monostate;

// A choice among names is held as its name, and every real number as a Measure.
using Value = std::variant<Unset, bool, std::int64_t, Measure, std::string, UnitSystem, TypeLengths,
                           PictureSize, ValueRange, CameraPlace, FollowedBody, Schedule, Keyframes>;

}  // namespace lockstep
