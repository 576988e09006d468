// Inlets and outlets. Every few steps, one edit removes the bodies that outlets have marked and
// adds the grains that inlets owe. It is part of the scene, and so starts no branch of the run.
#include <fmt/core.h>

#include <algorithm>

#include "engine/engine.hpp"
#include "sim/scene/solids/inflow.hpp"

namespace lockstep {

// An edit costs about as much as a step, so it comes no more often than the inlets need.
std::int64_t Engine::exchangeInterval() const {
  const World& world = scene_.world;
  if (world.inlets.empty() && world.outlets.empty()) return 0;
  double steps = 25;
  for (const Inlet& inlet : world.inlets)
    steps = std::min(steps, refillTimeOf(inlet) / plan_.settings.dt);
  return static_cast<std::int64_t>(std::max(steps, 1.0));
}

void Engine::exchangeGrains() {
  finish();
  // Its bodies may lack the latest edits, and none of this reads them.
  World& world = scene_.world;
  const bool rigid = workload_.rigid;
  const double now = rigid ? backend_->motionTime() : world.motionTime;
  std::vector<Inlet> inlets = world.inlets;
  std::vector<Outlet> outlets = world.outlets;
  WorldEdit edit;
  if (rigid && !outlets.empty()) {
    for (const PlacedSolid& marked : backend_->solidsNear({})) {
      edit.removed.push_back(marked.body);
      ++outlets[marked.outlet].removed;
    }
  }
  for (Inlet& inlet : inlets) {
    const std::int64_t due = grainsDue(inlet, now);
    if (inlet.added >= due) continue;
    std::vector<PlacedSolid> near;
    if (rigid) near = backend_->solidsNear(inlet.zone);
    for (const auto& [body, solid, name] : edit.added)
      near.push_back(
          {.position = body.position, .orientation = solid.orientation, .shape = solid.shape});
    std::ranges::move(newGrains(inlet, now, world, std::move(near)),
                      std::back_inserter(edit.added));
    const double behind = static_cast<double>(due - inlet.added);
    if (behind > 10 + 0.05 * static_cast<double>(due) && !std::exchange(toldOfFullInlet_, true)) {
      note(fmt::format(
          "inlet {} has no room for its rate from time {:.6g}, and adds the rest when it can; give "
          "it a larger region or a velocity",
          &inlet - inlets.data(), time()));
    }
  }
  if (!edit.changesScene()) return;
  prepareEdit(edit);
  if (!editInPlace(edit)) {
    RunSpec next = present();
    applyEdit(edit, next.world);
    reload(std::move(next), forces());
  }
  world.inlets = std::move(inlets);
  world.outlets = std::move(outlets);
  countEdit(edit);
}

// A world without bodies has no solids' integrator to keep its clock.
void Engine::passEmptyTime(double span) {
  World& world = scene_.world;
  if (workload_.bodies > 0) return;
  for (Gauge& gauge : world.gauges) {
    gauge.state.totals.time += span;
    if (world.motionTime + span / 2 < gauge.start) gauge.state.beforeStart = gauge.state.totals;
  }
  world.motionTime += span;
}

}  // namespace lockstep
