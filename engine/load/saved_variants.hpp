#pragma once

#include "engine/config/plan.hpp"

namespace lockstep {

// A file may have been saved on a machine with other variants. Returns its options less the
// variants that cannot run here, now or on schedule, and adds a note for each. `optionsOf` gives
// the run's options for a layer of the file's, and `check` throws InputError if they cannot run.
Layer withoutUnavailableVariants(const Layer& saved, Platforms& platforms,
                                 std::vector<std::string>& notes,
                                 const std::function<Options(const Layer&)>& optionsOf,
                                 const std::function<void(const Options&)>& check);

// With no variant at all.
Layer withoutVariants(Layer saved);

}  // namespace lockstep
