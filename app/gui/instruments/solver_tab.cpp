// The Solver tab: the last step's residual against iterations, and the solver comparison, which
// plots every solver's residual against time.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "app/gui/instruments/tabs.hpp"
#include "app/gui/widgets/option_widgets.hpp"
#include "render/renderer.hpp"

namespace lockstep::gui {
namespace {

constexpr std::array<ImU32, 8> solverColors{
    IM_COL32(238, 130, 190, 255), IM_COL32(96, 170, 255, 255),  IM_COL32(110, 214, 224, 255),
    IM_COL32(240, 150, 70, 255),  IM_COL32(232, 210, 100, 255), IM_COL32(104, 208, 144, 255),
    IM_COL32(176, 140, 255, 255), IM_COL32(228, 228, 232, 255)};

// Residuals are plotted as log10. The clamp keeps an exact zero finite, and NaN goes off the top.
double exponentOf(double value) {
  return std::isnan(value) ? 20 : std::clamp(std::log10(value), -17.0, 20.0);
}

void widen(Range& range, double exponent) {
  range = {std::min(range.low, std::floor(exponent - 0.05)),
           std::max(range.high, std::ceil(exponent + 0.05))};
}

void drawDecades(const Plot& plot, Range range, double tolerance) {
  const int stride = 1 + static_cast<int>(range.length()) / 5;
  for (auto decade = static_cast<int>(range.high); decade > range.low; decade -= stride)
    plot.gridLine(decade, fmt::format("1e{}", decade));
  if (tolerance > 0) plot.level(exponentOf(tolerance), "tol", warningColor);
}

void drawStateLegend() {
  constexpr std::array names{"open", "sticking", "sliding"};
  for (std::size_t i = 0; i < names.size(); ++i) {
    const glm::vec3 color = render::contactStateColors.at(i);
    if (i > 0) ImGui::SameLine();
    label(names.at(i), ImColor(color.r, color.g, color.b));
  }
}

void drawStepResiduals(const Status& status) {
  const std::span<const ResidualSample> history = status.contact.residuals();
  const SolverLimits& limits = status.plan.settings.limits;
  const double tolerance = limits.classic() ? 0 : limits.tolerance;
  Range range{HUGE_VAL, -HUGE_VAL};
  widen(range, tolerance > 0 ? exponentOf(tolerance) : 0);
  std::vector<Point> points;
  for (const ResidualSample& sample : history) {
    points.push_back({1.0 * sample.iteration, exponentOf(sample.residual)});
    widen(range, points.back().y);
  }
  const int last = std::max(status.contact.solver.iterations, limits.checkEvery);
  const Plot plot("residuals", ImGui::GetContentRegionAvail(), {-0.02 * last, 1.02 * last}, range);
  explain(
      "The residual at each convergence check in the frame's last step. Iteration 0 is the warm "
      "start.");
  drawDecades(plot, range, tolerance);
  plot.curve(points, status.contact.solver.converged ? goodColor : warningColor);
  plot.text(plot.at(2 * last, range.high), {1, 0}, fmt::format("iterations 0 to {}", last),
            dimColor, true);
}

void drawStandings(const SolverComparisonReport& report) {
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, em(0.15F)});
  label(cutToWidth(report.subject, ImGui::GetContentRegionAvail().x), dimColor);
  explain(report.subject);
  label(fmt::format("{} contacts", report.contacts), dimColor);
  for (std::size_t i = 0; i < report.rows.size(); ++i) {
    const auto& [solver, reason, outcome, history] = report.rows[i];
    ImGui::BeginGroup();
    label(solver, solverColors.at(i % solverColors.size()));
    ImGui::SameLine(em(5.4F));
    if (history.empty()) {
      label(!reason.empty() ? "cannot run" : report.running ? "\u2026" : "stopped", dimColor);
    } else if (outcome.converged) {
      label(durationLabel(history.back().ms));
    } else {
      label(outcome.diverged ? "diverged" : fmt::format("only {:.0e}", outcome.residual),
            outcome.diverged ? errorColor : warningColor);
    }
    ImGui::EndGroup();
    explain(history.empty()
                ? std::string(solver)
                : fmt::format("Residual {:.2e} after {} iterations and {}.", outcome.residual,
                              outcome.iterations, durationLabel(history.back().ms)),
            reason);
  }
  ImGui::PopStyleVar();
}

void drawResidualCurves(const SolverComparisonReport& report) {
  Range time{HUGE_VAL, -HUGE_VAL};
  Range residual{std::floor(exponentOf(report.tolerance)) - 1, 0};
  widen(time, 0);
  std::vector<std::vector<Point>> curves;
  for (const SolverComparisonReport::Row& row : report.rows) {
    std::vector<Point>& points = curves.emplace_back();
    for (const ResidualSample& sample : row.history) {
      points.push_back({std::log10(std::max(sample.ms, 1e-3F)), exponentOf(sample.residual)});
      widen(time, points.back().x);
      widen(residual, std::clamp(points.back().y, residual.low + 0.5, 1.5));
    }
  }
  const Plot plot("solvers", ImGui::GetContentRegionAvail(), time, residual);
  explain("Each solver's residual against time, including its set-up. Both axes are logarithmic.");
  float free = plot.at(time.low, 0).x + em(2.4F);  // right of the y axis's labels
  for (auto decade = static_cast<int>(time.low) + 1; decade < time.high; ++decade) {
    plot.marker(decade, {}, gridColor);
    const ImVec2 at = plot.at(decade, residual.low);
    const std::string text = fmt::format("{:g} ms", std::pow(10, decade));
    if (at.x < free || at.x + widthOf(text) > plot.at(time.high, 0).x) continue;
    plot.text(at, {0, 1}, text, dimColor);
    free = at.x + widthOf(text) + em(0.5F);
  }
  drawDecades(plot, residual, report.tolerance);
  for (std::size_t i = 0; i < curves.size(); ++i)
    plot.curve(curves[i], solverColors.at(i % solverColors.size()));
}

const char* compareButtonText(const Status& status) {
  return status.solvers.running ? "Stop###compare" : "Compare solvers###compare";
}

}  // namespace

void drawProblem(Box box, const PanelContext& context) {
  const Status& status = context.status;
  fixedPanel("problem", box, {em(1.2F), em(0.9F)}, [&] {
    column("standings", em(11.5F), [&] {
      if (ImGui::Button(compareButtonText(status), {-FLT_MIN, 0}))
        context.actions.emplace_back(ToggleSolverComparison{});
      explain("Run every solver on the file's problem again, with the side panel's settings (S).");
      drawStandings(status.solvers);
      if (ImGui::Button("Go to the scene", {-FLT_MIN, 0}))
        context.actions.emplace_back(command::TogglePause{});
      explain(fmt::format("Resume {} from where it was paused (Space).",
                          std::filesystem::path(status.input).filename().string()));
    });
    drawResidualCurves(status.solvers);
  });
}

void SolverTab::drawButtons(const PanelContext& context) {
  const Status& status = context.status;
  const std::string_view reason = status.workload.rigid ? "" : "this scene has no contact";
  const auto button = [&](const char* text, std::string_view help, const Action& action) {
    ImGui::BeginDisabled(!reason.empty() && !status.solvers.running);
    if (ImGui::Button(text, {-FLT_MIN, 0})) context.actions.push_back(action);
    ImGui::EndDisabled();
    explain(help, reason);
  };
  button(compareButtonText(status),
         "Run every solver on this frame's contact problem (S). To compare them on an FCLIB file, "
         "drop it on the window.",
         ToggleSolverComparison{});
  if (switchRow("from the warm start", warm_)) warm_ = !warm_;
  explain(
      "On: start from the previous step's forces, as a normal step does. Off: start from zero.");
  button("Export", "Save the contacts, the wall loads and the FCLIB problem (E).",
         command::ExportContacts{});
  if (!status.workload.rigid) return;
  selector(context, "show", em(3));
  if (status.options.overlay == Overlay::contacts) drawStateLegend();
}

void SolverTab::draw(const PanelContext& context) {
  const Status& status = context.status;
  controlColumn(context, "buttons", em(11), [&] { drawButtons(context); });
  const float room = ImGui::GetContentRegionAvail().x;
  const bool compared = !status.solvers.rows.empty();
  if (status.workload.rigid && !(compared && status.contact.residuals().empty()))
    column("step", compared ? 0.3F * room : room, [&] { drawStepResiduals(status); });
  if (compared) {
    column("standings", em(10.2F), [&] { drawStandings(status.solvers); });
    drawResidualCurves(status.solvers);
  } else if (!status.workload.rigid) {
    wrappedLabel("Open a scene with contact, or drop an FCLIB file on the window.", dimColor);
  }
}

}  // namespace lockstep::gui
