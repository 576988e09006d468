// Moves a Value into and out of the member of Options that holds it.
#pragma once

#include <type_traits>

#include "engine/config/options.hpp"

namespace lockstep {

template <class T>
Value toValue(const ValueType& type, const T& member) {
  if constexpr (requires { member.has_value(); }) {
    return member ? toValue(type, *member) : Unset{};
  } else if constexpr (std::is_enum_v<T>) {
    return std::string(type.values[static_cast<std::size_t>(member)].name);
  } else if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
    return type.takesAuto && member == 0 ? Value() : static_cast<std::int64_t>(member);
  } else if constexpr (std::is_same_v<T, double>) {
    return Measure{member};
  } else if constexpr (std::is_same_v<T, std::map<int, double>>) {
    TypeLengths lengths;
    for (const auto& [each, length] : member) lengths[each] = {length};
    return lengths;
  } else if constexpr (std::is_same_v<T, std::filesystem::path>) {
    return member.string();
  } else {
    return member;
  }
}

// A Measure must be in the run's units by now.
template <class T>
void fromValue(const ValueType& type, const Value& value, T& member) {
  if (std::holds_alternative<Unset>(value)) {
    member = T{};
    return;
  }
  if constexpr (requires { member.has_value(); }) {
    fromValue(type, value, member.emplace());
  } else if constexpr (std::is_enum_v<T>) {
    member = static_cast<T>(parseChoice(std::get<std::string>(value), type.values));
  } else if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
    member = static_cast<T>(std::get<std::int64_t>(value));
  } else if constexpr (std::is_same_v<T, double>) {
    member = std::get<Measure>(value).number;
  } else if constexpr (std::is_same_v<T, std::map<int, double>>) {
    member.clear();
    for (const auto& [each, length] : std::get<TypeLengths>(value)) member[each] = length.number;
  } else if constexpr (std::is_same_v<T, std::filesystem::path>) {
    member = std::get<std::string>(value);
  } else {
    member = std::get<T>(value);
  }
}

#define LOCKSTEP_FIELD(member)                                                            \
  Field {                                                                                 \
    [](const ValueType& t, const Options& o) { return toValue(t, o.member); },            \
        [](const ValueType& t, const Value& v, Options& o) { fromValue(t, v, o.member); } \
  }

}  // namespace lockstep
