// Orbital elements about the heaviest body, as users get them.
#pragma once

#include "engine/io/file/growing_table.hpp"
#include "lockstep/simulation.hpp"
#include "sim/core/world.hpp"

namespace lockstep {

// Throws InputError if no body attracts the others.
std::vector<OrbitalElements> elementsOf(const World& world, double gravitationalConstant);

// The CSV file of --elements.
class ElementsFile {
 public:
  explicit ElementsFile(std::filesystem::path path) : table_(std::move(path)) {}
  void addRows(const World& world, double gravitationalConstant);

 private:
  GrowingTable table_;
  bool withPericentres_ = false;  // a parabola has no other size
};

}  // namespace lockstep
