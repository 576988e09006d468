// A change to a running world, made between two steps.
#pragma once

#include <optional>
#include <span>

#include "sim/core/world.hpp"

namespace lockstep {

// New values for some of one body's properties.
struct BodyChange {
  int body;  // its place in the list
  std::optional<double> mass{};
  std::optional<Vec3d> position{};
  std::optional<Vec3d> velocity{};
  // For solids.
  std::optional<Vec3d> angularVelocity{};
  std::optional<Quaternion<double>> orientation{};
  std::optional<int> material{};
  std::optional<double> growth{};  // a factor on its size
};

struct NewBody {
  Body body;
  RigidBody rigidBody{};  // a point mass has the default, with no size
  std::string name{};
};

// Where each body is after an edit. The others keep their order, and new ones follow them.
struct Renumbering {
  const int* removed;  // ascending
  int removedCount;
  int countBefore;
  int countAfter;

  [[nodiscard]] LOCKSTEP_HD int kept() const { return countBefore - removedCount; }
  [[nodiscard]] LOCKSTEP_HD int firstMoved() const {
    return removedCount > 0 ? removed[0] : countBefore;
  }

  // Negative if it was removed. Walls are numbered after the bodies, and move with their count.
  [[nodiscard]] LOCKSTEP_HD int placeOf(int before) const {
    if (before >= countBefore) return before + countAfter - countBefore;
    const int earlier = lowerBound(removed, 0, removedCount, before);
    return earlier < removedCount && removed[earlier] == before ? -1 : before - earlier;
  }
};

// Places are those from before the edit.
struct WorldEdit {
  std::vector<BodyChange> changes{};  // at most one for a body
  std::vector<int> removed{};         // ascending
  std::vector<NewBody> added{};
  // For solids. An index just past the end adds one.
  std::vector<std::pair<int, Material>> materials{};
  std::vector<std::pair<int, Wall>> walls{};
  std::optional<Vec3d> field{};

  [[nodiscard]] Renumbering renumbering(int countBefore) const {
    const auto gone = static_cast<int>(removed.size());
    return {removed.data(), gone, countBefore, countBefore - gone + static_cast<int>(added.size())};
  }
  [[nodiscard]] bool changesSurroundings() const {
    return !materials.empty() || !walls.empty() || field.has_value();
  }
  // Whether it changes more than the state: the list of bodies, a mass or a wall, say.
  [[nodiscard]] bool changesScene() const;
  [[nodiscard]] bool changesGravity() const;
};

// A solid that is removed takes its joints, ropes and contacts with it. A world of point
// masses that gains a solid becomes one of solids.
void applyEdit(const WorldEdit& edit, World& world);
// Takes a World or a SceneData.
void editSurroundings(const WorldEdit& edit, auto& scene) {
  const auto put = [](const auto& changes, auto& list) {
    for (const auto& [index, value] : changes) {
      if (index == std::ssize(list)) list.emplace_back();
      list.at(index) = value;
    }
  };
  put(edit.materials, scene.materials);
  put(edit.walls, scene.walls);
  scene.field = edit.field.value_or(scene.field);
}
// Takes the edit's removals alone. The integrator has already done without those point masses, and
// so keeps all that it carries.
void removeAbsorbed(const WorldEdit& edit, World& world);

// These follow the bodies that they name.
void renumber(std::vector<KinematicBody>& kinematicBodies, const Renumbering& renumbering);
void renumber(std::vector<JointDefinition>& joints, const Renumbering& renumbering);
void renumber(std::vector<GaugeDefinition>& gauges, const Renumbering& renumbering);
// Whether a body of a joint goes. Renumbering the joints needs all of those to stay.
bool losesBody(const JointDefinition& joint, const Renumbering& renumbering);

}  // namespace lockstep
