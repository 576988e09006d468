// Lets a thread's long loops be cut short from elsewhere, without each call passing word down.
#pragma once

#include <exception>
#include <functional>

namespace lockstep {

// Nothing has changed, but for the steps that were finished before.
struct Cancelled : std::exception {
  [[nodiscard]] const char* what() const noexcept override { return "cancelled"; }
};

// While it lives, this thread's work ends early once `wanted` is true. Work that cannot be taken
// back whole goes on until `overdue` is. Any thread may ask them, and they must stay true from then
// on. An empty one is never true.
class CancellationScope {
 public:
  explicit CancellationScope(std::function<bool()> wanted = {}, std::function<bool()> overdue = {});
  CancellationScope(const CancellationScope&) = delete;
  CancellationScope& operator=(const CancellationScope&) = delete;
  ~CancellationScope();

 private:
  friend class Cancellation;

  std::function<bool()> wanted_;
  std::function<bool()> overdue_;
  const CancellationScope* outer_;
};

// Of the thread that makes it, so make it before a parallel region. No exception may leave one: its
// threads skip their shares, and the loop throws afterwards.
class Cancellation {
 public:
  Cancellation();

  [[nodiscard]] bool wanted() const {
    return scope_ != nullptr && scope_->wanted_ && scope_->wanted_();
  }
  [[nodiscard]] bool overdue() const {
    return scope_ != nullptr && scope_->overdue_ && scope_->overdue_();
  }
  void throwIfWanted() const {
    if (wanted()) throw Cancelled();
  }

 private:
  const CancellationScope* scope_;
};

}  // namespace lockstep
