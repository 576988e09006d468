#include "engine/load/saved_variants.hpp"

#include <fmt/core.h>

#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

bool isVariant(const Assignment& each) { return each.option->is(trait::variant); }

std::string leftOutNote(std::string_view name, std::string_view value, std::string_view reason) {
  return fmt::format("left out the saved {} {}, since {}", name, value, reason);
}

}  // namespace

Layer withoutVariants(Layer saved) {
  std::vector<ScheduledChange> changes;
  for (const ScheduledChange& each : saved.schedule()) {
    if (!isVariant(each.change)) changes.push_back(each);
  }
  saved.setSchedule(std::move(changes));
  saved.removeIf(isVariant);
  return saved;
}

Layer withoutUnavailableVariants(const Layer& saved, Platforms& platforms,
                                 std::vector<std::string>& notes,
                                 const std::function<Options(const Layer&)>& optionsOf,
                                 const std::function<void(const Options&)>& check) {
  const auto reasonAgainst = [&](const Layer& layer) {
    return reasonUnavailableOnSchedule(platforms, optionsOf(layer), check);
  };
  if (reasonAgainst(saved).empty()) return saved;
  Layer kept = withoutVariants(saved);
  // Then the fault is not with the saved variants.
  if (!reasonAgainst(kept).empty()) return kept;

  for (const Assignment& variant : saved.only(isVariant)) {
    Layer tried = kept;
    tried.add(variant);
    if (const std::string reason = reasonAgainst(tried); reason.empty()) {
      kept = std::move(tried);
    } else if (variant.text() != notUsed) {
      notes.push_back(leftOutNote(variant.name(), variant.text(), reason));
    }
  }

  Options later = optionsOf(kept);
  std::vector<ScheduledChange> changes;
  for (const ScheduledChange& each : saved.schedule()) {
    try {
      if (each.change.option->effect == Effect::live) {
        Options changed = afterChange(platforms, later, each.change);
        check(changed);
        later = std::move(changed);
      }
    } catch (const InputError& error) {
      if (isVariant(each.change)) {
        notes.push_back(leftOutNote("at", each.text(), error.what()));
        continue;
      }
    }
    changes.push_back(each);
  }
  kept.setSchedule(std::move(changes));
  return kept;
}

}  // namespace lockstep
