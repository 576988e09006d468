#pragma once

#include <atomic>
#include <functional>
#include <thread>

#include "app/workbench/machine_code.hpp"
#include "sim/core/cancellation.hpp"

namespace lockstep::gui {

// Fetches one listing on a thread of its own, since cuobjdump can take seconds.
class DisassemblyJob {
 public:
  explicit DisassemblyJob(std::function<std::string()> disassemble)
      : thread_([this, disassemble = std::move(disassemble)](const std::stop_token& stop) {
          const CancellationScope scope([&] { return stop.stop_requested(); });
          try {
            code_ = machineCodeOf(disassemble());
          } catch (const std::exception& error) {
            error_ = error.what();
          }
          done_ = true;
        }) {}

  [[nodiscard]] bool done() const { return done_; }
  // These two only once it is done.
  [[nodiscard]] const MachineCode& code() const { return code_; }
  [[nodiscard]] const std::string& error() const { return error_; }

 private:
  MachineCode code_;
  std::string error_;
  std::atomic<bool> done_ = false;
  std::jthread thread_;  // last, so that it starts last and ends first
};

}  // namespace lockstep::gui
