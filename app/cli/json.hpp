#pragma once

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "engine/io/file/text.hpp"

namespace lockstep::cli {

using Json = nlohmann::ordered_json;

// In ASCII, so that no character in it means anything to a terminal.
inline std::string jsonText(const Json& value, int indent) {
  return value.dump(indent, ' ', true, Json::error_handler_t::replace);
}

inline void printJson(const Json& object) { fmt::print("{}\n", jsonText(object, 2)); }

// A flat object as JSON, or for people as a line a key.
inline void printFacts(const Json& facts, bool asJson) {
  if (asJson) return printJson(facts);
  std::size_t width = 18;
  for (const auto& fact : facts.items()) width = std::max(width, fact.key().size() + 2);
  for (const auto& [key, value] : facts.items()) {
    const std::string text = value.is_string()         ? value.get<std::string>()
                             : value.is_number_float() ? fmt::format("{:.10g}", value.get<double>())
                                                       : jsonText(value, -1);
    fmt::print("{:<{}}{}\n", key, width, printable(text));
  }
}

}  // namespace lockstep::cli
