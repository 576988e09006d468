// Changes of an option, on the worker's thread. One that would stall the run waits for a yes.
#include <fmt/core.h>

#include "app/experiments/forecast.hpp"
#include "app/session/session.hpp"

namespace lockstep {

void Session::execute(const command::Change& typed) {
  proposal_.reset();
  forecastMs_.reset();
  const Assignment change(typed.option, typed.value);
  if (change.option->effect != Effect::live || !wouldStall(change)) apply(change);
}

void Session::apply(const Assignment& change) {
  if (problem_ && isComparisonLimit(change.name())) return problem_->given.add(change);
  const std::optional<StepRefusal> refusal = readout_->refusal();
  const auto goOnIfAnswered = [&] {
    if (!refusal || readout_->refusal()) return;
    paused_ = false;
    pauseToShow();
  };
  // How a file is read depends on the units that it lacked.
  const bool givesUnits =
      refusal && refusal->option == "units" && (change.name() == "units" || change.name() == "G");
  if (change.option->effect == Effect::restart || givesUnits) {
    Layer user = user_;
    user.add(change);
    // That body may be gone. The window knows whom it follows, and tries for itself.
    if (readout_->options().viewSettings.follow.id) user.add({"follow", notUsed});
    load(std::string(readout_->input()), user);
    turn_.replacedScene = true;
    return goOnIfAnswered();
  }
  const Options before = readout_->options();
  // The name of a kernel's first version is also that of its file, which may have changed since.
  const UserKernel* const user =
      change.name() == "kernel" ? findUserKernel(platforms_, change.text()) : nullptr;
  const Assignment exact = user != nullptr ? Assignment("kernel", exactNameOf(*user)) : change;
  placer_.reset();
  history_->record(exact, [&] { simulation_->set({settingOf(exact)}); });
  followHistory();
  wasTouched_ = wasTouched_ || change.option->steers();
  if (problem_ && bearsOnComparison(change.name())) problem_->given.add(change);
  keepForRestart(change, before);
  goOnIfAnswered();
  // No step is coming that would show the new cells and their error.
  if (paused_ && readout_->plan().settings.kernel == treeKernel &&
      (change.name() == "theta" || change.name() == "kernel"))
    makeEdit(eventOf("refresh", "{}"));
}

void Session::keepForRestart(const Assignment& change, const Options& before) {
  if (change.name() == "units" && before.scale.physical()) {
    user_ = converted(std::move(user_), before.scale, readout_->options().scale);
    return user_.add(change);
  }
  user_.add(readout_->options().assignment(change.name()));
  keepChangedOptions(before);
}

// One change can bring others, and a restart should keep them all.
void Session::keepChangedOptions(const Options& before) {
  for (const Option& option : optionTable()) {
    if (option.effect != Effect::live) continue;
    const Assignment now = readout_->options().assignment(option.name);
    if (now.text() != option.textIn(before)) user_.add(now);
  }
  // Named together, as they would be at a restart, the two are refused.
  if (followsEncounters(readout_->options().settings.integrator) &&
      user_.get<std::string>("precision") == nameOf(Precision::float32))
    user_.remove("precision");
}

bool Session::wouldStall(const Assignment& change) {
  constexpr double longFrameMs = 1000;
  constexpr double timesSlower = 3;
  const Readout& simulation = *readout_;
  if (problem_ || simulation.refusal() || simulation.plan().settings.kernel == notUsed)
    return false;
  const Plan plan = makePlan(platforms_, afterChange(platforms_, simulation.options(), change),
                             simulation.workload());
  if (!differInForceCost(plan, simulation.plan())) return false;
  forecastMs_ = forecastStepMs(plan, simulation.world());
  if (!forecastMs_ || *forecastMs_ * plan.settings.substeps < longFrameMs) return false;
  const std::optional<double> nowMs = forecastStepMs(simulation.plan(), simulation.world());
  if (!nowMs || *forecastMs_ < timesSlower * *nowMs) return false;
  proposal_ = {change,
               fmt::format("{} {} would take {} a step, against {} now", change.name(),
                           change.text(), roughDuration(*forecastMs_), roughDuration(*nowMs))};
  turn_.notices.push_back({proposal_->cost + ". Enter switches all the same"});
  return true;
}

void Session::execute(const command::Answer& answer) {
  const std::optional<Proposal> proposal = std::exchange(proposal_, {});
  if (!proposal || !answer.yes) return;
  // A GPU cannot be stopped within a kernel, and so cannot be asked for the state meanwhile.
  autosave_.keep(*readout_);
  slowFrames_ = true;
  apply(proposal->change);
}

// It goes on from a value that waits for a yes, so that the key can pass over it.
void Session::execute(const command::Cycle& cycle) {
  const Option& option = optionNamed(cycle.option);
  const std::string current =
      proposal_ && proposal_->change.name() == cycle.option
          ? proposal_->change.text()
          : option.textIn(optionsInUse(readout_->options(), readout_->plan()));
  const Variant next =
      nextChoice(option, choicesFor(option, platforms_, readout_->options(), readout_->workload()),
                 current, cycle.direction);
  execute(command::Change{cycle.option, std::string(next.name)});
  if (proposal_) return;
  const std::string cost =
      forecastMs_ ? fmt::format(" A step takes {}.", roughDuration(*forecastMs_)) : "";
  turn_.notices.push_back({switchedNote(option, next) + cost});
}

}  // namespace lockstep
