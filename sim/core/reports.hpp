// What a back end measures and tells.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>

namespace lockstep {

enum class Stage {
  forces,
  integrate,
  copy,     // between host and device, within a step
  collide,  // finding contacts
  solve,
  fused,        // whole steps inside one kernel, where events cannot tell the stages apart
  wait,         // the device idles while the host wakes from a wait
  diagnostics,  // the energy sample
  publish,      // positions on their way to OpenGL
  count
};

struct StageTimes {
  std::array<double, static_cast<std::size_t>(Stage::count)> ms{};

  double& operator[](Stage stage) { return ms.at(static_cast<std::size_t>(stage)); }
  double operator[](Stage stage) const { return ms.at(static_cast<std::size_t>(stage)); }

  [[nodiscard]] double total() const {
    double sum = 0;
    for (const double each : ms) sum += each;
    return sum;
  }
};

// Time spent on behalf of a frame. It may arrive late and in several parts.
struct TimeReport {
  std::int64_t frame = 0;
  int steps = 0;  // 0 for diagnostics and publishing
  StageTimes stages;
};

// Of the last step.
struct ContactReport {
  int contacts = 0;
  int iterations = 0;
  double residual = 0;
  double maxPenetration = 0;  // over the smaller radius, at the step's midpoint
};

struct Energy {
  double kinetic = 0;
  double potential = 0;

  [[nodiscard]] double total() const { return kinetic + potential; }
};

class Stopwatch {
 public:
  // Milliseconds since the last lap, or since construction.
  double lap() {
    const auto last = start_;
    start_ = std::chrono::steady_clock::now();
    return std::chrono::duration<double, std::milli>(start_ - last).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace lockstep
