#include "sim/step/user_rows.hpp"

#include <fmt/core.h>

#include "sim/core/errors.hpp"
#include "sim/core/user_kernel.hpp"

namespace lockstep {

std::vector<Variant> withUserKernels(std::vector<Variant> builtIn, const Platform& platform) {
  for (const auto& kernel : platform.userKernels())
    builtIn.push_back({kernel->name, kernel->summary});
  return builtIn;
}

std::shared_ptr<const UserKernel> userKernelFor(const Platform& platform, const Settings& settings,
                                                const Workload& workload) {
  const auto found = std::ranges::find(platform.userKernels(), settings.kernel, &UserKernel::name);
  if (found == platform.userKernels().end()) return nullptr;
  const auto refuse = [&](const std::string& reason) {
    throw InputError(settings.kernel + reason);
  };
  if (followsEncounters(settings.integrator))
    refuse(fmt::format(" takes floats, and {} needs doubles; use integrator leapfrog",
                       nameOf(settings.integrator)));
  if (settings.precision != Precision::float32) refuse(" takes floats; use precision single");
  if (settings.softeningLaw != SofteningLaw::plummer)
    refuse(" is written for Plummer's softening; use softening-law plummer");
  if (hasSeveralSoftenings(settings, workload))
    refuse(" takes one softening, and here they differ; give one with the option softening");
  return *found;
}

}  // namespace lockstep
