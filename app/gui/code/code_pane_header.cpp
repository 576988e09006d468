// The controls above the code.
#include "app/gui/code/code_pane.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "engine/kernels/starters.hpp"

namespace lockstep::gui {
namespace {

void listStarters(const PanelContext& context) {
  const bool onGpu = context.status.plan.platform->name() == "cuda";
  for (int id = 0; const Variant& starter : starterKernels) {
    if (id == workingStarters) ImGui::Separator();
    if (listItem(id++, starter.name, false))
      context.actions.emplace_back(
          NewKernel{starter.name, onGpu ? KernelLanguage::cuda : KernelLanguage::cpp});
    explain(starter.summary);
  }
  ImGui::EndCombo();
}

}  // namespace

void CodePane::listSubjects(const Status& status) {
  int id = 0;
  const auto item = [&](CodeSubject subject, bool available) {
    const bool runs = std::ranges::count(running_, subject) > 0;
    ImGui::PushStyleVar(ImGuiStyleVar_Alpha, available ? 1 : ImGui::GetStyle().DisabledAlpha);
    if (listItem(id++, subject.title() + (runs ? ", running" : ""), subject == subject_))
      show(subject);
    ImGui::PopStyleVar();
    if (!available) explain("It cannot run here, but its code can be read.");
  };
  for (KernelDocument& document : workbench_.documents()) item({.document = &document}, true);
  for (const UserKernel* version : status.userKernels) item({.version = version}, true);
  std::optional<Axis> last;
  for (const VariantSource& source : variantSources()) {
    if (std::exchange(last, source.axis) != source.axis && id > 0) ImGui::Separator();
    item({&source}, source.backend == "cpu" || status.gpuUsable);
  }
  ImGui::EndCombo();
}

void CodePane::drawHeader(const PanelContext& context) {
  const float gap = wholeEm(0.3F);
  const float newWidth = wholeEm(8.2F);
  ImGui::SetNextItemWidth(-(newWidth + ImGui::GetFrameHeight() + 2 * gap));
  if (beginDropdown("##subject", subject_.title(), strongFont())) {
    listSubjects(context.status);
  } else {
    explain("The code to show. It follows the variant that was last switched.");
  }
  ImGui::SameLine(0, gap);
  ImGui::SetNextItemWidth(newWidth);
  if (beginDropdown("##new", "New kernel")) {
    listStarters(context);
  } else {
    explain("Copy a short kernel to a new file in the working folder, and run it.");
  }
  ImGui::SameLine(0, gap);
  if (iconButton(Icon::close, "Hide the code.", "F6"))
    context.actions.emplace_back(PanelAction::toggleCode);

  const bool onGpu = subject_.onGpu();
  const std::array<Variant, 4> modes{{
      {"Source", "The code as it was compiled."},
      {"Changes", "What differs from the kernel that ran before."},
      onGpu ? Variant{"PTX", "NVIDIA's portable assembly, which the compiler makes first."}
            : Variant{"Assembly", "The processor's instructions."},
      {"SASS", "The instructions that this GPU runs."},
  }};
  const std::size_t offered = !subject_.isKernel() ? 1 : onGpu ? 4 : subject_.builtIn ? 2 : 3;
  if (static_cast<std::size_t>(mode_) >= offered) mode_ = Mode::source;
  if (const auto clicked =
          segments(std::span(modes).first(offered), static_cast<std::size_t>(mode_))) {
    mode_ = Mode(*clicked);
    view_.scrollTo(0);
  }
}

}  // namespace lockstep::gui
