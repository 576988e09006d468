// What Lockstep and its trial process say to each other, over a socket. A request is a Task and
// then its values. The answer is an error's text, which is empty if there is none, and then its
// values.
#pragma once

#include <sys/socket.h>

#include <cerrno>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "sim/core/user_kernel.hpp"

namespace lockstep::trial {

inline constexpr int channelDescriptor = 3;

enum class Task : int {
  compile,  // the architecture and the source give the log, the PTX and the binary
  load,     // the path of a binary, and of its staggered and guarded forms or none, give a Loaded
  run       // a Run and the block of KernelArrays give the milliseconds and that block
};

// The first letter of an error.
inline constexpr char faultOfKernel = 'k';
inline constexpr char faultOfMachine = 'm';

// The guarded form of a CUDA kernel reads the address and the size of the block of KernelArrays
// from one variable, and writes into the other why a thread had to stop.
inline constexpr const char* blockVariable = "lockstepBlock";
inline constexpr const char* violationVariable = "lockstepViolation";
enum class Violation : int { none, sharedMemory, otherMemory, alignment, assertion };

// How an error starts that tells of an access out of bounds.
inline constexpr std::string_view outOfBounds = "it reads or writes out of bounds";

struct Loaded {
  KernelShape shape;
  int largestBlock = 0;
  int staticSharedBytes = 0;
};

struct Run {
  KernelShape shape;
  int count;
  float softeningSquared;
  int width;  // a block's threads, or the CPU's
  bool staggered;
  int timedRuns;  // after the one that gives the result; with none, that one is timed
};

// The other side has gone, or has sent what makes no sense.
struct ChannelBroken : std::exception {};

class Channel {
 public:
  // `awaitInput` is called before each read, and may throw to give up.
  explicit Channel(
      int descriptor, std::function<void()> awaitInput = [] {})
      : descriptor_(descriptor), awaitInput_(std::move(awaitInput)) {}

  template <class... Values>
  void send(const Values&... values) {
    (sendOne(values), ...);
  }

  template <class Value>
  Value receive() {
    Value value{};
    if constexpr (std::is_same_v<Value, std::string>) {
      const auto size = receive<std::uint64_t>();
      if (size > std::uint64_t{1} << 33) throw ChannelBroken();
      value.resize(size);
      read(value.data(), size);
    } else {
      read(reinterpret_cast<char*>(&value), sizeof value);
    }
    return value;
  }

 private:
  template <class Value>
  void sendOne(const Value& value) {
    if constexpr (std::is_same_v<Value, std::string>) {
      sendOne(std::uint64_t{value.size()});
      write(value.data(), value.size());
    } else {
      static_assert(std::is_trivially_copyable_v<Value>);
      write(reinterpret_cast<const char*>(&value), sizeof value);
    }
  }

  static std::size_t moved(ssize_t result) {
    if (result < 0 && errno == EINTR) return 0;
    if (result <= 0) throw ChannelBroken();
    return result;
  }

  void write(const char* bytes, std::size_t size) const {
    for (std::size_t done = 0; done < size;)
      done += moved(::send(descriptor_, bytes + done, size - done, MSG_NOSIGNAL));
  }

  void read(char* bytes, std::size_t size) const {
    for (std::size_t done = 0; done < size;) {
      awaitInput_();
      done += moved(recv(descriptor_, bytes + done, size - done, 0));
    }
  }

  int descriptor_;
  std::function<void()> awaitInput_;
};

}  // namespace lockstep::trial
