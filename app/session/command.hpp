// What the window can ask of its Session.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "app/session/hand/placement.hpp"
#include "sim/device/vector.hpp"

namespace lockstep {

struct KernelBuild;

namespace command {
// An FCLIB file pauses the scene, and compares the solvers on it.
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
// These two likewise.
struct Sweep {
  std::string option;
};
struct CompareSolvers {
  bool warm;
};
struct StopMeasuring {};
struct MeasureRoofline {};
struct ReadCounters {};
// Gives the build a row, and switches to it. It must not be harmful.
struct UseKernel {
  std::shared_ptr<const KernelBuild> build;
  std::optional<double> ms{};  // that it took at the run's size
  std::optional<std::filesystem::file_time_type> savedAt{};
};
struct ThrowBall {
  Vec3d from;
  Vec3d target;
};
struct TurnOver {};
// See findEvent. The edits of one drag are undone together.
struct Edit {
  std::string verb;
  std::string table;
  bool continues = false;
};
// The run stands still while the hand moves a point mass or aims, without being paused.
struct Wait {
  bool waits;
};
// Predicts the path, and waits.
struct Aim {
  Addition addition;
};
struct Place {
  Addition addition;
};
// To a step since the scene was loaded, or by that many. It pauses.
struct Rewind {
  std::int64_t step;
  bool relative = false;
};
// In a run that has had no edit, it is BringBack.
struct Undo {};
struct Redo {};
// The run with all that was done to it: as a scene file, or with no path as a command line.
struct Describe {
  std::shared_ptr<const ViewSettings> viewSettings;
  std::filesystem::path path;
};
// The window has set or removed a keyframe, which the autosave should keep.
struct NoteKeyframes {};
struct ResetOptions {};
struct ExportContacts {};
struct SaveCheckpoint {};
// As the name's ending says, and as --out would.
struct SaveBodies {
  std::filesystem::path path;
};
// To a member of the open series, by its place or by how far it is from the present one. With no
// series, a relative one rewinds.
struct Seek {
  int place;
  bool relative = false;
};
// Pauses, and keeps the run, for the window to close.
struct Leave {
  bool keepsAnyRun;  // or only a long one
};
}  // namespace command

using Command = std::variant<
    command::Open, command::Restart, command::BringBack, command::Change, command::Cycle,
    command::Answer, command::TogglePause, command::StepOnce, command::Compare, command::Sweep,
    command::CompareSolvers, command::StopMeasuring, command::MeasureRoofline,
    command::ReadCounters, command::UseKernel, command::ThrowBall, command::TurnOver,
    command::ExportContacts, command::SaveCheckpoint, command::SaveBodies, command::Seek,
    command::Leave, command::Edit, command::Wait, command::Aim, command::Place, command::Rewind,
    command::Undo, command::Redo, command::Describe, command::NoteKeyframes, command::ResetOptions>;

}  // namespace lockstep
