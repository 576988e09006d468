#include "python/bindings/callbacks.hpp"

#include <cstring>

#include "python/bindings/arrays.hpp"

namespace lockstep::python {
namespace {

// The engine copies and drops it without the GIL.
std::shared_ptr<const nb::weakref> weakReferenceTo(nb::handle function) {
  return {new nb::weakref(function), [](const nb::weakref* reference) {
            const nb::gil_scoped_acquire held;
            delete reference;
          }};
}

}  // namespace

ExternalForce forceCalling(nb::handle function) {
  return [reference = weakReferenceTo(function)](const ForceInput& bodies,
                                                 std::span<Vector3> accelerations) {
    const nb::gil_scoped_acquire held;
    const nb::object force = (*reference)();
    const auto result =
        nb::cast<Vectors>(force(bodies.time, copyToNumpy(bodies.masses),
                                copyToNumpy(bodies.positions), copyToNumpy(bodies.velocities)));
    if (result.shape(0) != accelerations.size())
      throw std::logic_error("a force has returned the wrong number of rows");
    std::memcpy(accelerations.data(), result.data(), accelerations.size_bytes());
  };
}

std::function<void()> watcherCalling(nb::handle function, Turns& turns) {
  return [reference = weakReferenceTo(function), &turns] {
    const nb::gil_scoped_acquire held;
    const nb::object watcher = (*reference)();
    if (watcher.is_none()) return;
    const Turns::Turn turn = turns.lendToWatcher();
    watcher();
  };
}

}  // namespace lockstep::python
