// The panel on the left. Its selectors and fields are made from the option table.
#include <fmt/core.h>

#include <array>
#include <charconv>
#include <filesystem>

#include "app/gui/panels.hpp"
#include "app/gui/theme.hpp"

namespace lockstep::gui {
namespace {

// A real number has up to 17 digits, of which a field shows the first few.
std::string shortened(const std::string& value) {
  double number = 0;
  std::from_chars(value.data(), value.data() + value.size(), number);
  return value.find('.') == std::string::npos ? value : fmt::format("{:.7g}", number);
}

class Controls {
 public:
  Controls(const Status& status, const ViewStatus& view, Actions& actions)
      : status_(status), view_(view), actions_(actions) {}

  void draw() {
    const bool rigid = status_.workload.rigid;
    const bool gravitates = status_.plan.settings.kernel != notUsed;
    scenePicker();
    buttons();

    heading("Variants");
    selector("backend");
    if (gravitates) selector("kernel");
    if (rigid) selector("solver");
    selector("sync");
    selector("transfer");
    selector("precision");
    if (!rigid) selector("integrator");
    field(status_.plan.platform->name() == "cpu" ? "threads" : "streams");

    heading("Physics");
    if (status_.options.bodies) field("bodies");
    field("dt");
    field("substeps");
    if (gravitates) field("softening");
    if (rigid) {
      for (const char* name : {"iterations", "tol", "relaxation"}) field(name);
    }

    describe(rigid ? "solver" : "kernel");
    describe("sync");
  }

 private:
  static std::string beginRow(std::string_view name, std::string_view help) {
    ImGui::AlignTextToFramePadding();
    label(name, dimColor);
    explain(help);
    ImGui::SameLine(em(6));
    ImGui::SetNextItemWidth(-FLT_MIN);
    return fmt::format("##{}", name);
  }

  void scenePicker() {
    const std::string id =
        beginRow("scene", "A built-in scene. To open a file, drop it on the window.");
    if (!ImGui::BeginCombo(id.c_str(), std::filesystem::path(status_.input).filename().c_str()))
      return;
    for (const SceneRow& scene : builtInScenes()) {
      const std::string name(scene.variant.name);
      if (ImGui::Selectable(name.c_str(), name == status_.input))
        actions_.emplace_back(command::Open{name});
      explain(scene.variant.summary);
    }
    ImGui::EndCombo();
  }

  void buttons() {
    const float width =
        (ImGui::GetContentRegionAvail().x - 2 * ImGui::GetStyle().ItemSpacing.x) / 3;
    int placed = 0;
    const auto button = [&](const char* text, std::string_view help, const Action& action) {
      if (placed++ % 3 != 0) ImGui::SameLine();
      if (ImGui::Button(text, {width, 0})) actions_.push_back(action);
      explain(help);
    };
    button(status_.paused ? "Run###pause" : "Pause###pause", "Pause or go on (Space).",
           command::TogglePause{});
    button("Step", "Take one step (.).", command::StepOnce{});
    button("Restart", "Start the scene again, with these settings (R).", command::Restart{});
    button("Screenshot", "Save the window as a PNG in the working folder (F12).",
           ViewAction::screenshot);
    button(view_.recordedFrames ? "Stop###record" : "Record###record",
           "Record an MP4 in the working folder (F10).", ViewAction::toggleRecording);
    button("Help", "List the keys (F1).", ViewAction::toggleHelp);
  }

  void selector(std::string_view name) {
    const Option& option = optionNamed(name);
    const std::string chosen = option.get(status_.options);
    const std::string inUse =
        name == "transfer" ? std::string(view_.transfer) : status_.inUse(option);
    const std::string shown = chosen == automatic ? fmt::format("{} (auto)", inUse) : chosen;
    if (!ImGui::BeginCombo(beginRow(name, option.help).c_str(), shown.c_str(),
                           ImGuiComboFlags_HeightLarge))
      return;
    for (const Choice& choice : status_.choices.at(name)) {
      const std::string value(choice.variant.name);
      const std::string_view obstacle =
          choice.obstacle.empty() && value == "interop" ? view_.interopObstacle : choice.obstacle;
      if (ImGui::Selectable(value.c_str(), value == chosen,
                            obstacle.empty() ? 0 : ImGuiSelectableFlags_Disabled)) {
        actions_.emplace_back(command::Change{std::string(name), value});
      }
      explain(choice.variant.summary, obstacle);
    }
    ImGui::EndCombo();
  }

  // Takes the same text as the flag does, when Enter is pressed.
  void field(std::string_view name) {
    const Option& option = optionNamed(name);
    std::array<char, 40> text{};
    shortened(option.get(status_.options)).copy(text.data(), text.size() - 1);
    if (ImGui::InputText(
            beginRow(name, option.help).c_str(), text.data(), text.size(),
            ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll)) {
      actions_.emplace_back(command::Change{std::string(name), text.data()});
    }
    explain(fmt::format("{}. Enter {}.", option.help,
                        option.effect == Effect::live ? "applies it" : "restarts the scene"));
  }

  void describe(std::string_view name) const {
    const std::string inUse = status_.inUse(optionNamed(name));
    for (const Choice& choice : status_.choices.at(name)) {
      if (choice.variant.name != inUse) continue;
      heading(inUse);
      wrappedLabel(choice.variant.summary, dimColor);
    }
  }

  const Status& status_;
  const ViewStatus& view_;
  Actions& actions_;
};

}  // namespace

void drawControls(ImVec2 position, ImVec2 size, const Status& status, const ViewStatus& view,
                  Actions& actions) {
  beginFixedPanel("controls", position, size);
  Controls(status, view, actions).draw();
  ImGui::End();
}

}  // namespace lockstep::gui
