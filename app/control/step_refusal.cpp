#include "app/control/step_refusal.hpp"

#include <fmt/core.h>

namespace lockstep {

std::string StepRefusal::message() const {
  if (option.empty()) return cause;
  if (value.empty())
    return fmt::format("{}; give --{} to say what its numbers mean", cause, option);
  const bool bare = optionNamed(option).placeholder.empty();
  return fmt::format("{}; give --{}{} to step it all the same", cause, option,
                     bare ? "" : " " + value);
}

std::optional<StepRefusal> refusalToStep(const Unmodelled& unmodelled, const Options& options) {
  if (!unmodelled.incomplete.empty()) return StepRefusal{unmodelled.incomplete};
  if (!unmodelled.unknownUnits.empty()) return StepRefusal{unmodelled.unknownUnits, "units"};
  if (unmodelled.gasBodies > 0 && !options.collisionlessGas) {
    return StepRefusal{fmt::format("it has {} gas bodies, and Lockstep has no pressure, so they "
                                   "would move as stars do",
                                   unmodelled.gasBodies),
                       "gas", "collisionless"};
  }
  if (unmodelled.periodicBox > 0 && !options.isolated) {
    return StepRefusal{
        fmt::format("its bodies fill a periodic box of side {:.6g}, and Lockstep has "
                    "no periodic gravity, so they would move as a lone cube",
                    unmodelled.periodicBox),
        "isolated", "on"};
  }
  return std::nullopt;
}

}  // namespace lockstep
