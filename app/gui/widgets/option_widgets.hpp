// Controls generated from the option table. Each posts the same change as its command-line flag.
#pragma once

#include "app/gui/panels/panel_context.hpp"
#include "app/gui/widgets/widgets.hpp"

namespace lockstep::gui {

void selector(const PanelContext& context, std::string_view name, float indent = wholeEm(6.3F));
// A text field that accepts the same text as the flag. A dropdown beside it offers `usual` values.
void field(const PanelContext& context, std::string_view name, std::span<const Variant> usual = {});
// Applies the edit of a field that has lost the focus or is no longer shown. Call after all fields.
void commitUnfocusedField(const PanelContext& context);
void toggle(const PanelContext& context, std::string_view name,
            SwitchPlace place = SwitchPlace::atTheEdge);
// A right click resets the option to its default.
void optionSlider(const PanelContext& context, std::string_view name, const SliderScale& scale);

// A slider for the opening angle, the resulting force error, and a switch to show the tree's cells.
void treeControls(const PanelContext& context);
void cellControls(const PanelContext& context);

// The one-sentence description of the variant in use for this option, or empty.
std::string_view summaryInUse(const Status& status, std::string_view name);

}  // namespace lockstep::gui
