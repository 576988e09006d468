// The Kernel tab's view of the GPU's counters.
#include <fmt/core.h>

#include "app/gui/instruments/tabs.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "sim/core/memory.hpp"

namespace lockstep::gui {
namespace {

void drawCounterFigures(std::span<const CounterFigure> figures, const gpu::Counters& counters) {
  for (const CounterFigure& each : figures) {
    const double value = counters.*each.value;
    figure(each.name,
           each.unit == CounterFigure::share   ? fmt::format("{:.1f}%", 100 * value)
           : each.unit == CounterFigure::bytes ? formatBytes(value)
                                               : fmt::format("{:.3g}", value),
           each.meaning);
  }
}

void drawStalls(const gpu::Counters& counters) {
  label("Why warps stall", dimColor);
  for (const gpu::Stall& stall : std::span(counters.stalls).first(5)) {
    const glm::vec2 at = toGlm(ImGui::GetCursorScreenPos());
    const float width = ImGui::GetContentRegionAvail().x;
    ImGui::GetWindowDrawList()->AddRectFilled(
        toImGui(at), {at.x + width * static_cast<float>(stall.share), at.y + em(1.1F)},
        chosenColor);
    std::string name(stall.name);
    std::ranges::replace(name, '_', ' ');
    drawText({at.x + em(0.2F), at.y}, fmt::format("{:.0f}%  {}", 100 * stall.share, name),
             textColor);
    ImGui::Dummy({width, em(1.1F)});
    explain(fmt::format("Warps wait for {}.", stall.waitsFor));
  }
}

}  // namespace

void drawCounters(const PanelContext& context) {
  const Status& status = context.status;
  const std::optional<KernelProfile>& profile = status.profile;
  column("verdict", em(18), [&] {
    if (!context.view.forSlide) {
      const bool onGpu = status.plan.platform->name() == "cuda";
      ImGui::BeginDisabled(!onGpu);
      if (ImGui::Button("Read the counters", {-FLT_MIN, 0}))
        context.actions.emplace_back(command::ReadCounters{});
      ImGui::EndDisabled();
      explain("Profile one force computation of the running kernel, on a copy of the bodies.",
              onGpu ? "" : "these are a GPU's counters; `lockstep bench scaling` reads the CPU's");
    }
    if (!profile) return;
    const int blockSize =
        profile->facts.value_or(KernelFacts{}).launch.value_or(LaunchFacts{}).blockSize;
    wrappedLabel(fmt::format("{}, {} bodies{}", profile->kernel, countLabel(profile->bodies),
                             blockSize > 0 ? fmt::format(", blocks of {}", blockSize) : ""),
                 accentColor);
    wrappedLabel(profile->limit());
  });
  if (!profile)
    return wrappedLabel(
        "The GPU counts what a kernel really does: its issue rate, its traffic and its stalls.",
        dimColor);
  if (!profile->counters)
    return wrappedLabel(capitalized(profile->unavailableReason) + '.', warningColor);
  const std::span<const CounterFigure> figures = counterFigures;
  constexpr std::size_t ofExecution = 6;
  column("execution", em(11.5F),
         [&] { drawCounterFigures(figures.first(ofExecution), *profile->counters); });
  column("memory", em(11.5F),
         [&] { drawCounterFigures(figures.subspan(ofExecution), *profile->counters); });
  column("stalls", 0, [&] { drawStalls(*profile->counters); });
}

}  // namespace lockstep::gui
