#pragma once

#include "app/gui/panels/panel_context.hpp"

namespace lockstep::gui {

// A sheet that finds commands and options as the user types. While it is open it has the keys.
class SearchBox {
 public:
  // Returns whether it has closed.
  bool draw(const PanelContext& context);

 private:
  std::array<char, 200> query_{};
  int chosen_ = 0;
  std::optional<std::string> completion_;  // to replace the query with
};

}  // namespace lockstep::gui
