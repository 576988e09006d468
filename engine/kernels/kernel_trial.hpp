// Runs one compiled kernel on trial cases, and watches the memory around its arrays.
#pragma once

#include "engine/kernels/trial_case.hpp"
#include "engine/kernels/trial_process.hpp"

namespace lockstep {

// What is wrong with a kernel.
struct Finding {
  enum Severity {
    doubt,   // its forces are near enough to run with
    wrong,   // it would spoil the run
    harmful  // it would end the run, or the program
  };

  std::string_view mistake;  // a key for scripts
  std::string text;          // a sentence without its stop, in which "it" is the kernel
  Severity severity;
};

// Thrown for a harmful finding, after which there is no use in going on.
struct HarmFound : std::exception {
  HarmFound(std::string_view mistake, std::string text)
      : finding{mistake, std::move(text), Finding::harmful} {}
  Finding finding;
};

struct TrialOptions {
  int width = 0;           // a block's threads or the CPU's; 0 takes the usual number
  bool staggered = false;  // so that threads fall out of step wherever nothing holds them together
  bool zeroMargins = false;  // around the bodies, in place of NaN
  int timedRuns = 0;
  double limitSeconds = 3;
};

struct TrialResult {
  std::vector<Vec4f> accelerations;
  TrialErrors errors;
  double ms;
};

// All its functions throw HarmFound.
class KernelTrial {
 public:
  // It fills in what loading tells of the kernel, such as its shape.
  KernelTrial(std::shared_ptr<TrialProcess> process, std::shared_ptr<const Binaries> binaries,
              UserKernel& kernel);

  [[nodiscard]] int usualWidth() const { return usualWidth_; }
  [[nodiscard]] TrialResult run(const TrialCase& bodies, const TrialOptions& options = {}) const;

 private:
  std::shared_ptr<TrialProcess> process_;
  std::shared_ptr<const Binaries> binaries_;
  bool onGpu_;
  KernelShape shape_;
  int usualWidth_;
};

}  // namespace lockstep
