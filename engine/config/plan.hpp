// Turns what the user asked for into what will run, or into the reason why it cannot.
#pragma once

#include <functional>
#include <map>
#include <memory>

#include "engine/config/layer.hpp"

namespace lockstep {

class Platforms {
 public:
  explicit Platforms(ProgressCallback tell = nullptr);

  [[nodiscard]] const Platform& cpu() const { return *cpu_; }
  // Probed at first use, since starting CUDA takes a while.
  const Platform& cuda(int device);
  // The GPU first.
  std::vector<const Platform*> all(int device) { return {&cuda(device), &cpu()}; }
  [[nodiscard]] ProgressCallback tellProgress() const { return tellProgress_; }

  // See engine/kernels/user_kernels.hpp. The platforms hold them, in the order of their coming.
  void addKernel(const std::shared_ptr<const UserKernel>& kernel, int device);
  [[nodiscard]] const std::vector<const UserKernel*>& userKernels() const { return userKernels_; }

 private:
  std::unique_ptr<Platform> cpu_;
  std::map<int, std::unique_ptr<Platform>> cuda_;
  ProgressCallback tellProgress_;
  std::vector<const UserKernel*> userKernels_;
};

struct Plan {
  const Platform* platform = nullptr;
  Settings settings;  // with no `auto` left
};

// The file that a value of `kernel` comes from, as mine.cu of mine.cu@2. Others stay as they are.
std::string withoutVersion(std::string kernel);

// Only `auto` falls back: a variant that was named and cannot run is an InputError.
const Platform& choosePlatform(Platforms& platforms, const Options& options);
Plan makePlan(Platforms& platforms, const Options& options, const Workload& workload);

// With what the plan picked in place of each `auto`.
Options optionsInUse(Options options, const Plan& plan);

// For a precision that the user has named. The default one gives way to the integrator.
void requirePrecisionToSuit(const Settings& settings);

// The options after live changes. Naming a back end returns the variants that it lacks to `auto`,
// unless they are named with it.
Options afterChanges(Platforms& platforms, const Options& before, const Layer& changes);
inline Options afterChange(Platforms& platforms, const Options& before, const Assignment& change) {
  return afterChanges(platforms, before, {change});
}

// Why `check` throws InputError for the options, now or after a change that they schedule. Empty if
// it never does.
std::string reasonUnavailableOnSchedule(Platforms& platforms, Options options,
                                        const std::function<void(const Options&)>& check);

// The same, where the check is that there is a plan.
std::string reasonUnavailable(Platforms& platforms, const Options& options,
                              const Workload& workload);

struct Choice {
  Variant variant;
  std::string unavailableReason;  // empty if it can be chosen now
};

// The values that an option could be changed to, from the running plan.
std::vector<Choice> choicesFor(const Option& option, Platforms& platforms, const Options& options,
                               const Workload& workload);

// The next value that can run, or with −1 the previous. Throws InputError if there is none.
Variant nextChoice(const Option& option, std::vector<Choice> choices, std::string_view current,
                   int direction);
std::string switchedNote(const Option& option, const Variant& to);

// Whether a run is of stars, whose core and binaries are then reported unasked.
inline bool hasCensus(const Plan& plan) {
  return plan.settings.integrator == Integrator::hermite && plan.settings.kernel != notUsed;
}

}  // namespace lockstep
