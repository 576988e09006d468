// What a Session publishes after each turn of its worker.
#pragma once

#include <map>

#include "app/experiments/experiments.hpp"
#include "app/session/hand/surroundings.hpp"
#include "app/session/outputs/sample_log.hpp"
#include "engine/history.hpp"

namespace lockstep {

inline constexpr const char* onlyForScenes =
    "that is for a scene, and this is a contact problem; Space goes to the scene";

// Oldest first.
struct Trends {
  SampleLog wholeRun;
  std::vector<double> energyErrors;  // recent ones
  std::optional<Sample> latest;      // unless a variant has changed since
  // From the twin, since the two last started together.
  std::vector<double> bodiesDiffering;
  std::vector<double> largestDifferences;
  std::int64_t twinnedAtStep = 0;
};

// What a scene's bodies have, and so which controls apply to it.
struct SceneTraits {
  bool ownSoftening = false;
  bool cuedMotion = false;
};

// What takes too long to read in every frame.
struct SceneReadings {
  std::shared_ptr<const Measures> measures;  // null if the scene has none
  std::optional<double> jointError;          // see largestJointError
  std::optional<BlockReport> blocks;
  std::optional<ClusterCensus> cluster;
  // Under `wisdom-holman`: the semi-major axis and the eccentricity of a sample of the bound
  // orbits.
  std::shared_ptr<const std::vector<Point>> orbits;
};

// An FCLIB file, which stands in the scene's place until that goes on.
struct OpenProblem {
  std::string file;
  Layer given;  // of its comparison, whose limits are kept apart from the scene's
  bool sceneWasPaused;

  [[nodiscard]] SolverLimits limits() const { return optionsFrom(given).settings.limits; }
};

// A change that would stall the run, and so waits for the user's word.
struct Proposal {
  Assignment change;
  std::string cost;
};

// A copy of what the panels show, which they may read while the worker runs.
struct Status {
  std::string input;
  Workload workload;
  std::int64_t step = 0;  // through all restarts
  double time = 0;
  bool paused = false;
  Options options;
  Plan plan;
  std::map<std::string_view, std::vector<Choice>> choices;  // by option
  ContactReport contact;
  std::optional<KernelFacts> kernel;
  std::optional<RooflineLimits> rooflineLimits;  // once asked for
  ComparisonReport comparison;
  SolverComparisonReport solvers;
  std::optional<OpenProblem> problem;
  Trends trends;
  int seriesLength = 0;  // 0 unless the input is one of several members
  int seriesPlace = 0;
  SceneTraits traits;
  Layer given;               // by the command line and the panel
  bool pauseWanted = false;  // what `paused` will be once the worker has heard every command
  std::optional<StepRefusal> refusal;
  std::optional<Proposal> proposal;
  bool stepped = false;  // since the scene was loaded
  SweepReport sweep;
  std::optional<KernelProfile> profile;  // the last that was asked for
  std::vector<const UserKernel*> userKernels;
  std::string kernelSymbol;  // see BackendReadout
  bool gpuUsable = false;    // there is one, and the options do not rule it out
  SceneReadings readings;
  HistorySpan history;
  std::int64_t stepSinceLoad = 0;  // or the one that it is on its way to
  bool travelling = false;
  std::shared_ptr<const Surroundings> surroundings;  // null without solids
  std::shared_ptr<const std::vector<Vec3d>> path;    // of what is being aimed, or null

  [[nodiscard]] bool measuring() const {
    return comparison.running || sweep.running || solvers.running;
  }
  [[nodiscard]] bool showsProblem() const { return problem.has_value(); }
  [[nodiscard]] const std::string& subject() const { return problem ? problem->file : input; }

  // What the option's value stands for in this run, which for `auto` is the variant picked.
  [[nodiscard]] std::string inUse(const Option& option) const;
  // Values of `versus` that are worth a look in this run.
  [[nodiscard]] std::vector<std::string> usualRivals() const;
  // Of a switch, or an option that has a list of values.
  [[nodiscard]] std::vector<Choice> choicesOf(const Option& option) const;
};

}  // namespace lockstep
