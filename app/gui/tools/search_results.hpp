// What the window's search finds: commands, options and their values, scenes and lessons.
#pragma once

#include "app/gui/actions.hpp"
#include "app/session/status.hpp"

namespace lockstep::gui {

struct SearchResult {
  std::string title;
  std::string detail;
  std::string hint;  // its key, or its present value
  // Without one it is an option that needs a value, and choosing it puts its name in the query.
  std::optional<Action> action;
};

// Those that have every word of the query, the best first. `shown` has the view's options.
std::vector<SearchResult> search(std::string_view query, const Status& status,
                                 const Options& shown);

}  // namespace lockstep::gui
