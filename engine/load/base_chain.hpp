// Scene files with a `base`: another input, and options on top of it.
#pragma once

#include "engine/config/layer.hpp"

namespace lockstep {

inline constexpr std::size_t mostNestedBases = 8;

struct BaseChain {
  std::string root;                // the input that has the bodies
  std::vector<std::string> files;  // with a base, from the input itself down; often none
  Layer options;                   // of all those files
};

// Reads no bodies. Throws InputError for a cycle, or for too many files.
BaseChain baseChainOf(const std::string& input);

// Merges two layers that will both lie on top of an input. If `upper` converts the units of
// `lower`, the result's `input-units` keeps what `lower` said the input's numbers mean.
Layer onTopOf(Layer lower, const Layer& upper);

}  // namespace lockstep
