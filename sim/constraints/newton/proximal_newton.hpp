// The proximal-point method, with semismooth Newton steps for its subproblems.
#pragma once

#include "sim/constraints/newton/elimination_plan.hpp"
#include "sim/constraints/newton/search.hpp"

namespace lockstep::newton {

// Takes about `steps` iterations, unless the search finishes or the iterate diverges.
void takeNewtonSteps(Search& search, Vector& percussions, const EliminationPlan& plan, int steps);

}  // namespace lockstep::newton
