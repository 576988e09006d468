// Owns the arrays behind a StateView, and converts between them and a World.
#pragma once

#include <vector>

#include "sim/core/arena.hpp"
#include "sim/core/download.hpp"
#include "sim/core/state_view.hpp"
#include "sim/core/units/internal_units.hpp"
#include "sim/step/edit_in_place.hpp"

namespace lockstep {

template <class Real, class Executor>
class BodyStore {
 public:
  BodyStore(Executor& executor, const World& world, const Units& units)
      : executor_(executor), units_(units), capacity_(capacityFor(world.count())) {
    state_.count = world.count();
    // One block for all, since a GPU rounds each allocation up to 2 MB.
    const auto stride = roundUp<std::size_t>(capacity_, 16);
    Vec4<Real>* block = nullptr;
    arena_.allocate((world.isRigid() ? 3 : 6) * stride, block);
    state_.now = {block, block + stride, block + 2 * stride};
    if (!world.isRigid())
      state_.lastGood = {block + 3 * stride, block + 4 * stride, block + 5 * stride};
    arena_.allocate(world.isRigid() ? capacity_ : 0, state_.now.angularVelocity,
                    state_.now.orientation, shapes_);
    arena_.allocate(1, state_.status);
    state_.shape = shapes_;
    std::vector<Quaternion<double>> principalAxes;
    principalAxes.reserve(world.compounds.size());
    for (const auto& compound : world.compounds) principalAxes.push_back(compound->principal);
    state_.principalAxes = arena_.keep(executor, principalAxes);
    std::vector<ExternalPotential> potentials = world.potentials;
    for (ExternalPotential& each : potentials) each = each.scaled(1 / units.length, 1 / units.time);
    state_.external = {arena_.keep(executor, potentials), static_cast<int>(potentials.size())};

    const BodyArrays<Real>& now = state_.now;
    upload(now.position, world.bodies, [&](const Body& body) {
      return extend((1 / units.length) * body.position, body.mass / units.mass).template as<Real>();
    });
    upload(now.velocity, world.bodies, [&](const Body& body) {
      return extend((1 / units.velocity()) * body.velocity, body.step / units.time)
          .template as<Real>();
    });
    upload(now.acceleration, world.bodies, [](const Body&) { return Vec4<Real>{}; });
    upload(now.angularVelocity, world.rigidBodies,
           [](const RigidBody& s) { return extend(s.angularVelocity).template as<Real>(); });
    upload(now.orientation, world.rigidBodies,
           [](const RigidBody& s) { return s.orientation.template as<Real>(); });
    upload(shapes_, world.rigidBodies,
           [](const RigidBody& s) { return s.shape.template as<Real>(); });
    setStatus({.excess = AtomicMaximum(world.subdivision.excess),
               .fieldTimes = {world.motionTime / units.time},
               .ledger = world.ledger.scaled(1 / units.mass)});
  }

  [[nodiscard]] const StateView<Real>& state() const { return state_; }

  [[nodiscard]] int capacity() const { return capacity_; }

  // Of solids it leaves all but the masses and shapes to be mirrored from their RigidBodyState.
  // `spare` has room for a Shape for each body.
  void edit(EditView edit, void* spare) {
    const BodyArrays<Real> now = state_.now;
    Shape<Real>* const shapes = shapes_;
    closeGaps(executor_, edit, now.position, spare);
    closeGaps(executor_, edit, now.velocity, spare);
    closeGaps(executor_, edit, now.acceleration, spare);
    if (shapes != nullptr) closeGaps(executor_, edit, shapes, spare);
    executor_.forEach(edit.patchCount, [=] LOCKSTEP_TASK(int i) {
      const BodyPatch& patch = edit.patches[i];
      const BodyChange& change = patch.change;
      const int body = change.body;
      if (patch.isNew) now.position[body] = now.acceleration[body] = {};
      if (patch.isNew && shapes != nullptr) shapes[body] = patch.shape.template as<Real>();
      if (change.mass) now.position[body].w = static_cast<Real>(*change.mass);
      if (change.position)
        now.position[body] = extend((*change.position).template as<Real>(), now.position[body].w);
      if (change.velocity) now.velocity[body] = extend((*change.velocity).template as<Real>());
    });
    state_.count = edit.renumbering.countAfter;
  }

  [[nodiscard]] StepStatus status() const { return executor_.download(state_.status, 1).front(); }
  void setStatus(const StepStatus& status) { executor_.upload(state_.status, std::vector{status}); }

  void addTo(Download& download) const {
    const BodyArrays<Real>& now = state_.now;
    addTo(download, now.position,
          [unit = units_.length](Body& body, Vec4<double> v) { body.position = unit * v.xyz(); });
    addTo(download, now.velocity,
          [unit = units_.velocity(), time = units_.time](Body& body, Vec4<double> v) {
            body.velocity = unit * v.xyz();
            body.step = static_cast<float>(time * v.w);
          });
    addTo(download, now.acceleration, [unit = units_.acceleration()](Body& body, Vec4<double> v) {
      body.acceleration = unit * v.xyz();
    });
    const StepStatus present = status();
    download.add([units = units_, hasField = state_.external.count > 0,
                  fieldTime = present.fieldTime(), ledger = present.ledger](World& world) {
      world.computingLength = units.length;
      if (hasField) world.motionTime = units.time * fieldTime;
      world.ledger = ledger.scaled(units.mass);
    });
  }

  void download(int index, Body& body) const {
    const auto valueIn = [&](const Vec4<Real>* array) {
      return executor_.download(array + index, 1).front().xyz().template as<double>();
    };
    body.position = units_.length * valueIn(state_.now.position);
    body.velocity = units_.velocity() * valueIn(state_.now.velocity);
    body.acceleration = units_.acceleration() * valueIn(state_.now.acceleration);
  }

 private:
  template <class T, class Item, class Get>
  void upload(T* target, const std::vector<Item>& items, Get get) {
    std::vector<T> values(items.size());
    std::transform(items.begin(), items.end(), values.begin(), get);
    executor_.upload(target, values);
  }

  template <class Set>
  void addTo(Download& download, const Vec4<Real>* source, Set set) const {
    download.add([fetch = download.take(executor_, source, state_.count), set](World& world) {
      const std::vector<Vec4<Real>> values = fetch();
      for (std::size_t i = 0; i < values.size(); ++i)
        set(world.bodies[i], values[i].template as<double>());
    });
  }

  Executor& executor_;
  Units units_;
  int capacity_;
  Arena<Executor> arena_;
  Shape<Real>* shapes_ = nullptr;
  StateView<Real> state_{};
};

}  // namespace lockstep
