// The parts of the module lockstep._core, which _core.pyi describes.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "lockstep/simulation.hpp"

namespace lockstep::python {

namespace nb = nanobind;

// Text comes as bytes, since a file's name need not be UTF-8.
using SettingTexts = std::vector<std::pair<nb::bytes, nb::bytes>>;

inline std::string textOf(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }
inline nb::bytes bytesFor(std::string_view text) { return nb::bytes(text.data(), text.size()); }

inline std::vector<Setting> settingsOf(const SettingTexts& texts) {
  std::vector<Setting> settings;
  settings.reserve(texts.size());
  for (const auto& [name, value] : texts) settings.push_back({textOf(name), textOf(value)});
  return settings;
}

void bindCheck(nb::module_& module);
void bindDeviceArray(nb::module_& module);
void bindEdit(nb::module_& module);
void bindSimulation(nb::module_& module);
void bindSolve(nb::module_& module);

}  // namespace lockstep::python
