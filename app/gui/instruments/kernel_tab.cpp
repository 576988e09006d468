// The Kernel tab: what the force kernel does, the resources it uses, and its roofline plot.
#include <fmt/core.h>

#include <algorithm>

#include "app/gui/instruments/tabs.hpp"
#include "app/gui/widgets/option_widgets.hpp"

namespace lockstep::gui {
namespace {

std::string flopsText(double perSecond) {
  return perSecond < 0.9995e12 ? fmt::format("{:.3g} GFLOP/s", perSecond / 1e9)
                               : fmt::format("{:.3g} TFLOP/s", perSecond / 1e12);
}

void drawLaunch(const LaunchFacts& launch) {
  figure("registers",
         fmt::format("{}{}", launch.registers,
                     launch.localBytes > 0 ? fmt::format(" + {} B", launch.localBytes) : ""),
         "Registers per thread, plus any bytes spilled to local memory.");
  figure("shared memory", fmt::format("{} B", launch.sharedBytes), "Shared memory per block.");
  figure("occupancy", fmt::format("{:.0f}%", 100 * launch.occupancy),
         "The fraction of the GPU's threads that can be resident with these resources, as the CUDA "
         "runtime reports it. Higher occupancy hides latency, but is not always faster.");
  figure("blocks", fmt::format("{}, {} fit", launch.blocks, launch.residentBlocks),
         "Blocks launched, and blocks that the GPU can hold at once. Amber means too few to fill "
         "the GPU.",
         launch.blocks < launch.residentBlocks ? warningColor : textColor);
}

// Both axes are logarithmic, so the bandwidth limit is a straight line.
void drawRoofline(const KernelFacts& kernel, double peak, double bandwidth, double reached) {
  const double ridge = std::log10(peak / bandwidth);
  const double intensity = std::log10(kernel.intensity());
  const double top = std::log10(peak);
  const Range x{std::min(ridge - 1.5, intensity - 0.3), std::max(ridge + 2.2, intensity + 0.3)};
  const Range y{std::min(top - 1.8, reached > 0 ? std::log10(reached) - 0.5 : top), top + 0.4};
  const Plot plot("roofline", ImGui::GetContentRegionAvail(), x, y);
  explain(
      "The roofline bounds a kernel's speed. The slope is the memory bandwidth and the flat part "
      "is the peak multiply-add rate, both measured on this machine. A kernel whose data stays in "
      "cache can exceed the slope.");

  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (auto decade = static_cast<int>(std::ceil(x.low)); decade < x.high; ++decade) {
    list.AddLine(plot.at(decade, y.high), plot.at(decade, y.low), gridColor);
    plot.text(plot.at(decade, y.low), {0, 1}, fmt::format("{:g}", std::pow(10, decade)), dimColor);
  }
  const ImVec2 bottomRight = plot.at(x.high, y.low);
  plot.text({bottomRight.x, bottomRight.y - em(1)}, {1, 1}, "FLOP/B", dimColor);
  for (auto decade = static_cast<int>(std::ceil(y.low)); decade < y.high; ++decade) {
    plot.gridLine(decade, {});
    const ImVec2 end = plot.at(x.high, decade);
    if (decade < top && end.y < bottomRight.y - em(3))
      plot.text(end, {1, 0}, flopsText(std::pow(10, decade)), dimColor);
  }
  const double start = std::max(x.low, ridge - (top - y.low));
  const std::array roof{plot.at(start, top - (ridge - start)), plot.at(ridge, top),
                        plot.at(x.high, top)};
  list.AddPolyline(roof.data(), roof.size(), textColor, 0, em(0.11F));
  plot.text(plot.at(x.high, top), {1, 1.1F}, flopsText(peak), textColor);
  plot.text(plot.at(ridge - 0.45, top - 0.3), {1, 0.8F},
            fmt::format("{:.0f} GB/s", bandwidth / 1e9), textColor);
  if (reached <= 0) return;

  const ImVec2 point = plot.at(intensity, std::log10(reached));
  list.AddLine(point, plot.at(intensity, std::min(top, top - (ridge - intensity))), warningColor);
  list.AddCircleFilled(point, em(0.3F), warningColor);
  plot.text({point.x, point.y + em(0.4F)}, {0.5F, 0}, flopsText(reached), warningColor, true);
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

void drawKernelTab(const PanelContext& context) {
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

  column("card", em(14), [&] {
    label(status.plan.settings.kernel, accentColor);
    wrappedLabel(summaryInUse(status, "kernel"));
    if (kernel.launch) {
      selector(context, "block-size");
    } else {
      field(context, "threads");
    }
  });
  column("resources", em(14.5F), [&] {
    if (kernel.launch) drawLaunch(*kernel.launch);
    figure("intensity", fmt::format("{:.4g} FLOP/B", kernel.intensity()),
           "Arithmetic intensity: operations per byte loaded or stored beyond the kernel's nearest "
           "memory. Both are counted from its loops.");
    figure("reached", reached > 0 ? flopsText(reached) : "-",
           "Operations per second, over a whole step. An interaction counts as 20 operations, or "
           "13.5 if each pair is computed only once.");
    figure("of peak", reached > 0 && peak > 0 ? fmt::format("{:.1f}%", 100 * reached / peak) : "-",
           "The rate reached, as a fraction of the measured peak multiply-add rate in this "
           "precision.");
  });
  if (!status.rooflineLimits) return label("Measuring the roofline\u2026", dimColor);
  drawRoofline(kernel, peak, rooflineLimits.bytesPerSecond, reached);
}

}  // namespace lockstep::gui
