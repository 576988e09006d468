// The Kernel tab: what the force kernel does, the resources it uses, and its roofline or its
// counters.
#include <fmt/core.h>

#include <algorithm>

#include "app/gui/instruments/roofline.hpp"
#include "app/gui/instruments/tabs.hpp"
#include "app/gui/widgets/option_widgets.hpp"

namespace lockstep::gui {
namespace {

void drawLaunch(const LaunchFacts& launch) {
  figure("registers",
         fmt::format("{}{}", launch.registers,
                     launch.localBytes > 0 ? fmt::format(" + {} B", launch.localBytes) : ""),
         "Registers per thread, plus any bytes spilled to local memory.");
  figure("shared memory", fmt::format("{} B", launch.sharedBytes), "Shared memory per block.");
  figure("occupancy", fmt::format("up to {:.0f}%", 100 * launch.occupancy),
         "The fraction of the GPU's threads that can be resident with these resources, as the CUDA "
         "runtime computes it. The counters measure what is achieved. Higher occupancy hides "
         "latency, but is not always faster.");
  figure("blocks", fmt::format("{}, {} fit", launch.blocks, launch.residentBlocks),
         "Blocks launched, and blocks that the GPU can hold at once. Amber means too few to fill "
         "the GPU.",
         launch.blocks < launch.residentBlocks ? warningColor : textColor);
}

void drawTreeCard(const PanelContext& context, double stepMs) {
  const Status& status = context.status;
  column("card", em(20), [&] {
    label(treeKernel, accentColor);
    wrappedLabel(summaryInUse(status, "kernel"));
    wrappedLabel(
        "Its work depends on where the bodies are, so it has no fixed operation count to plot on a "
        "roofline.",
        dimColor);
  });
  column("accuracy", em(17), [&] { treeControls(context); });
  column("speed", em(14.5F), [&] {
    figure("step", stepMs > 0 ? durationLabel(stepMs) : "-",
           "The time of one step, including the sort and the tree build.");
    figure(
        "bodies",
        stepMs > 0 ? fmt::format("{:.3g} million/s", status.workload.bodies / stepMs / 1e3) : "-",
        "The number of bodies, divided by the time of one step.");
  });
}

}  // namespace

void KernelTab::drawControls() {
  if (choiceButton("roofline", !counters_)) counters_ = false;
  explain("Its resources, and its speed against the hardware's limits.");
  ImGui::SameLine(0, em(0.2F));
  if (choiceButton("counters", counters_)) counters_ = true;
  explain("What the GPU's hardware counters say of it.");
}

void KernelTab::draw(const PanelContext& context) const {
  if (counters_) return drawCounters(context);
  const Status& status = context.status;
  const double stepMs = context.history.medianMsPerStep(currentFrames(context));
  if (status.plan.settings.kernel == treeKernel) return drawTreeCard(context, stepMs);
  if (!status.kernel)
    return label("No bodies attract each other here, so there is no force kernel.", dimColor);
  const KernelFacts& kernel = *status.kernel;
  if (!status.rooflineLimits && !context.view.workerIsBusy)
    context.actions.emplace_back(command::MeasureRoofline{});
  const RooflineLimits rooflineLimits = status.rooflineLimits.value_or(RooflineLimits{});
  const double peak = rooflineLimits.flopsPerSecond(status.plan.settings.precision);
  const double reached = stepMs > 0 ? 1e3 * kernel.flops / stepMs : 0;

  controlColumn(context, "card", em(14), [&] {
    wrappedLabel(status.plan.settings.kernel, accentColor);
    wrappedLabel(summaryInUse(status, "kernel"));
    if (kernel.launch) {
      selector(context, "block-size");
    } else {
      field(context, "threads");
    }
  });
  column("resources", em(14.5F), [&] {
    if (context.view.forSlide) wrappedLabel(status.plan.settings.kernel, warningColor);
    if (kernel.launch) drawLaunch(*kernel.launch);
    figure("intensity",
           fmt::format("{:.4g} FLOP/B{}", kernel.intensity(),
                       status.plan.settings.userKernel ? " ?" : ""),
           "Arithmetic intensity: operations per byte loaded or stored beyond the kernel's nearest "
           "memory. Both are computed from its loops, not measured. For a kernel of your own they "
           "are assumed: those of tiled if it uses shared memory, and otherwise those of a plain "
           "loop.");
    figure("reached", reached > 0 ? flopsText(reached) : "-",
           "Operations per second, over a whole step. An interaction counts as 20 operations, or "
           "13.5 if each pair is computed only once.");
    figure("of peak", reached > 0 && peak > 0 ? fmt::format("{:.1f}%", 100 * reached / peak) : "-",
           "The rate reached, as a fraction of the measured peak multiply-add rate in this "
           "precision.");
  });
  if (!status.rooflineLimits) return label("Measuring the roofline\u2026", dimColor);
  drawRoofline(rooflinePoints(context), peak, rooflineLimits.bytesPerSecond);
}

}  // namespace lockstep::gui
