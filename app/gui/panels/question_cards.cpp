// Cards that ask the user what to do when an input cannot be simulated as it is, or when a change
// of variant would be very slow.
#include <algorithm>
#include <array>

#include "app/gui/panels/parts.hpp"
#include "app/gui/widgets/widgets.hpp"

namespace lockstep::gui {
namespace {

constexpr ImU32 questionColor = IM_COL32(52, 45, 28, 255);

void askForUnits(Actions& actions) {
  constexpr std::size_t inARow = 2;
  for (std::span<const Variant> rest = namedUnitSystems(); !rest.empty();) {
    const std::span<const Variant> row = rest.first(std::min(inARow, rest.size()));
    if (const std::optional<std::size_t> clicked = buttonRow(row))
      actions.emplace_back(command::Change{"units", std::string(row[*clicked].name)});
    rest = rest.subspan(row.size());
  }
}

}  // namespace

void drawRefusal(const StepRefusal& refusal, Actions& actions) {
  constexpr Variant forGas{"Run without pressure",
                           "Treat gas as collisionless particles, as with --gas collisionless."};
  constexpr Variant forBox{
      "Run as isolated",
      "Treat the bodies as an isolated system in empty space, as with --isolated."};
  ImGui::PushID("refusal");
  card(questionColor, [&] {
    strongLabel(refusal.option.empty()  ? "This can only be looked at"
                : refusal.value.empty() ? "What do its numbers mean?"
                                        : "Run it all the same?");
    wrappedLabel(capitalized(refusal.cause) + '.');
    if (refusal.option.empty()) return;
    if (refusal.value.empty()) return askForUnits(actions);
    if (buttonRow({refusal.option == "gas" ? &forGas : &forBox, 1}))
      actions.emplace_back(command::Change{refusal.option, refusal.value});
  });
  ImGui::PopID();
}

void drawProposal(const Proposal& proposal, Actions& actions) {
  constexpr std::array<Variant, 2> answers{{
      {"Switch", "Switch anyway (Enter). On the CPU, Esc can then cancel a step."},
      {"Stay",
       "Keep the current setting (Esc). Pressing the same key again skips to the next value."},
  }};
  card(questionColor, [&] {
    strongLabel("That would be slow");
    wrappedLabel(capitalized(proposal.cost) + '.');
    if (const std::optional<std::size_t> clicked = buttonRow(answers))
      actions.emplace_back(command::Answer{*clicked == 0});
  });
}

}  // namespace lockstep::gui
