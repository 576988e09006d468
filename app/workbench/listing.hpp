// Lines of code to show, each with a mark for its background.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lockstep {

enum class LineMark { none, heading, added, removed, innerLoop, warning, error };

struct ListingLine {
  std::string text;
  int number = 0;  // in its file, or 0 for none
  LineMark mark = LineMark::none;
};

using Listing = std::vector<ListingLine>;

// The numbers start again under each heading of sources.hpp.
Listing listingOf(std::string_view text);

// The new lines, with those of the old that are gone. Indentation does not count as a change.
Listing changesBetween(const Listing& before, const Listing& after);

}  // namespace lockstep
