// lockstep._core.Edit, which is filled from arrays that have a row for each body.
#include "python/bindings/arrays.hpp"
#include "python/bindings/bindings.hpp"

namespace lockstep::python {
namespace {

using Rotations = ArrayIn<double, -1, 4>;
using Surfaces = ArrayIn<double, -1, 2>;
using Names = std::optional<std::vector<nb::bytes>>;

double rowOf(const Numbers& array, std::size_t i) { return array(i); }
Vector3 rowOf(const Vectors& array, std::size_t i) {
  return {array(i, 0), array(i, 1), array(i, 2)};
}
Rotation rowOf(const Rotations& array, std::size_t i) {
  return {array(i, 0), array(i, 1), array(i, 2), array(i, 3)};
}
SurfaceProperties rowOf(const Surfaces& array, std::size_t i) { return {array(i, 0), array(i, 1)}; }

template <class Array>
auto rowOf(const std::optional<Array>& array, std::size_t i) {
  return array ? std::optional(rowOf(*array, i)) : std::nullopt;
}

std::string nameAt(const Names& names, std::size_t i) { return names ? textOf(names->at(i)) : ""; }

void addParticles(Edit& edit, const Numbers& masses, const Vectors& positions,
                  const Vectors& velocities, const std::optional<Numbers>& softenings,
                  const Numbers& radii, const Names& names) {
  for (std::size_t i = 0; i < masses.size(); ++i) {
    edit.pointMasses.push_back({rowOf(masses, i), rowOf(positions, i), rowOf(velocities, i),
                                rowOf(softenings, i), nameAt(names, i), rowOf(radii, i)});
  }
}

// A size is a sphere's radius, a capsule's radius and half length, or a box's half extents.
void addSolids(Edit& edit, const ArrayIn<double, -1, -1>& sizes, const Numbers& masses,
               const Vectors& positions, const Vectors& velocities, const Rotations& orientations,
               const Vectors& angularVelocities, const std::optional<Surfaces>& surfaces,
               const std::optional<Numbers>& rolling, const std::optional<Numbers>& spinning,
               const Names& names) {
  for (std::size_t i = 0; i < masses.size(); ++i) {
    Solid& solid = edit.solids.emplace_back(Solid{
        SphereShape{sizes(i, 0)}, rowOf(masses, i), rowOf(positions, i), rowOf(velocities, i),
        rowOf(orientations, i), rowOf(angularVelocities, i), rowOf(surfaces, i), nameAt(names, i)});
    if (sizes.shape(1) == 2) solid.shape = CapsuleShape{sizes(i, 0), sizes(i, 1)};
    if (sizes.shape(1) == 3) solid.shape = BoxShape{{sizes(i, 0), sizes(i, 1), sizes(i, 2)}};
    if (!solid.surface) continue;
    solid.surface->rollingFriction = rowOf(rolling, i);
    solid.surface->spinningFriction = rowOf(spinning, i);
  }
}

void addUpdates(Edit& edit, const Ids& ids, const std::optional<Numbers>& masses,
                const std::optional<Vectors>& positions, const std::optional<Vectors>& velocities,
                const std::optional<Rotations>& orientations,
                const std::optional<Vectors>& angularVelocities) {
  edit.updates.reserve(edit.updates.size() + ids.size());
  for (std::size_t i = 0; i < ids.size(); ++i) {
    edit.updates.push_back({ids(i), rowOf(masses, i), rowOf(positions, i), rowOf(velocities, i),
                            rowOf(orientations, i), rowOf(angularVelocities, i)});
  }
}

}  // namespace

void bindEdit(nb::module_& module) {
  using nb::arg;
  nb::class_<Edit>(module, "Edit")
      .def(nb::init<>())
      .def("add_particles", addParticles, arg("mass"), arg("position"), arg("velocity"),
           arg("softening").none(), arg("radius"), arg("name").none())
      .def("add_solids", addSolids, arg("size"), arg("mass"), arg("position"), arg("velocity"),
           arg("orientation"), arg("angular_velocity"), arg("surface").none(),
           arg("rolling_friction").none(), arg("spinning_friction").none(), arg("name").none())
      .def("update", addUpdates, arg("ids"), arg("mass") = nb::none(), arg("position") = nb::none(),
           arg("velocity") = nb::none(), arg("orientation") = nb::none(),
           arg("angular_velocity") = nb::none())
      .def("remove", [](Edit& edit, const Ids& ids) {
        edit.removals.insert(edit.removals.end(), ids.data(), ids.data() + ids.size());
      });
}

}  // namespace lockstep::python
