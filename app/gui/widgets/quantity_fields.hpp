// Text fields for values that are no options. Each returns what was typed, on Enter or when it
// loses the focus.
#pragma once

#include <optional>
#include <string>

#include "sim/device/vector.hpp"

namespace lockstep::gui {

std::optional<std::string> textField(std::string_view name, const std::string& shown,
                                     std::string_view help);

// These two return a value of TOML. A number may have been given a unit.
std::optional<std::string> numberField(std::string_view name, double value, std::string_view help);
// A field for each component. The two that were not typed in keep every digit.
std::optional<std::string> vectorField(std::string_view name, Vec3d value, std::string_view help);

}  // namespace lockstep::gui
