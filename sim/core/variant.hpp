// A variant is a row in a table, with a name, a one-sentence summary and its implementation. The
// panels, the command line, the tests and the benchmarks all iterate over these tables.
#pragma once

#include <algorithm>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/precision.hpp"

namespace lockstep {

struct Variant {
  std::string_view name;
  std::string_view summary;
};

template <class Row>
std::vector<Variant> variantsOf(std::span<const Row> table) {
  std::vector<Variant> variants;
  for (const Row& row : table) variants.push_back(row.variant);
  return variants;
}

template <class Row>
const Row& rowNamed(std::span<const Row> table, std::string_view name) {
  const auto row = std::find_if(table.begin(), table.end(),
                                [&](const Row& each) { return each.variant.name == name; });
  if (row == table.end()) throw std::logic_error("no variant is named " + std::string(name));
  return *row;
}

inline bool contains(std::span<const Variant> variants, std::string_view name) {
  return std::any_of(variants.begin(), variants.end(),
                     [&](const Variant& variant) { return variant.name == name; });
}

// "a, b, c", for a message that lists the right names.
inline std::string listNames(std::span<const Variant> variants) {
  std::string names;
  for (const Variant& variant : variants)
    names.append(names.empty() ? "" : ", ").append(variant.name);
  return names;
}

}  // namespace lockstep
