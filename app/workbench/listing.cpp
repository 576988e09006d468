#include "app/workbench/listing.hpp"

#include <algorithm>
#include <cstdint>

#include "app/workbench/sources.hpp"

namespace lockstep {
namespace {

std::vector<std::size_t> hashesOf(const Listing& listing) {
  std::vector<std::size_t> hashes;
  hashes.reserve(listing.size());
  for (const ListingLine& line : listing) {
    const std::size_t indent = std::min(line.text.find_first_not_of(" \t"), line.text.size());
    hashes.push_back(std::hash<std::string_view>()(std::string_view(line.text).substr(indent)));
  }
  return hashes;
}

}  // namespace

Listing listingOf(std::string_view text) {
  Listing listing;
  for (int number = 0;;) {
    const std::string_view line = text.substr(0, text.find('\n'));
    const bool heading = line.starts_with(fileHeading);
    number = heading ? 0 : number + 1;
    listing.push_back({std::string(line), number, heading ? LineMark::heading : LineMark::none});
    if (line.size() == text.size()) return listing;
    text.remove_prefix(line.size() + 1);
  }
}

// By their longest common subsequence.
Listing changesBetween(const Listing& before, const Listing& after) {
  const std::vector<std::size_t> old = hashesOf(before);
  const std::vector<std::size_t> now = hashesOf(after);
  // Past this the table would be too large, and all is shown as changed.
  const bool compares = old.size() * now.size() < 1 << 24;
  const std::size_t width = now.size() + 1;
  std::vector<std::uint16_t> common(compares ? (old.size() + 1) * width : 0);
  for (std::size_t i = compares ? old.size() : 0; i-- > 0;) {
    for (std::size_t j = now.size(); j-- > 0;) {
      const std::size_t at = i * width + j;
      common[at] = old[i] == now[j] ? common[at + width + 1] + 1
                                    : std::max(common[at + width], common[at + 1]);
    }
  }

  Listing changes;
  for (std::size_t i = 0, j = 0; i < old.size() || j < now.size();) {
    const bool bothGoOn = compares && i < old.size() && j < now.size();
    if (bothGoOn && old[i] == now[j]) {
      changes.push_back(after[j++]);
      ++i;
    } else if (bothGoOn ? common[(i + 1) * width + j] >= common[i * width + j + 1]
                        : i < old.size()) {
      changes.push_back({before[i++].text, 0, LineMark::removed});
    } else {
      changes.push_back({after[j].text, after[j].number, LineMark::added});
      ++j;
    }
  }
  return changes;
}

}  // namespace lockstep
