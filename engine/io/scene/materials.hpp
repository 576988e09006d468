#pragma once

#include <map>
#include <set>

#include "engine/io/toml/section.hpp"
#include "sim/core/world.hpp"

namespace lockstep {

inline const Keys surfaceKeys{"friction", "restitution", "rolling_friction", "spinning_friction"};
// What a body, a generator or a wall may say of its material.
inline const Keys materialKeys = joined({"material"}, surfaceKeys);

Surface<double> readSurface(const Section& section, Surface<double> fallback);

// Reads [world], [material.NAME] and [[pair]] into a World, and resolves other tables' materials.
class SceneMaterials {
 public:
  SceneMaterials(const Section& scene, World& world);

  // The material that `key` names, or the world's if the section has no such key.
  [[nodiscard]] int named(const Section& section, std::string_view key) const;
  // The section's `material`, with any of its own surfaceKeys applied.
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
  std::map<std::pair<int, Surface<double>>, int> changed_;
};

}  // namespace lockstep
