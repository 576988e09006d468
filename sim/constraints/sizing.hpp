// How much room the contact problem takes, and whether it fits.
#pragma once

#include <cstdint>
#include <string_view>

#include "sim/core/backend.hpp"

namespace lockstep {

// A capacity for a world's current contacts, and at least for those of a settled pile.
int contactCapacityFor(int bodies, std::int64_t contacts);

int mostContactsIn(double bytes, Precision precision);

// Each throws InputError, with both sizes, if that many contacts need more than `available` bytes.
void requireContactMemory(int capacity, Precision precision, double available);
void requireMatrixMemory(int capacity, Precision precision, double available);

// The solver that `auto` selects.
std::string_view chooseSolver(const Workload& workload, int iterations);

}  // namespace lockstep
