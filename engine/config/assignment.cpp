#include "engine/config/assignment.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

[[noreturn]] void failAtOrigin(const Origin& origin, std::string_view problem) {
  const bool hasPlace = origin.source != Source::chosen && !origin.note.empty();
  throw InputError(hasPlace ? fmt::format("{}: {}", origin.note, problem) : std::string(problem));
}

Assignment parseAssignment(std::string_view name, std::string_view text, const Origin& origin) {
  std::string subject;
  try {
    const Option& option = optionNamed(name);
    subject = fmt::format("{} ", name);
    return {option, option.type.parse(text, option.type), origin};
  } catch (const InputError& error) {
    failAtOrigin(origin, subject + error.what());
  }
}

}  // namespace

Assignment::Assignment(std::string_view name, std::string_view text)
    : Assignment(parseAssignment(name, text, {})) {}

Assignment::Assignment(std::string_view name, std::string_view text, std::string placeInInput)
    : Assignment(parseAssignment(name, text, {Source::input, std::move(placeInInput)})) {}

void Assignment::fail(std::string_view problem) const {
  failAtOrigin(origin, fmt::format("{} {}", name(), problem));
}

std::string ScheduledChange::text() const {
  return fmt::format("{}:{}={}", step, change.name(), change.text());
}

Assignment eventOf(std::string_view name, std::string_view text) {
  const Option* const event = findEvent(name);
  if (event == nullptr)
    throw InputError(fmt::format(
        "no edit is named '{}'; there are add, change, copy, remove, hold, release and stir",
        name));
  try {
    return {*event, event->type.parse(text, event->type)};
  } catch (const InputError& error) {
    throw InputError(fmt::format("{} {}", name, error.what()));
  }
}

std::string KeyframeValue::text() const {
  return fmt::format("{}:{}={}", time.text(), change.name(), change.text());
}

Keyframes keyframesOf(std::vector<KeyframeValue> values) {
  if (values.empty()) return nullptr;
  // Times with units are ordered again once they are plain numbers.
  std::ranges::stable_sort(values, {}, [](const KeyframeValue& each) { return each.time.number; });
  std::set<std::pair<std::string, const Option*>> later;
  std::vector<KeyframeValue> kept;
  for (auto each = values.rbegin(); each != values.rend(); ++each) {
    if (later.emplace(each->time.text(), each->change.option).second)
      kept.push_back(std::move(*each));
  }
  return std::make_shared<const std::vector<KeyframeValue>>(kept.rbegin(), kept.rend());
}

Schedule::Schedule(std::vector<ScheduledChange> changes) {
  std::ranges::stable_sort(changes, {}, &ScheduledChange::step);
  changes_ = std::make_shared<const std::vector<ScheduledChange>>(std::move(changes));
}

const ScheduledChange* Schedule::begin() const { return changes_ ? changes_->data() : nullptr; }
const ScheduledChange* Schedule::end() const { return begin() + size(); }
std::size_t Schedule::size() const { return changes_ ? changes_->size() : 0; }
const ScheduledChange& Schedule::operator[](std::size_t index) const { return changes_->at(index); }

bool Schedule::changes(std::string_view option) const {
  return std::ranges::any_of(*this, [&](const auto& each) { return each.change.name() == option; });
}

}  // namespace lockstep
