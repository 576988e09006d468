// Bringing the state from an executor's memory into a World, at once or later. A million solids
// take a second to download, but only a millisecond to copy where they lie.
#pragma once

#include <functional>
#include <vector>

namespace lockstep {

struct World;

// Gives an array's values.
template <class T>
using Fetch = std::function<std::vector<T>()>;

// Sets all that steps change in the world that was loaded, apart from its time. That world must
// have had the same edits.
class Download {
 public:
  // One for `now` reads the back end's own arrays. One for `later` has copies, and so may be made
  // at any time, on any thread, and without its back end.
  enum class When { now, later };
  explicit Download(When when) : when_(when) {}

  template <class Executor, class T>
  Fetch<T> take(const Executor& executor, const T* array, std::size_t count) {
    bytes_ += count * sizeof(T);
    if (when_ == When::later) return executor.freeze(array, count);
    return [&executor, array, count] { return executor.download(array, count); };
  }

  // For what a part holds of the host's own arrays.
  template <class T>
  void count(const std::vector<T>& held) {
    bytes_ += held.size() * sizeof(T);
  }

  // Each must hold all that it needs by value.
  using Part = std::function<void(World&)>;
  void add(Part part) {
    wrap([part = std::move(part)](World& world, const Part& earlier) {
      earlier(world);
      part(world);
    });
  }
  // Replaces the parts so far with `outer`, which must call them.
  void wrap(std::function<void(World&, const Part&)> outer) {
    all_ = [outer = std::move(outer), inner = std::move(all_)](World& world) {
      outer(world, inner);
    };
  }

  void into(World& world) const { all_(world); }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  When when_;
  Part all_ = [](World&) {};
  std::size_t bytes_ = 0;
};

}  // namespace lockstep
