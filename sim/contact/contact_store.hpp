// Owns the arrays behind a ContactSystem, and grows them between steps.
#pragma once

#include <algorithm>
#include <array>
#include <numeric>
#include <type_traits>
#include <vector>

#include "sim/contact/broad_phase.hpp"
#include "sim/contact/dense.hpp"
#include "sim/contact/narrow_phase.hpp"
#include "sim/contact/sizing.hpp"
#include "sim/core/arena.hpp"

namespace lockstep {

template <class Real, class Executor>
class ContactStore {
 public:
  ContactStore(Executor& executor, const World& world, StateView<Real> state)
      : executor_(executor) {
    system_.state = state;
    system_.field = world.field.as<Real>();
    system_.friction = static_cast<Real>(world.friction);
    system_.restitution = static_cast<Real>(world.restitution);
    uploadPlanes(world);
    allocateForBodies(world);
    const auto contacts = static_cast<std::int64_t>(world.contacts.size());
    allocateForContacts(contactCapacityFor(state.count, contacts));
    upload(world.contacts);
  }

  [[nodiscard]] const ContactSystem<Real>& system() const { return system_; }
  [[nodiscard]] const CellGrid<Real>& grid() const { return grid_; }

  void configure(const Settings& settings, bool dense) {
    if (dense != (matrix_.size() > 0)) allocateMatrix(dense ? system_.capacity : 0);
    system_.dt = static_cast<Real>(settings.dt);
    system_.limits = settings.limits;
  }

  // Goes back to the contacts from before the step that failed.
  void restore() { upload(download(system_.lastGoodList)); }

  void grow(std::int64_t contactsFound) {
    const int capacity = contactCapacityFor(system_.state.count, contactsFound);
    const std::vector<RememberedContact> contacts = download();
    requireContactMemory(capacity, precision, executor_.availableMemory());
    if (matrix_.size() > 0) allocateMatrix(capacity);
    allocateForContacts(capacity);
    upload(contacts);
  }

  [[nodiscard]] std::vector<RememberedContact> download() const { return download(system_.list); }

 private:
  static constexpr Precision precision =
      std::is_same_v<Real, float> ? Precision::float32 : Precision::float64;

  void uploadPlanes(const World& world) {
    std::vector<Plane<Real>> planes;
    for (const auto& [point, normal] : world.planes) {
      planes.push_back({point.template as<Real>(), normal.template as<Real>()});
    }
    Plane<Real>* stored = nullptr;
    forBodies_.allocate(planes.size(), stored);
    executor_.upload(stored, planes);
    system_.planes = stored;
    system_.planeCount = static_cast<int>(planes.size());
  }

  void allocateForBodies(const World& world) {
    const std::size_t bodies = world.bodies.size();
    double largestRadius = 0;
    for (const Sphere& sphere : world.spheres)
      largestRadius = std::max(largestRadius, sphere.radius);
    // The margin covers the closed gap and the rounding of cell coordinates.
    grid_.cellsPerLength = static_cast<Real>(1 / ((2 + 20 * closedGap) * largestRadius));
    grid_.bitsPerAxis = CellGrid<Real>::bitsFor(world.count());

    forBodies_.allocate(grid_.cellCount() + 1, grid_.cellStart);
    forBodies_.allocate(bodies, grid_.cellOfBody, grid_.sortedCells, grid_.sortedBodies,
                        system_.mobility, system_.freeVelocity, system_.velocity, system_.shift);
    forBodies_.allocate(bodies + 1, system_.list.start, system_.lastGoodList.start,
                        system_.ownedOffset, system_.incidenceStart);
  }

  void allocateForContacts(int capacity) {
    Arena<Executor> arena;
    ContactSystem<Real> s = system_;
    arena.allocate(capacity, s.list.partner, s.list.force, s.lastGoodList.partner,
                   s.lastGoodList.force, s.contacts, s.percussion, s.bias, s.constant, s.slip,
                   s.change, s.stepSizes, s.separation);
    arena.allocate(2 * static_cast<std::size_t>(capacity), s.incidences);
    executor_.reserve(std::max(capacity, s.state.count + 1));
    s.capacity = capacity;
    forContacts_ = std::move(arena);
    system_ = s;
  }

  void allocateMatrix(int capacity) {
    requireMatrixMemory(capacity, precision, executor_.availableMemory());
    matrix_ = Matrix(DenseMatrix<Real>::entriesFor(capacity));
    system_.matrix = matrix_.data();
  }

  void upload(const std::vector<RememberedContact>& contacts) {
    std::vector<int> start(system_.state.count + 1);
    std::vector<int> partners;
    std::vector<Vec3<Real>> forces;
    for (const RememberedContact& contact : contacts) {
      ++start[contact.body + 1];
      partners.push_back(contact.partner);
      forces.push_back(contact.force.as<Real>());
    }
    std::partial_sum(start.begin(), start.end(), start.begin());
    const std::array lists{system_.list, system_.lastGoodList};
    for (const ContactList<Real>& list : lists) {
      executor_.upload(list.start, start);
      executor_.upload(list.partner, partners);
      executor_.upload(list.force, forces);
    }
  }

  [[nodiscard]] std::vector<RememberedContact> download(const ContactList<Real>& list) const {
    const std::vector<int> start = executor_.download(list.start, system_.state.count + 1);
    const std::vector<int> partners = executor_.download(list.partner, start.back());
    const std::vector<Vec3<Real>> forces = executor_.download(list.force, start.back());
    std::vector<RememberedContact> contacts;
    for (int body = 0; body < system_.state.count; ++body) {
      for (int k = start[body]; k < start[body + 1]; ++k) {
        contacts.push_back({body, partners[k], forces[k].template as<double>()});
      }
    }
    return contacts;
  }

  using Matrix = typename Executor::template Buffer<Real>;

  Executor& executor_;
  ContactSystem<Real> system_{};
  CellGrid<Real> grid_{};
  Arena<Executor> forBodies_;
  Arena<Executor> forContacts_;
  Matrix matrix_;
};

}  // namespace lockstep
