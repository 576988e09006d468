// What must hold of an input, beyond not crashing. A breach is a std::logic_error.
#pragma once

#include <functional>

#include "engine/io/input_file.hpp"
#include "sim/constraints/block_problem.hpp"

namespace lockstep::fuzz {

void check(bool holds, std::string_view promise);

// False if the action throws an InputError that gives a cause. Other exceptions pass through.
bool accepts(const std::function<void()>& action);

void checkWorld(const World& world);
void checkProblem(const BlockProblem& problem);

// Loads it as `lockstep run` does, checks the world, and takes a step, which may fail.
void loadAndStep(const std::string& input, Layer user = {});

}  // namespace lockstep::fuzz
