#include "engine/step_refusal.hpp"

#include <fmt/core.h>

namespace lockstep {

std::optional<StepRefusal> refusalToStep(const Unmodelled& unmodelled, const Options& options) {
  if (!unmodelled.incomplete.empty())
    return StepRefusal{.cause = unmodelled.incomplete, .message = unmodelled.incomplete};
  std::optional<StepRefusal> refusal;
  const auto refuse = [&](const StepRefusal& because, std::string_view remedy) {
    if (!refusal) refusal = because;
    refusal->message += fmt::format("{}{}; give {}", refusal->message.empty() ? "" : ". Also, ",
                                    because.cause, remedy);
  };
  if (!unmodelled.unknownUnits.empty())
    refuse({unmodelled.unknownUnits, "units"}, "--units to say what its numbers mean");
  if (unmodelled.gasBodies > 0 && options.gas == GasTreatment::refuse) {
    refuse({fmt::format("it has {} gas bodies, and Lockstep has no pressure", unmodelled.gasBodies),
            "gas", "collisionless"},
           "--gas collisionless to let them move as stars do");
  }
  if (unmodelled.periodicBox > 0 && !options.isolated) {
    refuse({fmt::format("its bodies fill a periodic box of side {:.6g}, and Lockstep has no "
                        "periodic gravity",
                        unmodelled.periodicBox),
            "isolated", "on"},
           "--isolated to step them with nothing around them");
  }
  if (unmodelled.lacksPotentials && !options.isolated) {
    refuse({"its bodies were in external potentials, which only a .hdf5 checkpoint or a scene's "
            "[[potential]] can give back",
            "isolated", "on"},
           "--isolated to step them with nothing around them");
  }
  return refusal;
}

}  // namespace lockstep
