// Include this before Highway's own headers.
#pragma once

// Vectors of ARM's SVE and of RISC-V have no fixed size, and so cannot be members of a struct.
// SSE4 would add nothing to SSSE3 here.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | HWY_SSE4)
