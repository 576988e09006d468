#pragma once

#include "sim/core/backend.hpp"

namespace lockstep {

// The solids' own colours. Each goes with an id, and so stays while other bodies come and go.
class SolidColors {
 public:
  // The bodies that are there now are coloured by where they are.
  SolidColors(const World& world, const DisplayMapping& mapping);

  // As render::Scenery takes them.
  [[nodiscard]] std::vector<std::uint32_t> of(const World& world) const;

 private:
  [[nodiscard]] std::uint32_t ofNewcomer(const World& world, int body) const;

  struct Painted {
    std::int64_t id;
    std::uint32_t color;
    int material;
  };

  std::vector<Painted> first_;  // sorted by id
  double grainsPerSweep_ = 0;   // how many an inlet adds from one end of the palette to the other
};

}  // namespace lockstep
