// Changes of an option, on the worker's thread. One that would stall the run waits for a yes.
#include <fmt/core.h>

#include "app/control/forecast.hpp"
#include "app/control/live_run.hpp"
#include "app/control/option_units.hpp"

namespace lockstep {

void LiveRun::obey(const command::Change& change) {
  proposal_.reset();
  forecastMs_.reset();
  if (optionNamed(change.option).effect != Effect::live || !wouldStall(change)) apply(change);
}

void LiveRun::apply(const command::Change& change) {
  if (problem_ && isRaceLimit(change.option)) {
    // Refuses a bad value before it is kept.
    optionsFrom({{change.option, change.value}});
    return remember(problem_->given, {change.option, change.value});
  }
  const std::optional<StepRefusal> refusal = simulation_->refusal();
  const auto goOnIfAnswered = [&] {
    if (!refusal || simulation_->refusal()) return;
    paused_ = false;
    pauseToShow();
  };
  // How a file is read depends on the units that it lacked.
  const bool givesUnits =
      refusal && refusal->option == "units" && (change.option == "units" || change.option == "G");
  if (optionNamed(change.option).effect == Effect::restart || givesUnits) {
    Assignments user = user_;
    remember(user, {change.option, change.value});
    // That body may be gone. The window knows whom it follows, and tries for itself.
    if (simulation_->options().look.follow) remember(user, {"follow", std::string(notUsed)});
    load(std::string(simulation_->input()), user);
    turn_.replacedScene = true;
    return goOnIfAnswered();
  }
  const Options before = simulation_->options();
  simulation_->change({change.option, change.value});
  if (problem_ && bearsOnRace(change.option))
    remember(problem_->given, {change.option, change.value});
  keepForRestart(change, before);
  goOnIfAnswered();
  // No step is coming that would show the new cells and their error.
  if (paused_ && simulation_->plan().settings.kernel == treeKernel &&
      (change.option == "theta" || change.option == "kernel"))
    simulation_->refreshForces();
}

void LiveRun::keepForRestart(const command::Change& change, const Options& before) {
  if (change.option == "units" && before.scale.physical()) {
    for (Assignment& each : user_)
      each = converted(each, before.scale, simulation_->options().scale);
    return remember(user_, {change.option, change.value});
  }
  // One change can bring others, and a restart should keep them all.
  for (const Option& option : optionTable()) {
    if (option.effect != Effect::live) continue;
    const std::string value = option.get(simulation_->options());
    if (option.name == change.option || value != option.get(before))
      remember(user_, {std::string(option.name), value});
  }
  // Named together, as they would be at a restart, the two are refused.
  if (simulation_->options().settings.integrator == Integrator::adaptive) {
    std::erase_if(user_, [](const Assignment& each) {
      return each.name == "precision" && each.value == nameOf(Precision::float32);
    });
  }
}

bool LiveRun::wouldStall(const command::Change& change) {
  constexpr double longFrameMs = 1000;
  constexpr double timesSlower = 3;
  const Simulation& simulation = *simulation_;
  if (problem_ || simulation.refusal() || simulation.plan().settings.kernel == notUsed)
    return false;
  const Plan plan = makePlan(
      platforms_, afterChange(platforms_, simulation.options(), {change.option, change.value}),
      simulation.workload());
  if (!sumsGravityOtherwise(plan, simulation.plan())) return false;
  forecastMs_ = forecastStepMs(plan, simulation.world());
  if (!forecastMs_ || *forecastMs_ * plan.settings.substeps < longFrameMs) return false;
  const std::optional<double> nowMs = forecastStepMs(simulation.plan(), simulation.world());
  if (!nowMs || *forecastMs_ < timesSlower * *nowMs) return false;
  proposal_ = {
      change, fmt::format("{} {} would take {} a step, against {} now", change.option, change.value,
                          roughDuration(*forecastMs_), roughDuration(*nowMs))};
  turn_.notices.push_back({proposal_->cost + ". Enter switches all the same"});
  return true;
}

void LiveRun::obey(const command::Answer& answer) {
  const std::optional<Proposal> proposal = std::exchange(proposal_, {});
  if (!proposal || !answer.yes) return;
  // A GPU cannot be stopped within a kernel, and so cannot be asked for the state meanwhile.
  autosave_.keep(*simulation_);
  slowFrames_ = true;
  apply(proposal->change);
}

// It goes on from a value that waits for a yes, so that the key can pass over it.
void LiveRun::obey(const command::Cycle& cycle) {
  const Option& option = optionNamed(cycle.option);
  const std::string current =
      proposal_ && proposal_->change.option == cycle.option
          ? proposal_->change.value
          : option.get(optionsInUse(simulation_->options(), simulation_->plan()));
  const Variant next = nextChoice(
      option, choicesFor(option, platforms_, simulation_->options(), simulation_->workload()),
      current, cycle.direction);
  obey(command::Change{cycle.option, std::string(next.name)});
  if (proposal_) return;
  const std::string cost =
      forecastMs_ ? fmt::format(" A step takes {}.", roughDuration(*forecastMs_)) : "";
  turn_.notices.push_back({switchedNote(option, next) + cost});
}

}  // namespace lockstep
