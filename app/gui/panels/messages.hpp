// What the user is told. The latest message shows in the status line for a while, an error has a
// card until it is dismissed, and a log holds them all. The terminal gets each too.
#pragma once

#include <deque>
#include <functional>

#include "app/gui/actions.hpp"

namespace lockstep::gui {

// A button on an error's card.
struct Remedy {
  Variant button;
  Action action;
};

class Messages {
 public:
  void add(Notice notice, std::optional<Remedy> remedy = {});
  // Returns whether the work went through. If not, its exception is now a message.
  bool attempt(const std::function<void()>& work);

  // Lets the latest message go once it has had its time. Returns whether what shows has changed
  // since the last call.
  bool refresh();
  [[nodiscard]] const Notice* latest() const;
  [[nodiscard]] bool anyUnreadError() const { return unreadError_; }
  [[nodiscard]] bool showsError() const { return error_.has_value(); }
  void dismissError() { error_.reset(); }

  void drawError(Actions& actions);
  // Returns whether it was closed.
  bool drawLog();

 private:
  struct Entry {
    Notice notice;
    std::string clockTime;
  };

  std::deque<Entry> log_;  // newest first
  std::optional<double> latestUntilMs_;
  std::optional<std::string> error_;
  std::optional<Remedy> remedy_;
  bool unreadError_ = false;
  bool changed_ = false;
};

}  // namespace lockstep::gui
