// Lets another thread cancel this thread's long loops, without passing a token through every call.
#pragma once

#include <exception>
#include <functional>

namespace lockstep {

// Thrown on cancellation. The state is that of the last completed step.
struct Cancelled : std::exception {
  [[nodiscard]] const char* what() const noexcept override { return "cancelled"; }
};

// While this scope exists, the thread's work ends early once `wanted` returns true. Work that
// cannot be rolled back continues until `overdue` does. Any thread may call these predicates, and
// once true they must stay true. An empty one is never true.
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

// A handle to the scope of the thread that constructs it, so construct it before a parallel region.
// An exception must not leave such a region, so its threads skip their remaining work, and the
// caller throws afterwards.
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
