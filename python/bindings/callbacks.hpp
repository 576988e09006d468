// Python functions as forces and watchers. Only weak references are held here, since the garbage
// collector could not see a cycle through the engine. The Python side keeps the functions alive.
#pragma once

#include "python/bindings/bindings.hpp"
#include "python/bindings/turns.hpp"

namespace lockstep::python {

// It gets the time and copies of the masses, positions and velocities, and returns accelerations.
ExternalForce forceCalling(nb::handle function);

std::function<void()> watcherCalling(nb::handle function, Turns& turns);

}  // namespace lockstep::python
