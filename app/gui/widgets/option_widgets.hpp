// Controls that are made from the option table. Each posts what its flag would give.
#pragma once

#include "app/gui/panels/panel_context.hpp"
#include "app/gui/widgets/widgets.hpp"

namespace lockstep::gui {

void selector(const PanelContext& context, std::string_view name, float indent = wholeEm(6.3F));
// Takes the same text as the flag does, until Enter or Escape. A list beside it offers the usual.
void field(const PanelContext& context, std::string_view name, std::span<const Variant> usual = {});
// After all the fields. One may be left for another, or may go with its page.
void applyLeftField(const PanelContext& context);
void toggle(const PanelContext& context, std::string_view name,
            SwitchPlace place = SwitchPlace::atTheEdge);
// A right click takes it back to its default.
void optionSlider(const PanelContext& context, std::string_view name, const SliderScale& scale);

// The tree's theta as a slider, the force error that it gives, and the switch for its cells.
void treeControls(const PanelContext& context);

// The sentence on the variant that the option now stands for, or nothing.
std::string_view summaryInUse(const Status& status, std::string_view name);

}  // namespace lockstep::gui
