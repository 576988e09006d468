// The force kernel's card: what it changes, what it takes of the chip, and how near the roof it is.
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
         "Of a thread, and any bytes that spilled to local memory.");
  figure("shared memory", fmt::format("{} B", launch.sharedBytes), "Of a block.");
  figure("occupancy", fmt::format("{:.0f}%", 100 * launch.occupancy),
         "The share of the GPU's threads that these resources allow at once, as the CUDA runtime "
         "reports it. More hides latency, and is not always faster.");
  figure("blocks", fmt::format("{}, {} fit", launch.blocks, launch.residentBlocks),
         "Those launched, and those that the GPU holds at once. Amber means too few to fill it.",
         launch.blocks < launch.residentBlocks ? warningColor : textColor);
}

// Both axes are logarithmic, so the bandwidth's roof is a straight slope.
void drawRoofline(const KernelFacts& kernel, double peak, double bandwidth, double reached) {
  const double ridge = std::log10(peak / bandwidth);
  const double intensity = std::log10(kernel.intensity());
  const double top = std::log10(peak);
  const Range x{std::min(ridge - 1.5, intensity - 0.3), std::max(ridge + 2.2, intensity + 0.3)};
  const Range y{std::min(top - 1.8, reached > 0 ? std::log10(reached) - 0.5 : top), top + 0.4};
  const Plot plot("roofline", ImGui::GetContentRegionAvail(), x, y);
  explain(
      "No kernel can be above the roof. Its slope is the memory's bandwidth and its flat part the "
      "rate of multiply-adds, both measured here just now. Data that stays in cache can pass the "
      "slope.");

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
        "Its work depends on where the bodies are, so it has no fixed count of operations to put "
        "on a roofline.",
        dimColor);
  });
  column("accuracy", em(17), [&] { treeControls(context); });
  column("speed", em(14.5F), [&] {
    figure("step", stepMs > 0 ? durationLabel(stepMs) : "-", "With the sort and the build.");
    figure(
        "bodies",
        stepMs > 0 ? fmt::format("{:.3g} million/s", status.workload.bodies / stepMs / 1e3) : "-",
        "The body count, over the time of a whole step.");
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
           "Operations for each byte that the kernel loads or stores beyond its nearest memory, "
           "both counted from its loops.");
    figure("reached", reached > 0 ? flopsText(reached) : "-",
           "Over the time of a whole step. An interaction counts 20 operations, or 13.5 where a "
           "pair is computed once.");
    figure("of peak", reached > 0 && peak > 0 ? fmt::format("{:.1f}%", 100 * reached / peak) : "-",
           "Of the measured rate of multiply-adds in this precision.");
  });
  if (!status.rooflineLimits) return label("Measuring the ceilings\u2026", dimColor);
  drawRoofline(kernel, peak, rooflineLimits.bytesPerSecond, reached);
}

}  // namespace lockstep::gui
