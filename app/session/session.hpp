// The simulation behind a window. Commands and steps run on a worker thread, so that the window
// never hangs on them. The two threads take turns with the simulation, and so need no locks on it.
#pragma once

#include <atomic>
#include <chrono>
#include <map>

#include "app/session/autosave/autosave.hpp"
#include "app/session/command.hpp"
#include "app/session/outputs/output_writer.hpp"
#include "app/session/outputs/setup.hpp"
#include "app/session/series_player.hpp"
#include "app/session/status.hpp"
#include "app/session/worker.hpp"
#include "engine/library/access.hpp"

namespace lockstep {

// What one turn of the worker did.
struct Turn {
  bool advanced = false;
  bool replacedScene = false;  // with another, or with another size or seed
  bool openedInput = false;
  bool movedInSeries = false;
  bool beganSolverComparison = false;
  int refusals = 0;  // the errors among the notices that changed nothing
  std::optional<int> addedWall;
  std::vector<Notice> notices;
  std::vector<std::filesystem::path> files;  // that it opened or saved
  std::string clipboard;                     // what to put there, if anything
};

class Session {
 public:
  Session(Platforms& platforms, RunSpec scene, Layer user, AutosavePlan saving = {});
  // On a program's simulation, which must outlive it and whose outputs are that program's to write.
  // A restart or another scene leaves it as it then is, and goes on with one of the session's own.
  Session(Platforms& platforms, Simulation& borrowed, Layer user, AutosavePlan saving = {});

  // A slider posts faster than the worker may keep up with, so only its last value counts.
  void post(Command command);

  // Has the worker run the posted commands and then frame number `frame`, unless it is still at an
  // earlier turn. Returns what it did if it ends in time, and nothing otherwise or if idle.
  // A frame that will be read or filmed has to be `finished`, so that the waiting, and a step's
  // failure, stay with the worker. It has `substeps` steps, unless others are given.
  // `view` gives the camera and the keyframes, if the turn may save the run.
  std::optional<Turn> takeTurn(std::int64_t frame, std::chrono::milliseconds patience,
                               bool finished = false, std::optional<int> steps = {},
                               const std::function<ViewSettings()>& view = {});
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
  [[nodiscard]] Readout& readout() const { return *readout_; }
  [[nodiscard]] OutputWriter& outputWriter() { return outputWriter_; }
  [[nodiscard]] Autosave& autosave() { return autosave_; }
  // Adds word of the run that BringBack would open, if there is one. Only while not busy.
  void offerLastRun(std::vector<Notice>& notices);

 private:
  // On the worker's thread.
  struct Frame {
    std::int64_t number;
    bool finished;
    std::optional<int> steps;
    bool autosaves;
  };

  void work(const std::vector<Command>& commands, Frame frame);
  void execute(const command::Open& open);
  void execute(const command::Restart& restart);
  void execute(const command::BringBack& bring);
  void execute(const command::Change& typed);
  void execute(const command::Answer& answer);
  void execute(const command::Cycle& cycle);
  void execute(const command::TogglePause& toggle);
  void execute(const command::StepOnce& step);
  void execute(const command::Compare& compare);
  void execute(const command::Sweep& sweep);
  void execute(const command::CompareSolvers& compare);
  void execute(const command::StopMeasuring& stop);
  void execute(const command::MeasureRoofline& measure);
  void execute(const command::ReadCounters& read);
  void execute(const command::UseKernel& use);
  void execute(const command::ThrowBall& ball);
  void execute(const command::TurnOver& turn);
  void execute(const command::ExportContacts& save);
  void execute(const command::SaveCheckpoint& save);
  void execute(const command::SaveBodies& save);
  void execute(const command::Seek& seek);
  void execute(const command::Leave& leave);
  void execute(const command::Edit& edit);
  void execute(const command::Wait& wait);
  void execute(const command::Aim& aim);
  void execute(const command::Place& place);
  void execute(const command::Rewind& rewind);
  void execute(const command::Undo& undo);
  void execute(const command::Redo& redo);
  void execute(const command::Describe& describe);
  void execute(const command::NoteKeyframes& note);
  void execute(const command::ResetOptions& reset);
  void makeEdit(const Assignment& event, History::Gesture gesture = History::Gesture::begins);
  void travelWith(const std::function<void()>& move);
  void followHistory();
  void keepPresent();
  enum class Keeping { anyRun, longRun };
  void keepWork(Keeping keeping);
  [[nodiscard]] bool hasOwnWork() const;
  [[nodiscard]] Setup playedSetup(const ViewSettings& viewSettings) const;
  void keepChangedOptions(const Options& before);
  bool wouldStall(const Assignment& change);
  void apply(const Assignment& change);
  void goOnPastEnd();
  void openProblem(const std::string& file);
  void compareSolversOn(OpenProblem problem);
  enum class Kinship { sameRun, ownKeptRun, otherRun };
  void load(const std::string& input, Layer user, Kinship kinship = Kinship::sameRun);
  void begin(Simulation& simulation);
  void takeUp(Simulation& simulation, Kinship kinship = Kinship::otherRun);
  void pauseToShow();
  void letGo();
  void keepRun();
  void keepForRestart(const Assignment& change, const Options& before);
  void advance(Frame frame);
  void takeReadings();
  void refreshChoices();
  void listMissing(Axis axis, std::vector<Choice>& choices);

  void endCancelledTurn();
  void foresee(const Command& command);
  void refreshStatus();
  void extendTrends(Trends& trends);

  Platforms& platforms_;
  Layer user_;  // the command line and the panel, which outlast a restart
  OutputWriter outputWriter_;
  Autosave autosave_;
  std::optional<Simulation> ownSimulation_;  // none while it is borrowed
  Simulation* simulation_ = nullptr;
  Readout* readout_ = nullptr;  // of that
  std::optional<History> history_;
  Layer startingUser_;  // these two as the run was loaded
  Options startingOptions_;
  ViewSettings view_;  // the window's, in the units that the run began in
  std::filesystem::file_time_type rootWrittenAt_;
  std::optional<Placer> placer_;
  std::shared_ptr<const std::vector<Vec3d>> path_;
  std::shared_ptr<const Surroundings> surroundings_;
  std::size_t editsSeen_ = 0;
  bool waitsForHand_ = false;
  bool editWasMade_ = false;
  bool wasTouched_ = false;  // by the user, since the input was opened
  SeriesPlayer series_;
  Experiments experiments_;
  SceneTraits traits_;
  SceneReadings readings_;
  double nextReadingsAtMs_ = 0;
  bool paused_ = false;
  int singleSteps_ = 0;
  bool restarted_ = false;
  bool running_ = false;     // whether the last turn took a frame and did not pause
  bool slowFrames_ = false;  // the worker then waits for each, so that the window does not
  std::atomic<bool> left_ = false;
  std::optional<Proposal> proposal_;
  std::optional<double> forecastMs_;  // of a step after the last change
  std::size_t changesSeen_ = 0;
  std::optional<OpenProblem> problem_;
  std::optional<KernelFacts> kernelFacts_;
  std::string kernelSymbol_;
  Turn turn_;
  std::map<std::string_view, std::vector<Choice>> choices_;

  std::atomic<double> cancelledAtMs_ = 0;  // or 0
  std::vector<Command> queue_;
  bool turnWritesFiles_ = false;
  Status status_;
  Worker worker_;  // last, so that it ends before what it works on
};

}  // namespace lockstep
