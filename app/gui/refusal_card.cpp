// Asks what to do with an input that cannot be stepped as it is.
#include <algorithm>
#include <cctype>

#include "app/gui/parts.hpp"
#include "app/gui/widgets.hpp"

namespace lockstep::gui {
namespace {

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
                           "Gas moves as stars do, as with --gas collisionless."};
  constexpr Variant forBox{"Run as isolated", "Nothing is around the bodies, as with --isolated."};
  std::string sentence = refusal.cause + '.';
  sentence[0] = static_cast<char>(std::toupper(sentence[0]));
  ImGui::PushID("refusal");
  card(IM_COL32(52, 45, 28, 255), [&] {
    strongLabel(refusal.option.empty()  ? "This can only be looked at"
                : refusal.value.empty() ? "What do its numbers mean?"
                                        : "Run it all the same?");
    wrappedLabel(sentence);
    if (refusal.option.empty()) return;
    if (refusal.value.empty()) return askForUnits(actions);
    if (buttonRow({refusal.option == "gas" ? &forGas : &forBox, 1}))
      actions.emplace_back(command::Change{refusal.option, refusal.value});
  });
  ImGui::PopID();
}

}  // namespace lockstep::gui
