#pragma once

#include <map>
#include <set>

#include "engine/io/toml/section.hpp"
#include "sim/core/world.hpp"

namespace lockstep {

// Reads [world], [material.NAME] and [[pair]] into a World, and finds what other tables are made
// of.
class SceneMaterials {
 public:
  SceneMaterials(const Section& scene, World& world);

  // The one that `key` names, or else the world's.
  [[nodiscard]] int named(const Section& section, std::string_view key) const;
  // From `material`, changed by the section's own `friction` and `restitution`.
  int of(const Section& section);
  // The section's own `density`, or else its material's.
  [[nodiscard]] std::optional<double> densityOf(const Section& section) const;

 private:
  void readMaterial(const TomlValue& table);
  void readPair(const TomlValue& table);
  [[nodiscard]] int lookUp(const TomlValue& name) const;

  World& world_;
  std::vector<std::optional<double>> densities_;  // of the named materials, which come first
  std::map<std::string, int> indexOf_;
  std::set<std::pair<int, int>> pairs_;
  std::map<std::tuple<int, double, double>, int> changed_;
};

}  // namespace lockstep
