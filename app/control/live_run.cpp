#include "app/control/live_run.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

std::string valueInUse(const Option& option, Options options, const Plan& plan) {
  options.settings = plan.settings;
  options.backend = plan.platform->name();
  return option.get(options);
}

void remember(Assignments& user, const Assignment& assignment) {
  std::erase_if(user, [&](const Assignment& earlier) { return earlier.name == assignment.name; });
  user.push_back(assignment);
}

}  // namespace

std::string Status::inUse(const Option& option) const { return valueInUse(option, options, plan); }

LiveRun::LiveRun(Platforms& platforms, Scene scene, Assignments user)
    : platforms_(platforms),
      user_(std::move(user)),
      simulation_(std::make_unique<Simulation>(platforms, std::move(scene))) {
  refreshChoices();
  refreshStatus();
}

std::optional<Turn> LiveRun::takeTurn(std::int64_t frame, std::chrono::milliseconds patience) {
  if (!busy()) {
    if (paused_ && singleSteps_ == 0 && queue_.empty()) return std::nullopt;
    worker_.start(std::packaged_task<void()>(
        [this, frame, commands = std::exchange(queue_, {})] { work(commands, frame); }));
  }
  if (!worker_.waitFor(patience)) return std::nullopt;
  refreshStatus();
  return std::exchange(turn_, {});
}

void LiveRun::work(const std::vector<Command>& commands, std::int64_t frame) {
  const auto succeeds = [&](const auto& action) {
    try {
      action();
      return true;
    } catch (const std::exception& error) {
      turn_.notices.push_back({error.what(), true});
      return false;
    }
  };
  const std::size_t changesBefore = simulation_->scheduledChangesMade();
  const int contactsBefore = simulation_->workload().contacts;
  for (const Command& command : commands) {
    succeeds([&] { std::visit([&](const auto& each) { obey(each); }, command); });
  }
  if (!succeeds([&] { advance(frame); })) paused_ = true;

  // Whether a dense solver fits depends on the contacts, which drift.
  const bool drifted = frame % 32 == 0 && simulation_->workload().contacts != contactsBefore;
  if (!commands.empty() || drifted || simulation_->scheduledChangesMade() != changesBefore)
    refreshChoices();
}

void LiveRun::advance(std::int64_t frame) {
  // A new scene is shown as it starts.
  if (restarted_) return;
  const int steps =
      !paused_ ? simulation_->options().settings.substeps : std::exchange(singleSteps_, 0);
  turn_.advanced = steps > 0 && !simulation_->atEnd();
  simulation_->advance(steps, frame);
  if (simulation_->atEnd()) {
    paused_ = true;
    turn_.notices.push_back({"The run has reached its end. R starts it again."});
  }
  if (paused_) simulation_->settle();
}

void LiveRun::load(const std::string& input, Assignments user) {
  simulation_ = std::make_unique<Simulation>(platforms_, loadScene(input, user, platforms_));
  user_ = std::move(user);
  restarted_ = true;
  singleSteps_ = 0;
}

void LiveRun::obey(const command::Open& open) {
  Assignments user = user_;
  std::erase_if(user, [](const Assignment& each) { return optionNamed(each.name).belongsToScene; });
  try {
    load(open.input, user);
  } catch (const InputError& first) {
    // The variants picked for the last scene may not suit this one.
    if (std::erase_if(user, [](const Assignment& each) {
          return optionNamed(each.name).axis.has_value();
        }) == 0)
      throw;
    load(open.input, user);
    turn_.notices.push_back({fmt::format("Variants are back at auto: {}", first.what())});
  }
  turn_.replacedScene = true;
  for (std::string& note : simulation_->takeNotes()) turn_.notices.push_back({std::move(note)});
}

void LiveRun::obey(const command::Restart& /*restart*/) {
  // Pinned, since a scene that sized itself would come back another size on another back end.
  Assignments user = user_;
  if (const auto bodies = simulation_->options().bodies)
    remember(user, {"bodies", std::to_string(*bodies)});
  const bool wasAtEnd = simulation_->atEnd();
  load(std::string(simulation_->input()), user);
  // A file may have changed on disk.
  turn_.replacedScene = turn_.replacedScene || !simulation_->options().bodies;
  if (wasAtEnd) paused_ = false;
}

void LiveRun::obey(const command::Change& change) {
  if (optionNamed(change.option).effect == Effect::restart) {
    Assignments user = user_;
    remember(user, {change.option, change.value});
    load(std::string(simulation_->input()), user);
    turn_.replacedScene = true;
    return;
  }
  const Options before = simulation_->options();
  simulation_->change({change.option, change.value});
  // One change can bring others, and a restart should keep them all.
  for (const Option& option : optionTable()) {
    if (option.effect != Effect::live) continue;
    const std::string value = option.get(simulation_->options());
    if (option.name == change.option || value != option.get(before))
      remember(user_, {std::string(option.name), value});
  }
}

void LiveRun::obey(const command::Cycle& cycle) {
  const Option& option = optionNamed(cycle.option);
  const std::string current = valueInUse(option, simulation_->options(), simulation_->plan());
  std::vector<Choice> choices =
      choicesFor(option, platforms_, simulation_->options(), simulation_->workload());
  std::erase_if(choices, [](const Choice& choice) { return choice.variant.name == automatic; });
  if (cycle.direction < 0) std::reverse(choices.begin(), choices.end());

  const auto at = std::find_if(choices.begin(), choices.end(), [&](const Choice& choice) {
    return choice.variant.name == current;
  });
  if (at == choices.end()) {
    const std::string& obstacle = choices.front().obstacle;
    throw InputError(fmt::format("there is no {} to switch: {}", option.name,
                                 obstacle.empty() ? "this scene uses none" : obstacle));
  }
  std::rotate(choices.begin(), at + 1, choices.end());
  const auto next = std::find_if(choices.begin(), choices.end() - 1,
                                 [](const Choice& choice) { return choice.obstacle.empty(); });
  if (next->variant.name == current)
    throw InputError(fmt::format("no other {} can run: {}", option.name, choices.front().obstacle));
  obey(command::Change{cycle.option, std::string(next->variant.name)});
  turn_.notices.push_back(
      {fmt::format("{} {}: {}", option.name, next->variant.name, next->variant.summary)});
}

void LiveRun::obey(const command::TogglePause& /*toggle*/) {
  paused_ = !paused_;
  singleSteps_ = 0;
}

void LiveRun::obey(const command::StepOnce& /*step*/) {
  paused_ = true;
  ++singleSteps_;
}

void LiveRun::refreshChoices() {
  for (const Option& option : optionTable()) {
    if (!option.axis && option.values.empty()) continue;
    choices_[option.name] =
        choicesFor(option, platforms_, simulation_->options(), simulation_->workload());
  }
}

void LiveRun::refreshStatus() {
  constexpr std::size_t samplesKept = 240;
  Simulation& simulation = *simulation_;
  std::vector<double> errors = std::move(status_.energyErrors);
  if (std::exchange(restarted_, false) || errors.empty()) errors.assign(1, 0.0);
  if (const std::optional<double> error = simulation.takeEnergyError()) errors.push_back(*error);
  if (errors.size() > samplesKept) errors.erase(errors.begin());
  status_ = {simulation.input(),
             simulation.workload(),
             simulation.step(),
             simulation.time(),
             paused_,
             simulation.options(),
             simulation.plan(),
             choices_,
             simulation.backend().contactReport(),
             std::move(errors)};
}

}  // namespace lockstep
