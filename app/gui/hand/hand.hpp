// Turns the mouse over the scene into edits.
#pragma once

#include "app/gui/hand/hand_settings.hpp"
#include "app/gui/window/scene_view.hpp"
#include "app/session/status.hpp"

namespace lockstep::gui {

class Hand {
 public:
  Hand(SceneView& scene, const Status& status, HandSettings& settings, Actions& actions)
      : scene_(scene), status_(status), settings_(settings), actions_(actions) {}

  // Returns false if the drag is the camera's.
  bool press(Pointer pointer, Tool tool);
  void drag(Pointer pointer);
  void release();
  // Drops what is being aimed, or lets go. Returns false if the hand was empty.
  bool cancel();

  void select(Pointer pointer, bool wallsToo);
  // Through the middle of the picture, if the pointer is elsewhere.
  void throwBall(std::optional<Pointer> pointer);
  // These two throw InputError if nothing is selected.
  void removeSelected();
  void copySelected();

 private:
  enum class Holding { nothing, solid, place, wall, spoon, newThing };

  bool grab(const Hit& hit, const Sight& sight);
  void stirTo(Vec3d point);
  void edit(std::string_view verb, const std::string& keys);
  [[nodiscard]] double frameTime() const;
  [[nodiscard]] const Surroundings::ListedWall* selectedWall() const;
  [[nodiscard]] const Inspection& selectedBody() const;

  SceneView& scene_;
  const Status& status_;
  HandSettings& settings_;
  Actions& actions_;
  Holding holding_ = Holding::nothing;
  bool hasEdited_ = false;
  Hit hit_;
  Vec3d start_{};   // where the pointer was, in the plane that it moves in
  Vec3d normal_{};  // of that plane
  Vec3d home_{};    // of what it moves
  Addition addition_{};
};

}  // namespace lockstep::gui
