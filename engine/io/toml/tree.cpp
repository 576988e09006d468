#include "engine/io/toml/tree.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>

#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

TomlValue plainValue(const toml::node& node) {
  TomlValue value{.line = static_cast<int>(node.source().begin.line),
                  .column = static_cast<int>(node.source().begin.column)};
  if (const toml::table* table = node.as_table()) {
    value.type = TomlValue::Type::table;
    for (const auto& [key, item] : *table) {
      value.items.push_back(plainValue(item));
      value.items.back().key = key.str();
    }
  } else if (const toml::array* list = node.as_array()) {
    value.type = TomlValue::Type::list;
    for (const toml::node& item : *list) value.items.push_back(plainValue(item));
  } else if (const auto* integer = node.as_integer()) {
    value.type = TomlValue::Type::number;
    value.number = static_cast<double>(integer->get());
    value.text = fmt::to_string(integer->get());
  } else if (const auto* real = node.as_floating_point()) {
    value.type = TomlValue::Type::number;
    value.number = real->get();
    value.text = fmt::to_string(real->get());
  } else if (const auto* string = node.as_string()) {
    value.type = TomlValue::Type::string;
    value.text = string->get();
  } else if (const auto* boolean = node.as_boolean()) {
    value.type = TomlValue::Type::boolean;
    value.text = boolean->get() ? "true" : "false";
  }
  return value;
}

// The index of the last character of the string that opens at `start`.
std::size_t endOfString(std::string_view text, std::size_t start) {
  const char quote = text[start];
  const std::string three(3, quote);
  const bool multiLine = text.substr(start).starts_with(three);
  for (std::size_t at = start + (multiLine ? 3 : 1); at < text.size(); ++at) {
    if (quote == '"' && text[at] == '\\') {
      ++at;
    } else if (multiLine ? text.substr(at).starts_with(three) : text[at] == quote) {
      return multiLine ? std::min(text.find_first_not_of(quote, at), text.size()) - 1 : at;
    }
  }
  return text.size();
}

// toml++ limits the nesting of values but not of dotted keys, and a long key would overflow its
// stack.
void requireShortKeys(std::string_view text) {
  constexpr int mostParts = 16;
  int parts = 1;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '#') at = std::min(text.find('\n', at), text.size()) - 1;
    if (letter == '"' || letter == '\'') at = endOfString(text, at);
    if (letter == '=' || letter == ',' || letter == '\n') parts = 1;
    if (letter == '.' && ++parts > mostParts) {
      throw InputError(fmt::format("line {}: a key can have at most {} parts",
                                   1 + std::ranges::count(text.substr(0, at), '\n'), mostParts));
    }
  }
}

}  // namespace

const TomlValue* TomlValue::find(std::string_view name) const {
  const auto item = std::ranges::find(items, name, &TomlValue::key);
  return item == items.end() ? nullptr : &*item;
}

bool TomlValue::comesBefore(const TomlValue& other) const {
  return std::pair(line, column) < std::pair(other.line, other.column);
}

std::string TomlValue::origin() const { return fmt::format("line {}", line); }

void TomlValue::fail(std::string_view cause) const {
  throw InputError(fmt::format("{}: {}", origin(), cause));
}

std::string tomlString(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    const bool isControl = static_cast<unsigned char>(letter) < ' ' || letter == '\x7f';
    quoted += isControl ? fmt::format("\\u{:04x}", static_cast<int>(letter)) : std::string{letter};
  }
  return quoted + '"';
}

TomlValue parseToml(std::string_view text) {
  requireShortKeys(text);
  try {
    return plainValue(toml::parse(text));
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format("line {}: {}", error.source().begin.line, error.description()));
  }
}

}  // namespace lockstep
