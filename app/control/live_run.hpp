// The simulation behind a window. Commands and steps run on a worker thread, so that the window
// never hangs on them. The two threads take turns with the simulation, and so need no locks on it.
#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <variant>

#include "app/control/autosave.hpp"
#include "app/control/comparison.hpp"
#include "app/control/journal.hpp"
#include "app/control/sample_log.hpp"
#include "app/control/series.hpp"
#include "app/control/solver_race.hpp"
#include "app/control/worker.hpp"

namespace lockstep {

namespace command {
// An FCLIB file pauses the scene, and has the solvers race on it.
struct Open {
  std::string input;
  bool keepsVariants = true;
};
struct Restart {};
// One of the kept runs, or with no checkpoint the last.
struct BringBack {
  std::filesystem::path checkpoint;
};
struct Change {
  std::string option;
  std::string value;
};
// To the next value of an option that can run, or with −1 the previous.
struct Cycle {
  std::string option;
  int direction;
};
// To the Proposal.
struct Answer {
  bool yes;
};
struct TogglePause {};
struct StepOnce {};
// The simulation stands still until this ends or is stopped.
struct Compare {
  std::string option;
};
// Likewise.
struct RaceSolvers {
  bool warm;
};
struct StopMeasuring {};
struct MeasureCeilings {};
struct ThrowBall {
  Vec3d from;
  Vec3d target;
};
struct TurnOver {};
struct ExportContacts {};
struct SaveCheckpoint {};
// As the name's ending says, and as --out would.
struct SaveBodies {
  std::filesystem::path path;
};
// To a member of the open series, by its place or by how far it is from the present one.
struct Seek {
  int place;
  bool relative = false;
};
// Pauses, and keeps the run, for the window to close.
struct Leave {
  bool keepsAnyRun;  // or only a long one
};
}  // namespace command

using Command = std::variant<command::Open, command::Restart, command::BringBack, command::Change,
                             command::Cycle, command::Answer, command::TogglePause,
                             command::StepOnce, command::Compare, command::RaceSolvers,
                             command::StopMeasuring, command::MeasureCeilings, command::ThrowBall,
                             command::TurnOver, command::ExportContacts, command::SaveCheckpoint,
                             command::SaveBodies, command::Seek, command::Leave>;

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

// An FCLIB file, which stands in the scene's place until that goes on.
struct OpenProblem {
  std::string file;
  Assignments given;  // of its race, whose limits are kept apart from the scene's
  bool sceneWasPaused;

  [[nodiscard]] SolverLimits limits() const { return optionsFrom(given).settings.limits; }
};

// A change that would stall the run, and so waits for the user's word.
struct Proposal {
  command::Change change;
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
  std::optional<Ceilings> ceilings;  // once asked for
  ComparisonReport comparison;
  SolverRaceReport race;
  std::optional<OpenProblem> problem;
  Trends trends;
  int seriesLength = 0;  // 0 unless the input is one of several members
  int seriesPlace = 0;
  SceneTraits traits;
  Assignments given;         // by the command line and the panel
  bool pauseWanted = false;  // what `paused` will be once the worker has heard every command
  std::optional<StepRefusal> refusal;
  std::optional<Proposal> proposal;
  bool stepped = false;  // since the scene was loaded

  [[nodiscard]] bool measuring() const { return comparison.running || race.running; }
  [[nodiscard]] bool showsProblem() const { return problem.has_value(); }
  [[nodiscard]] const std::string& subject() const { return problem ? problem->file : input; }

  // What the option's value stands for in this run, which for `auto` is the variant picked.
  [[nodiscard]] std::string inUse(const Option& option) const;
  // Of a switch, or an option that has a list of values.
  [[nodiscard]] std::vector<Choice> choicesOf(const Option& option) const;
};

// What one turn of the worker did.
struct Turn {
  bool advanced = false;
  bool replacedScene = false;  // with another, or with another size or seed
  bool openedInput = false;
  bool movedInSeries = false;
  bool beganRace = false;
  int refusals = 0;  // the errors among the notices that changed nothing
  std::vector<Notice> notices;
  std::vector<std::filesystem::path> files;  // that it opened or saved
};

// What the window opens for an input: for a folder, the first member of the series in it.
std::string inputToOpen(const std::string& input);

class LiveRun {
 public:
  LiveRun(Platforms& platforms, Scene scene, Assignments user, AutosavePlan saving = {});

  // A slider posts faster than the worker may obey, so of its wishes only the last counts.
  void post(Command command);

  // Has the worker run the posted commands and then frame number `frame`, unless it is still at an
  // earlier turn. Returns what it did if it ends in time, and nothing otherwise or if idle.
  // A frame that will be read or filmed has to be `finished`, so that the waiting, and a step's
  // failure, stay with the worker.
  std::optional<Turn> takeTurn(std::int64_t frame, std::chrono::milliseconds patience,
                               bool finished = false);
  // Cuts the worker's present or next turn short, as far as the back end can. It then pauses, or
  // stops measuring.
  void cancel();
  [[nodiscard]] bool cancelling() const { return cancelledAtMs_ != 0; }
  // Whether a file that the user has asked for still waits for the worker.
  [[nodiscard]] bool owesFiles() const;
  // Whether the worker has got to a Leave, and has no steps left to wait for.
  [[nodiscard]] bool leaving() const { return left_; }
  [[nodiscard]] bool busy() const { return worker_.busy(); }
  // Whether a turn would do nothing.
  [[nodiscard]] bool idle() const;

  [[nodiscard]] const Status& status() const { return status_; }
  // Only while not busy.
  [[nodiscard]] Simulation& simulation() const { return *simulation_; }
  [[nodiscard]] Journal& journal() { return journal_; }
  [[nodiscard]] Autosave& autosave() { return autosave_; }
  // Adds word of the run that BringBack would open, if there is one. Only while not busy.
  void offerLastRun(std::vector<Notice>& notices);

 private:
  // On the worker's thread.
  void work(const std::vector<Command>& commands, std::int64_t frame, bool finished);
  void obey(const command::Open& open);
  void obey(const command::Restart& restart);
  void obey(const command::BringBack& bring);
  void obey(const command::Change& change);
  void obey(const command::Answer& answer);
  void obey(const command::Cycle& cycle);
  void obey(const command::TogglePause& toggle);
  void obey(const command::StepOnce& step);
  void obey(const command::Compare& compare);
  void obey(const command::RaceSolvers& race);
  void obey(const command::StopMeasuring& stop);
  void obey(const command::MeasureCeilings& measure);
  void obey(const command::ThrowBall& ball);
  void obey(const command::TurnOver& turn);
  void obey(const command::ExportContacts& save);
  void obey(const command::SaveCheckpoint& save);
  void obey(const command::SaveBodies& save);
  void obey(const command::Seek& seek);
  void obey(const command::Leave& leave);
  bool wouldStall(const command::Change& change);
  void apply(const command::Change& change);
  void goOnPastEnd();
  void openProblem(const std::string& file);
  void raceOn(OpenProblem problem);
  [[nodiscard]] bool comparing() const { return comparison_ && comparison_->report().running; }
  [[nodiscard]] bool racing() const { return race_ && race_->report().running; }
  [[nodiscard]] std::pair<const Platform*, int> hardwareInUse() const;
  enum class Kinship { sameRun, ownKeptRun, otherRun };
  void load(const std::string& input, Assignments user, Kinship kinship = Kinship::sameRun);
  void takeUp(std::unique_ptr<Simulation> simulation, Kinship kinship = Kinship::otherRun);
  void pauseToShow();
  void keepRun();
  void keepForRestart(const command::Change& change, const Options& before);
  void advance(std::int64_t frame, bool finished);
  void refreshChoices();

  void endCancelledTurn();
  void foresee(const Command& command);
  void refreshStatus();
  void extendTrends(Trends& trends);

  Platforms& platforms_;
  Assignments user_;  // the command line and the panel, which outlast a restart
  Journal journal_;
  Autosave autosave_;
  std::unique_ptr<Simulation> simulation_;
  Series series_;
  int placeSought_ = 0;  // which passes a member that cannot be read
  SceneTraits traits_;
  bool paused_ = false;
  int singleSteps_ = 0;
  bool restarted_ = false;
  bool running_ = false;     // whether the last turn took a frame and did not pause
  bool slowFrames_ = false;  // the worker then waits for each, so that the window does not
  std::atomic<bool> left_ = false;
  std::optional<Proposal> proposal_;
  std::optional<double> forecastMs_;  // of a step after the last change
  bool beganMeasuring_ = false;
  std::size_t changesSeen_ = 0;
  std::optional<Comparison> comparison_;
  std::optional<SolverRace> race_;
  std::optional<OpenProblem> problem_;
  std::map<std::pair<const Platform*, int>, std::optional<Ceilings>> ceilings_;  // by threads too
  std::optional<KernelFacts> kernelFacts_;
  Turn turn_;
  std::map<std::string_view, std::vector<Choice>> choices_;

  std::atomic<double> cancelledAtMs_ = 0;  // or 0
  std::vector<Command> queue_;
  bool turnWritesFiles_ = false;
  Status status_;
  Worker worker_;  // last, so that it ends before what it works on
};

}  // namespace lockstep
