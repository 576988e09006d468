// The side panel's first page: what is computed, and how.
#include <fmt/core.h>

#include "app/gui/panels/parts.hpp"
#include "app/gui/widgets/option_widgets.hpp"

namespace lockstep::gui {
namespace {

class SimulationPage {
 public:
  explicit SimulationPage(const PanelContext& context)
      : context_(context), status_(context.status), actions_(context.actions) {}

  void draw() {
    if (status_.showsProblem()) return problem();
    const bool rigid = status_.workload.rigid;
    const bool gravitates = status_.plan.settings.kernel != notUsed;
    heading("Variants");
    selector(context_, "backend");
    if (gravitates) selector(context_, "kernel");
    if (rigid) selector(context_, "solver");
    if (status_.plan.settings.sync != notUsed) selector(context_, "sync");
    if (status_.plan.settings.reduce != notUsed) selector(context_, "reduce");
    selector(context_, "transfer");
    selector(context_, "precision");
    if (!rigid) selector(context_, "integrator");
    field(context_, onCpu() ? "threads" : "streams");

    const bool usesTree = status_.plan.settings.kernel == treeKernel;
    if (usesTree) {
      heading("Tree");
      explain(summaryInUse(status_, "kernel"));
      treeControls(context_);
    }

    heading("Physics");
    if (status_.options.bodies) field(context_, "bodies");
    field(context_, "dt");
    field(context_, "substeps");
    if (!rigid) encounters();
    if (gravitates) softening();
    if (gravitates || !rigid) units();
    if (rigid) contact();
    sideBySide();

    const bool ownForces = sumsOwnForces(status_.plan.settings.integrator);
    if (rigid || !usesTree) describe(rigid ? "solver" : ownForces ? "integrator" : "kernel");
    describe("sync");
  }

 private:
  [[nodiscard]] bool onCpu() const { return status_.plan.platform->name() == "cpu"; }

  void problem() {
    heading("Solver comparison");
    selector(context_, "backend");
    if (onCpu()) field(context_, "threads");
    for (const char* name : {"relaxation", "check-every"}) field(context_, name);
    selector(context_, "group-size");
    heading("About the comparison");
    wrappedLabel(
        "An FCLIB problem has contacts but no bodies to draw. Each solver starts from zero, in "
        "double precision. Changes apply to the next comparison.",
        dimColor);
  }

  void contact() {
    heading("Contact");
    for (const char* name : {"iterations", "tol", "relaxation"}) field(context_, name);
    if (status_.plan.settings.solver == "sor-relaxed") selector(context_, "group-size");
    bool& unfolded = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID("unfolded"));
    if (switchRow("show the stopping test", unfolded)) unfolded = !unfolded;
    explain(
        "Show how often convergence is tested, and the classic test on the change in the forces.");
    if (unfolded) {
      for (const char* name : {"check-every", "abs-tol", "rel-tol"}) field(context_, name);
    }
    std::vector<Variant> buttons{
        {"Throw a ball",
         "Throw a ball from the camera towards the middle of the picture. X aims at the pointer."}};
    if (status_.traits.cuedMotion)
      buttons.push_back(
          {"Turn over", "Start the scene's cued motions, such as turning the hourglass over (T)."});
    if (const std::optional<std::size_t> clicked = buttonRow(buttons))
      actions_.push_back(*clicked == 0 ? Action(ViewAction::throwBall) : command::TurnOver{});
  }

  void sideBySide() {
    heading("Side by side");
    const std::vector<std::string> rivals = status_.usualRivals();
    std::vector<Variant> usual{{notUsed, "One run, in the whole picture."}};
    for (const std::string& rival : rivals)
      usual.push_back(
          {rival, "Run that from the present state, in the right half of the picture."});
    field(context_, "versus", usual);
  }

  void encounters() {
    const Integrator integrator = status_.plan.settings.integrator;
    if (integrator == Integrator::hermite || integrator == Integrator::block)
      field(context_, "eta");
    if (integrator == Integrator::hermite || status_.plan.settings.escapeRadius > 0)
      field(context_, "escape-radius");
    if (integrator != Integrator::adaptive && integrator != Integrator::wisdomHolman) return;
    selector(context_, "collisions");
    if (status_.options.units.physical()) toggle(context_, "relativity");
  }

  void softening() {
    const Settings& settings = status_.options.settings;
    field(context_, "softening");
    selector(context_, "softening-law");
    if (!settings.typeSoftening.empty()) field(context_, "type-softening");
    if (status_.traits.ownSoftening) toggle(context_, "own-softening");
  }

  void units() {
    const UnitSystem& units = status_.options.units;
    const UnitLabels labels = labelsOf(units);
    const std::string chosen = nameOf(units);
    const std::string spelledOut =
        fmt::format("{}, {}, {}", labels.length, labels.mass, labels.velocity);
    const std::string effect =
        status_.options.scale.physical()
            ? "Choosing units converts the numbers, and leaves the physics unchanged."
            : "Choosing units gives the numbers a physical meaning, and so sets G.";
    const std::string id = beginRow("units", effect);
    if (beginDropdown(id, contains(namedUnitSystems(), chosen) ? chosen : spelledOut)) {
      for (const Variant& system : namedUnitSystems()) {
        const std::string name(system.name);
        if (ImGui::Selectable(name.c_str(), name == chosen))
          actions_.emplace_back(command::Change{"units", name});
        explain(system.summary);
      }
      ImGui::EndCombo();
    } else if (units.physical()) {
      explain(fmt::format("{}, and for time {}.", spelledOut, labels.time));
    } else {
      explain("N-body units have no physical scale. " + effect);
    }
    field(context_, "G");
  }

  void describe(std::string_view name) const {
    const std::string_view summary = summaryInUse(status_, name);
    if (summary.empty()) return;
    heading(fmt::format("About {}", status_.inUse(optionNamed(name))));
    wrappedLabel(summary, dimColor);
  }

  const PanelContext& context_;
  const Status& status_;
  Actions& actions_;
};

}  // namespace

void drawSimulationPage(const PanelContext& context) { SimulationPage(context).draw(); }

}  // namespace lockstep::gui
