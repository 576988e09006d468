// Random things that a user does to a running scene, for the soak and the property tests.
#pragma once

#include "app/session/session.hpp"

namespace lockstep::test {

// As it is typed, so it may be wrong.
struct ViewChange {
  std::string option;
  std::string value;
};

struct LiveAction {
  std::string kind;  // the option's name, or a verb
  std::string detail;
  // A command for the run, a change of the look, or the picture's new size.
  std::variant<Command, ViewChange, PictureSize> deed;
  // Pausing waits for the queued steps, so only an action without it can meet them on their way.
  bool whilePaused = false;
};

// Keeps small versions of the built-in scenes in a folder of its own.
class LiveActions {
 public:
  // Most variants are those of `platform`.
  LiveActions(Platforms& platforms, const Platform& platform);
  ~LiveActions();
  LiveActions(const LiveActions&) = delete;
  LiveActions& operator=(const LiveActions&) = delete;

  // It depends on the seed alone, so a failing sequence can be cut short and replayed.
  [[nodiscard]] LiveAction draw(std::uint64_t seed) const;
  [[nodiscard]] std::string fileOf(std::string_view scene) const;

 private:
  std::filesystem::path folder_;
  std::vector<std::string> scenes_;
  std::vector<std::string> options_;  // each as often as it should come up
  std::map<std::string, std::vector<std::string>> values_;
};

}  // namespace lockstep::test
