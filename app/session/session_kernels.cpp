// Swaps a new version of a user's kernel into the run, on the worker's thread.
#include <fmt/core.h>

#include "app/session/session.hpp"

namespace lockstep {
namespace {

// The options that would rule the kernel out, and that only choose among ways to compute.
Layer changesForKernel(const UserKernel& kernel, const Readout& run) {
  const Settings& asked = run.options().settings;
  const std::string_view backend = kernel.language == KernelLanguage::cuda ? "cuda" : "cpu";
  Layer changes;
  if (run.plan().platform->name() != backend) changes.add({"backend", backend});
  if (asked.sync == "grid") changes.add({"sync", automatic});
  if (asked.blockSize > 0 && kernel.shape.blockSize > 0) changes.add({"block-size", automatic});
  return changes;
}

}  // namespace

void Session::execute(const command::UseKernel& use) {
  const UserKernel& kernel = addUserKernel(platforms_, readout_->options().device, *use.build);
  if (readout_->plan().settings.kernel == notUsed)
    throw InputError(
        fmt::format("{} has nothing to do: no bodies attract each other here", kernel.name));
  const Layer making = changesForKernel(kernel, *readout_);
  Layer all = making;
  all.add({"kernel", kernel.name});
  // First, so that nothing changes if the kernel cannot run.
  makePlan(platforms_, afterChanges(platforms_, readout_->options(), all), readout_->workload());
  // It is about to spoil the run, which can then be brought back.
  if (!use.build->isAtWorst(Finding::doubt)) {
    keepRun();
    autosave_.follow(*readout_, Autosave::Start::anew);
  }

  proposal_.reset();
  for (const Assignment& change : making) apply(change);
  const Assignment change("kernel", kernel.name);
  constexpr double shortFrameMs = 1000;
  const bool quick = use.ms && *use.ms * readout_->options().settings.substeps < shortFrameMs;
  if (!quick && wouldStall(change)) return;
  apply(change);

  std::string text = fmt::format("{} is running", kernel.name);
  if (use.savedAt) {
    const std::chrono::duration<double> delay =
        std::filesystem::file_time_type::clock::now() - *use.savedAt;
    text += fmt::format(", {:.2f} s after it was saved", delay.count());
  }
  turn_.notices.push_back({std::move(text)});
}

}  // namespace lockstep
