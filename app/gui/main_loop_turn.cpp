// The middle of a pass: the worker has its turn, and what it did goes to the panels and to OpenGL.
#include "app/gui/main_loop.hpp"

namespace lockstep::gui {

// Returns whether the simulation has advanced, and so has begun a frame of the history.
bool MainLoop::takeTurn() {
  std::optional<Turn> turn = awaitTurn();
  if (!turn) return false;
  run_.idle() ? pacer_.redrawUntilSettled() : pacer_.redrawOnce();
  hear(*turn);
  show(*turn);
  return turn->advanced;
}

std::optional<Turn> MainLoop::awaitTurn() {
  if (!run_.busy()) pacer_.beginTurn();
  const std::int64_t frame = history_.nextFrame();
  // Drawing takes cores from the worker, so a step that is nearly done is worth waiting for.
  const std::chrono::milliseconds patience(run_.busy() && lively() ? 8 : 40);
  const bool finished = capturer_.recorder() != nullptr ||
                        (scene_.viewer() != nullptr && scene_.viewer()->inspects());
  const std::optional<int> steps =
      run_.busy() || run_.idle() ? std::nullopt : scene_.beginFrame(run_.status());
  std::optional<Turn> turn;
  const Span waiting = timeOnHost(Lane::hostDrawing, Stage::wait, "wait for the steps", [&] {
    turn = run_.takeTurn(frame, patience, finished, steps, [&] { return scene_.startingView(); });
  });
  pacer_.judgeTurn(run_.busy(), turn && turn->advanced && !run_.idle());

  const Status& status = run_.status();
  const bool advances =
      turn ? turn->advanced : run_.busy() && !status.paused && !status.measuring();
  timer_.creditTo(advances && status.plan.settings.instruments ? frame : noFrame);
  timer_.show(waiting);
  return turn;
}

void MainLoop::hear(const Turn& turn) {
  if (turn.openedInput) messages_.dismissError();
  for (const Notice& notice : turn.notices) messages_.add(notice);
  for (const std::filesystem::path& file : turn.files) preferences_.current().addRecentFile(file);
  if (!turn.clipboard.empty()) copy(turn.clipboard);
  if (turn.replacedScene) {
    hand_.cancel();
    panels_.hand().wall.reset();
  }
  if (turn.addedWall) {
    scene_.inspect({});
    panels_.hand().wall = turn.addedWall;
  }
  if (turn.beganSolverComparison) panels_.instruments().show(Panel::solver);
}

void MainLoop::show(const Turn& turn) {
  Readout& simulation = run_.readout();
  std::optional<Span> upload;
  messages_.attempt([&] {
    if (turn.replacedScene) {
      history_.beginScene();
      scene_.open(simulation, !turn.openedInput);
    } else if (turn.movedInSeries) {
      scene_.moveTo(simulation);
    }
    if (!playback_) upload = publish();
    const std::shared_ptr<const std::vector<Vec3d>>& path = run_.status().path;
    if (scene_.viewer() != nullptr)
      scene_.edit().showPath(path ? std::span(*path) : std::span<const Vec3d>());
  });
  if (turn.advanced) history_.beginFrame(simulation, viewStatus().transfer);
  if (upload) timer_.count(*upload);
  history_.credit(simulation.takeTimeReports());
  if (scene_.viewer() != nullptr) scene_.edit().timeSteps(simulation, history_);
}

std::optional<Span> MainLoop::publish() {
  try {
    return scene_.publish(run_.readout());
  } catch (...) {
    if (run_.status().options.transfer == "interop")
      run_.post(command::Change{"transfer", std::string(automatic)});
    throw;
  }
}

}  // namespace lockstep::gui
