// A TOML document as plain values, so that only one file has to compile the TOML library.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lockstep {

struct TomlValue {
  enum class Type { number, string, boolean, list, table, other };

  Type type = Type::other;
  std::string key;  // within its table
  int line = 0;
  int column = 0;
  double number = 0;
  std::string text;              // of a string, a number or a boolean
  std::vector<TomlValue> items;  // of a list, or of a table in the order of their keys

  [[nodiscard]] const TomlValue* find(std::string_view name) const;
  [[nodiscard]] bool comesBefore(const TomlValue& other) const;
  [[nodiscard]] std::string origin() const;  // "line 3"
  // Throws an InputError that starts with the origin.
  [[noreturn]] void fail(std::string_view cause) const;
};

TomlValue parseToml(std::string_view text);

// In quotes, with escapes.
std::string tomlString(std::string_view text);

}  // namespace lockstep
