// Orbital elements about the heaviest body, as users get them.
#pragma once

#include <filesystem>

#include "lockstep/simulation.hpp"
#include "sim/core/world.hpp"

namespace lockstep {

// Throws InputError if no body attracts the others.
std::vector<OrbitalElements> elementsOf(const World& world, double gravitationalConstant);

// The CSV file of --elements. It is replaced by the first rows, and is whole after each call.
class ElementsFile {
 public:
  explicit ElementsFile(std::filesystem::path path) : path_(std::move(path)) {}
  void addRows(const World& world, double gravitationalConstant);

 private:
  std::filesystem::path path_;
  bool begun_ = false;
  bool withPericentres_ = false;  // a parabola has no other size
};

}  // namespace lockstep
