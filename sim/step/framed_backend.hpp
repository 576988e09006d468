#pragma once

#include "sim/core/backend.hpp"

namespace lockstep {

// Has `load` make a back end for the world as its rest frame sees it. What is returned takes and
// gives the world's own coordinates, and tells the internal motion from that of the whole.
std::unique_ptr<Backend> loadInRestFrame(
    const World& world, const Settings& settings,
    const std::function<std::unique_ptr<Backend>(const World&, const Settings&)>& load);

}  // namespace lockstep
