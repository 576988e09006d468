#include "app/gui/hand/hand.hpp"

#include <fmt/format.h>

namespace lockstep::gui {

bool Hand::press(Pointer pointer, Tool tool) {
  if (tool == Tool::look || scene_.viewer() == nullptr || status_.showsProblem() ||
      status_.measuring())
    return false;
  if (tool == Tool::throwBall) {
    throwBall(pointer);
    return true;
  }
  Viewer& viewer = scene_.edit();
  const Sight sight = viewer.sightThrough(pointer);
  const bool ofSolids = status_.workload.rigid;
  hasEdited_ = false;
  hit_ = ofSolids || tool != Tool::add ? viewer.hitAt(pointer) : Hit{};
  normal_ = sight.forward;
  if (tool == Tool::grab) return grab(hit_, sight);
  if (tool == Tool::stir) {
    if (!hit_.point) return false;
    holding_ = Holding::spoon;
    normal_ = {0, 0, 1};
    start_ = *hit_.point;
    addition_.viewSize = sight.viewSize;
    return true;
  }
  // Planets and disks lie in the xy plane. A solid is thrown in the plane of the picture.
  if (!ofSolids || settings_.thing == Thing::wall) normal_ = {0, 0, 1};
  start_ = hit_.point.value_or(sight.onPlane(sight.target, normal_));
  holding_ = Holding::newThing;
  addition_ = {settings_.thing, start_,        {}, sight.target, sight.viewSize,
               settings_.size,  settings_.mass};
  actions_.emplace_back(command::Aim{addition_});
  return true;
}

bool Hand::grab(const Hit& hit, const Sight& sight) {
  if (const Surroundings::ListedWall* const wall = selectedWall();
      wall != nullptr && hit.wall == wall->index) {
    holding_ = Holding::wall;
    start_ = *hit.point;
    home_ = wall->point;
    return true;
  }
  if (!hit.body) return false;
  scene_.inspect(hit.body);
  settings_.wall.reset();
  // A point mass has nothing to be pulled against, so the run waits while it is moved.
  holding_ = status_.workload.rigid && !status_.pauseWanted && hit.isFreeSolid ? Holding::solid
                                                                               : Holding::place;
  if (!status_.workload.rigid) normal_ = {0, 0, 1};
  home_ = hit.center;
  start_ = sight.onPlane(home_, normal_);
  if (holding_ == Holding::place) actions_.emplace_back(command::Wait{true});
  return true;
}

void Hand::drag(Pointer pointer) {
  if (holding_ == Holding::nothing || scene_.viewer() == nullptr) return;
  const Vec3d point = scene_.viewer()->sightThrough(pointer).onPlane(start_, normal_);
  const Vec3d way = point - start_;
  const bool isGone = hit_.body && !scene_.viewer()->metadata().find(*hit_.body);
  if ((holding_ == Holding::solid || holding_ == Holding::place) && isGone) return release();
  const Surroundings::ListedWall* const wall = selectedWall();
  switch (holding_) {
    case Holding::solid:
      return edit("hold",
                  fmt::format("body = {}, position = {}, duration = {}", hit_.body.value_or(0),
                              vectorText(home_ + way), 3 * frameTime()));
    case Holding::place:
      return edit("change", fmt::format("body = {}, position = {}", hit_.body.value_or(0),
                                        vectorText(home_ + way)));
    case Holding::wall:
      if (wall == nullptr) return;
      return edit("change", fmt::format("wall = {}, point = {}", wall->index,
                                        vectorText(home_ + dot(way, wall->axis) * wall->axis)));
    case Holding::spoon:
      return stirTo(point);
    default:
      addition_.drag = way;
      actions_.emplace_back(command::Aim{addition_});
  }
}

// The grains take the pointer's speed, as far as the steps can follow them. A bed is ploughed up:
// pushed sideways it would jam, and every step of the whole scene would have to be divided.
void Hand::stirTo(Vec3d point) {
  const Vec3d way = point - std::exchange(start_, point);
  const double radius = settings_.reach * addition_.viewSize;
  const Vec3d field = status_.surroundings ? status_.surroundings->field : Vec3d{};
  const double fall = length(field);
  double speed = length(way) / frameTime();
  if (fall > 0) speed = std::min(speed, 3 * std::sqrt(fall * radius));
  if (hit_.radius > 0) speed = std::min(speed, 0.2 * hit_.radius / status_.options.settings.dt);
  if (!(speed > 0)) return;
  const bool isBed = fall > 0 && status_.workload.bodies > fewBodies;
  const Vec3d direction = normalized(way) - (isBed ? (1.7 / fall) * field : Vec3d{});
  edit("stir", fmt::format("position = {}, radius = {}, velocity = {}", vectorText(point), radius,
                           vectorText(speed * normalized(direction))));
}

void Hand::release() {
  const Holding held = std::exchange(holding_, Holding::nothing);
  if (held == Holding::solid && hasEdited_) edit("release", "");
  if (held == Holding::place) actions_.emplace_back(command::Wait{false});
  if (held == Holding::newThing) actions_.emplace_back(command::Place{addition_});
}

bool Hand::cancel() {
  if (holding_ == Holding::nothing) return false;
  if (holding_ == Holding::newThing) holding_ = Holding::place;
  release();
  return true;
}

void Hand::edit(std::string_view verb, const std::string& keys) {
  actions_.emplace_back(command::Edit{std::string(verb), keys.empty() ? "{}" : "{ " + keys + " }",
                                      std::exchange(hasEdited_, true)});
}

double Hand::frameTime() const {
  const Settings& settings = status_.options.settings;
  return std::abs(settings.dt) * settings.substeps * scene_.viewer()->speed();
}

void Hand::select(Pointer pointer, bool wallsToo) {
  const Hit hit = scene_.edit().hitAt(pointer);
  scene_.inspect(hit.body);
  settings_.wall = wallsToo && settings_.wall != hit.wall ? hit.wall : std::nullopt;
}

void Hand::throwBall(std::optional<Pointer> pointer) {
  Viewer& viewer = scene_.edit();
  const Sight sight = viewer.sightThrough(pointer.value_or(middleOfPicture));
  const Vec3d target =
      pointer ? viewer.hitAt(*pointer).point.value_or(sight.atDepthOf(sight.target)) : sight.target;
  actions_.emplace_back(command::ThrowBall{sight.eye, target});
}

const Surroundings::ListedWall* Hand::selectedWall() const {
  return status_.surroundings ? status_.surroundings->wall(settings_.wall) : nullptr;
}

const Inspection& Hand::selectedBody() const {
  if (scene_.viewer() == nullptr || !scene_.viewer()->inspection())
    throw InputError("nothing is selected: click a body first");
  return *scene_.viewer()->inspection();
}

void Hand::removeSelected() {
  hasEdited_ = false;
  const Surroundings::ListedWall* const wall = selectedWall();
  edit("remove", wall != nullptr ? fmt::format("wall = {}", wall->index)
                                 : fmt::format("body = {}", selectedBody().body.id));
}

// The copy goes beside it, where it can be seen.
void Hand::copySelected() {
  hasEdited_ = false;
  const double gap = scene_.edit().sightThrough(middleOfPicture).viewSize / 15;
  if (const Surroundings::ListedWall* const wall = selectedWall())
    return edit("copy", fmt::format("wall = {}, point = {}", wall->index,
                                    vectorText(wall->point - gap * wall->axis)));
  const auto& [body, name, solid, isFixed] = selectedBody();
  const std::string place =
      solid ? "" : ", position = " + vectorText(body.position + Vec3d{gap, 0, 0});
  edit("copy", fmt::format("body = {}{}", body.id, place));
}

}  // namespace lockstep::gui
