// Messages for the user. The latest shows in the status line for a while, an error stays on a card
// until it is dismissed, and a log keeps them all. Each is also printed to the terminal.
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
  // Runs `work` and returns whether it succeeded. An exception becomes an error message.
  bool attempt(const std::function<void()>& work);

  // Expires the latest message once its time is up. Returns whether the displayed messages have
  // changed since the last call.
  bool refresh();
  [[nodiscard]] const Notice* latest() const;
  [[nodiscard]] bool anyUnreadError() const { return unreadError_; }
  [[nodiscard]] bool showsError() const { return error_.has_value(); }
  void dismissError() { error_.reset(); }

  void drawError(Actions& actions);
  // Returns whether the user closed the log.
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
