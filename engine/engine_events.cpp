// The edits that are given as text, and the hand that holds a solid from one step to the next.
#include "engine/engine.hpp"
#include "engine/load/definitions.hpp"

namespace lockstep {

void Engine::makeHappen(const Assignment& event) {
  finish();
  Happening happening = readEdit(event, {world(), *backend_, options()});
  if (auto* const edit = std::get_if<WorldEdit>(&happening)) makeEdit(std::move(*edit));
  if (const auto* const grip = std::get_if<Grip>(&happening)) grip_ = *grip;
  const auto* const landing = std::get_if<Landing>(&happening);
  if (landing != nullptr) landAt(landing->time);
  if (std::holds_alternative<Release>(happening)) grip_.reset();
  if (std::holds_alternative<Cue>(happening)) startCuedMotions();
  if (std::holds_alternative<RefreshForces>(happening)) reload(present(), forces());
  scene_.provenance.branchOff(event, totalSteps());
  if (!rival_ || landing != nullptr) return;
  try {
    rival_->makeHappen(event);
  } catch (const InputError&) {
    // Its bodies are no longer the same, as after a merger.
    restartRival();
  }
}

void Engine::landAt(double time) {
  const double share = (time - this->time()) / options().settings.dt;
  if (!(share > 0 && share <= 1)) throw InputError("land must name a time within the next step");
  landing_ = time;
}

// The hand sets the velocity, so contacts and joints still have the last word within the step.
void Engine::pullHeldBody() {
  finish();
  const SceneData& scene = backend_->scene();
  const std::optional<int> body = findId(scene.ids, grip_->body);
  if (!body) return grip_.reset();
  Body now;
  backend_->downloadBody(*body, now);
  const double dt = plan_.settings.dt;
  const Vec3d way = scene.periodic.shortest(grip_->target - now.position);
  // Any faster, and every step of the whole scene would have to be divided for it.
  const double time = std::max(
      {grip_->duration, std::abs(dt), std::abs(dt) * length(way) / scene.innerRadii[*body]});
  makeEdit({.changes = {{.body = *body,
                         .velocity = (1 / time) * way - dt * scene.field,
                         .angularVelocity = Vec3d{}}}});
}

}  // namespace lockstep
