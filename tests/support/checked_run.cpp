#include "tests/support/checked_run.hpp"

#include <fmt/core.h>

#include "tests/support/fixtures.hpp"

namespace lockstep::test {
namespace {

void keepPromise(bool kept, const std::string& breach) {
  if (!kept) throw std::logic_error(breach);
}

}  // namespace

CheckedRun::CheckedRun(Platforms& platforms, const std::string& input, const Layer& user)
    : run_(platforms, loadScene(input, user, platforms), user),
      bodiesAtLoad_(readout().world().bodies) {}

bool CheckedRun::execute(const Command& command, bool whilePaused) {
  std::optional<World> before;
  if (whilePaused) {
    takeTurn(command::TogglePause{});
    requireWhole();
    before = readout().world();
  }
  const std::string described = describe();
  // The frame that follows it may then repeat changes from before a rewind.
  const bool repeats = !whilePaused && run_.status().stepSinceLoad < run_.status().history.last;
  const Turn turn = takeTurn(command);
  const bool refused = turn.refusals > 0;
  const bool movesInTime =
      run_.status().travelling || std::holds_alternative<command::Rewind>(command);
  while (run_.status().travelling) takeTurn({});
  // A rewind pauses.
  if (!whilePaused && run_.status().paused && movesInTime) takeTurn(command::TogglePause{});
  if (refused && !repeats)
    keepPromise(describe() == described, "a refusal changed " + described + " to " + describe());
  if (before) {
    if (refused) {
      const World& after = readout().currentWorld();
      keepPromise(sameBits(*before, after) && before->time == after.time,
                  "a refusal changed the bodies");
    }
    if (!takeTurn(command::TogglePause{}).advanced) takeFrame();
  } else if (!turn.advanced) {
    takeFrame();
  }
  return !refused;
}

void CheckedRun::takeFrame() {
  const std::int64_t end = readout().step() + readout().options().settings.substeps;
  takeTurn({});
  keepPromise(readout().step() == end, "a frame did not take its steps");
}

Turn CheckedRun::takeTurn(const std::optional<Command>& command) {
  const UnitSystem scale = readout().options().scale;
  if (command) run_.post(*command);
  const std::optional<Turn> turn = run_.takeTurn(frame_++, std::chrono::hours(1));
  if (!turn) throw std::logic_error("the run has stopped");
  std::vector<std::string> errors;
  for (const Notice& notice : turn->notices) {
    if (notice.isError) errors.push_back(notice.text);
  }
  if (std::ssize(errors) != turn->refusals) throw std::logic_error(errors.back());
  const double conversion = conversionBetween(scale, readout().options().scale).mass;
  for (Body& body : bodiesAtLoad_) body.mass *= conversion;
  const Settings& settings = readout().options().settings;
  const bool losesBodies = settings.escapeRadius > 0 || settings.collisions == Collisions::merge;
  // A run that is repeating its past makes its edits again.
  const bool isEdited = std::exchange(editsSeen_, readout().editCount()) != readout().editCount();
  if (readout().step() == 0 || losesBodies || isEdited) bodiesAtLoad_ = readout().world().bodies;
  if (watcher_) watcher_(readout(), *turn);
  readout().takeTimeReports();
  return *turn;
}

void CheckedRun::requireWhole() {
  const World& world = readout().currentWorld();
  keepPromise(world.bodies.size() >= bodiesAtLoad_.size(), "bodies were lost");
  keepPromise(std::isfinite(world.time), "the time is not finite");
  for (std::size_t i = 0; i < world.bodies.size(); ++i) {
    const Body& body = world.bodies[i];
    keepPromise(std::isfinite(length(body.position) + length(body.velocity)),
                fmt::format("body {} is not finite", i));
    const bool thrownIn = i >= bodiesAtLoad_.size();
    keepPromise(thrownIn || (body.id == bodiesAtLoad_[i].id && body.mass == bodiesAtLoad_[i].mass),
                fmt::format("body {} has another id or mass", i));
  }
  keepPromise(!world.isRigid() || world.rigidBodies.size() == world.bodies.size(),
              "solids were lost");
  for (const RigidBody& rigidBody : world.rigidBodies) {
    const double stretch = length(rotated(Vec3d{0.6, 0, 0.8}, rigidBody.orientation));
    keepPromise(std::abs(stretch - 1) < 1e-4 && std::isfinite(length(rigidBody.angularVelocity)),
                "a solid's orientation or spin is spoilt");
  }
  const int partners = world.count() + static_cast<int>(world.walls.size());
  for (const CachedContact& contact : world.contacts) {
    keepPromise(0 <= contact.body && contact.body < contact.partner && contact.partner < partners &&
                    std::isfinite(length(contact.force)),
                "a contact is spoilt");
  }
}

std::string CheckedRun::describe() const {
  const Readout& now = readout();
  const Options inUse = optionsInUse(now.options(), now.plan());
  std::string text = fmt::format("{} with {} bodies", now.input(), now.world().count());
  for (const Option& option : optionTable()) {
    if (option.effect == Effect::live)
      text += fmt::format(" {}={}({})", option.name, option.textIn(now.options()),
                          option.textIn(inUse));
  }
  return text;
}

}  // namespace lockstep::test
