#pragma once

#include <optional>
#include <utility>

#include "engine/io/toml/tree.hpp"
#include "sim/device/rotation.hpp"

namespace lockstep {

using Keys = std::vector<std::string_view>;

inline Keys joined(Keys first, const Keys& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// Validated access to a TOML table that may hold only the given keys. A key is required unless a
// fallback is given. Every mistake is an InputError that gives the line and what was expected.
class Section {
 public:
  Section(const TomlValue& table, std::string name, const Keys& keys);

  [[nodiscard]] bool has(std::string_view key) const { return table_.find(key) != nullptr; }
  [[nodiscard]] const TomlValue& get(std::string_view key) const;
  [[nodiscard]] Section inner(std::string_view key, const Keys& keys) const;
  // The tables written [[key]].
  [[nodiscard]] std::vector<const TomlValue*> tables(std::string_view key) const;

  // Unless `holds`, throws the error "`key` must `rule`".
  void require(bool holds, std::string_view key, std::string_view rule) const;
  // Throws the error "[name] needs `what`".
  [[noreturn]] void lacks(std::string_view what) const;
  // Which of these mutually exclusive keys is present, or "" for none.
  [[nodiscard]] std::string_view oneOf(const Keys& keys) const;

  [[nodiscard]] double number(std::string_view key, std::optional<double> fallback = {}) const;
  [[nodiscard]] double positive(std::string_view key, std::optional<double> fallback = {}) const;
  [[nodiscard]] double notNegative(std::string_view key, double fallback) const;
  [[nodiscard]] double within(std::string_view key, double least, double most,
                              double fallback) const;
  [[nodiscard]] int whole(std::string_view key, int least, int most) const;
  [[nodiscard]] bool flag(std::string_view key) const;  // false if it is missing
  [[nodiscard]] std::string text(std::string_view key) const;

  [[nodiscard]] std::vector<double> numbers(std::string_view key, std::size_t count) const;
  [[nodiscard]] Vec3d vector(std::string_view key, std::optional<Vec3d> fallback = {}) const;
  [[nodiscard]] std::vector<Vec3d> vectors(std::string_view key) const;
  [[nodiscard]] Vec3d extents(std::string_view key) const;  // each above 0
  [[nodiscard]] Vec3d direction(std::string_view key, std::optional<Vec3d> fallback = {}) const;
  // One size, or [smallest, largest].
  [[nodiscard]] std::pair<double, double> sizes(std::string_view key) const;
  // Reads an axis times an angle in degrees. A missing key means no rotation.
  [[nodiscard]] Quaternion<double> rotation(std::string_view key) const;
  // From `orientation` or `rotation`.
  [[nodiscard]] Quaternion<double> orientation() const;

 private:
  const TomlValue& table_;
  std::string name_;
};

double finiteNumber(const TomlValue& value, std::string_view key);

}  // namespace lockstep
