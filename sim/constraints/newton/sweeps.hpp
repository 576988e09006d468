// Gauss-Seidel sweeps with Anderson's acceleration.
#pragma once

#include "sim/constraints/newton/search.hpp"

namespace lockstep::newton {

// Sweeps until `patience` sweeps in a row fail to reduce the residual tenfold.
void sweepUntilStalled(Search& search, Vector& percussions, int patience);

}  // namespace lockstep::newton
